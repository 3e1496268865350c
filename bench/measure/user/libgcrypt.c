// SPDX-License-Identifier: GPL-2.0
/*
 * libgcrypt's AES, which uses VAES, and its ChaCha20-Poly1305. Also its Serpent,
 * Twofish and Camellia, whose CTR and CBC use AVX2, as the kernel's do. Their XTS
 * does not, so it would be no fair peer.
 */

#include <gcrypt.h>
#include <stdlib.h>

#include "roster.h"

struct job {
	gcry_cipher_hd_t cipher;
	enum mode mode;
	bool decrypt;
};

static bool run_text(const struct job *job, uint8_t *dst, const uint8_t *src, size_t len)
{
	return !(job->decrypt ? gcry_cipher_decrypt : gcry_cipher_encrypt)(job->cipher, dst, len,
									   src, len);
}

static bool run_mode(void *context, uint8_t *dst, const uint8_t *src, size_t len)
{
	const struct job *job = context;
	typeof(gcry_cipher_setiv) *start = job->mode == MODE_CTR ? gcry_cipher_setctr :
								   gcry_cipher_setiv;

	return !start(job->cipher, bench_iv, sizeof(bench_iv)) && run_text(job, dst, src, len);
}

static bool run_aead(void *context, uint8_t *dst, const uint8_t *src, size_t len)
{
	const struct job *job = context;

	return !gcry_cipher_setiv(job->cipher, bench_iv, BENCH_NONCE_SIZE) &&
	       !gcry_cipher_authenticate(job->cipher, bench_aad, BENCH_AAD_SIZE) &&
	       run_text(job, dst, src, len) &&
	       !(job->decrypt ? gcry_cipher_checktag(job->cipher, src + len, BENCH_TAG_SIZE) :
				gcry_cipher_gettag(job->cipher, dst + len, BENCH_TAG_SIZE));
}

/* This enters the cipher in each mode from @first to @last. */
static void enter_cipher(const char *name, int algorithm, enum mode first, enum mode last)
{
	static const int modes[] = {
		[MODE_CBC] = GCRY_CIPHER_MODE_CBC, [MODE_CTR] = GCRY_CIPHER_MODE_CTR,
		[MODE_XTS] = GCRY_CIPHER_MODE_XTS, [MODE_GCM] = GCRY_CIPHER_MODE_GCM,
		[MODE_POLY1305] = GCRY_CIPHER_MODE_POLY1305,
	};

	for (enum mode mode = first; mode <= last; mode++) {
		size_t key_size = gcry_cipher_get_algo_keylen(algorithm) * (mode == MODE_XTS ? 2 : 1);

		for (int decrypt = 0; decrypt < 2; decrypt++) {
			struct job *job = allocate(sizeof(*job));

			*job = (struct job){ .mode = mode, .decrypt = decrypt };
			require(!gcry_cipher_open(&job->cipher, algorithm, modes[mode], 0) &&
				!gcry_cipher_setkey(job->cipher, bench_key, key_size), name);
			enter(name, mode, decrypt, has_tag(mode) ? run_aead : run_mode, job);
		}
	}
}

void enter_libgcrypt(void)
{
	const char *features_off = getenv("LIBGCRYPT_WITHOUT");

	require(!features_off || !gcry_control(GCRYCTL_DISABLE_HWF, features_off, NULL),
		"masking libgcrypt's CPU");
	require(gcry_check_version(NULL), "starting libgcrypt");
	enter_cipher("libgcrypt-aes128", GCRY_CIPHER_AES128, MODE_CBC, MODE_GCM);
	enter_cipher("libgcrypt-aes256", GCRY_CIPHER_AES256, MODE_CBC, MODE_GCM);
	enter_cipher("libgcrypt-chacha20", GCRY_CIPHER_CHACHA20, MODE_POLY1305, MODE_POLY1305);
	enter_cipher("libgcrypt-serpent", GCRY_CIPHER_SERPENT256, MODE_CBC, MODE_CTR);
	enter_cipher("libgcrypt-twofish", GCRY_CIPHER_TWOFISH, MODE_CBC, MODE_CTR);
	enter_cipher("libgcrypt-camellia", GCRY_CIPHER_CAMELLIA256, MODE_CBC, MODE_CTR);
}
