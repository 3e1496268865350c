/* SPDX-License-Identifier: GPL-2.0 */
/* What the benchmark asks of each implementation. */
#ifndef _RC6_BENCH_CONTESTANT_H
#define _RC6_BENCH_CONTESTANT_H

#ifdef __KERNEL__
#include <linux/types.h>
#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define BENCH_KEY_SIZE		32	/* XTS takes two */
#define BENCH_NONCE_SIZE	12
#define BENCH_AAD_SIZE		8	/* as in ESP */
#define BENCH_TAG_SIZE		16
#define BENCH_SAMPLE_BYTES	16384
/* What ESP encrypts for a packet of 1400 bytes. Like most packets, it ends in a partial block. */
#define BENCH_TUNNEL_BYTES	1404

extern uint8_t bench_key[2 * BENCH_KEY_SIZE], bench_iv[16], bench_aad[BENCH_AAD_SIZE];

enum mode { MODE_ECB, MODE_CBC, MODE_CTR, MODE_XTS, MODE_GCM, MODE_POLY1305, MODE_SETKEY };

static inline const char *mode_name(enum mode mode)
{
	static const char * const names[] = {
		"ecb", "cbc", "ctr", "xts", "gcm", "poly1305", "setkey",
	};

	return names[mode];
}

/* Messages in a sample: long against the timer's cost, short against a tick. */
static inline unsigned int sample_repeats(unsigned int len)
{
	return 1 + BENCH_SAMPLE_BYTES / (len + 256);
}

static inline bool has_tag(enum mode mode)
{
	return mode == MODE_GCM || mode == MODE_POLY1305;
}

/*
 * One whole message, from setting the IV to the tag, which follows the
 * ciphertext and is not part of @len. MODE_SETKEY expands @src as a key
 * instead. Returns false on an error.
 */
typedef bool run_fn(void *context, uint8_t *dst, const uint8_t *src, size_t len);

struct contestant {
	const char *name;
	enum mode mode;
	bool decrypt;
	run_fn *run;
	void *context;
};

/*
 * Enter an encryptor before its decryptor. The first entry for a cipher and
 * mode gives the answers that all later ones must match.
 */
void enter(const char *name, enum mode mode, bool decrypt, run_fn *run, void *context);
void require(bool condition, const char *what);

void enter_libtomcrypt(void);
void enter_cryptopp(void);
void enter_shipped(void);
void enter_openssl(void);
void enter_libgcrypt(void);

#ifdef __cplusplus
}
#endif

#endif /* _RC6_BENCH_CONTESTANT_H */
