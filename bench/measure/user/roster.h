/* SPDX-License-Identifier: GPL-2.0 */
/* What is to be timed. Each library's file enters its contestants here, and main.c times them. */
#ifndef _RC6_BENCH_ROSTER_H
#define _RC6_BENCH_ROSTER_H

#include "../contestant.h"

#ifdef __cplusplus
extern "C" {
#endif

#define MAX_BYTES	65536

/*
 * One whole message, from setting the IV to the tag, which follows the
 * ciphertext and is not part of @len. Returns false on an error.
 */
typedef bool run_fn(void *context, uint8_t *dst, const uint8_t *src, size_t len);

struct contestant {
	const char *name;
	enum mode mode;
	bool decrypt;
	run_fn *run;
	void *context;
};

/* One contestant at one size. */
struct cell {
	struct contestant who;
	size_t len;
	const uint8_t *input, *expected;
	size_t expected_len;
	unsigned int repeats;
	unsigned long long *ticks;
};

extern uint8_t bench_key[2 * BENCH_KEY_SIZE], bench_iv[16], bench_aad[BENCH_AAD_SIZE];
extern struct cell cells[];
extern unsigned int ncells;

/* Choose the key, the IV and the texts. This comes before any entry. */
void draw_inputs(void);

/*
 * Enter an encryptor before its decryptor. The first entry for a cipher and
 * mode gives the answers that all later ones must match.
 */
void enter(const char *name, enum mode mode, bool decrypt, run_fn *run, void *context);

/* Each of these enters one library's ciphers. */
void enter_libtomcrypt(void);
void enter_cryptopp(void);
void enter_shipped(void);
void enter_openssl(void);
void enter_libgcrypt(void);

void print_default_driver(void);

/* These two end the program if they fail. */
void require(bool condition, const char *what);
void *allocate(size_t size);

#ifdef __cplusplus
}
#endif

#endif /* _RC6_BENCH_ROSTER_H */
