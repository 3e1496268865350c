// SPDX-License-Identifier: GPL-2.0
/*
 * libgcrypt's Serpent, Twofish and Camellia. Their CTR and CBC use AVX2, as the
 * kernel's do. Their XTS does not, so it would be no fair peer.
 */

#include <gcrypt.h>

#include "../contestant.h"

static bool run_ctr(void *cipher, uint8_t *dst, const uint8_t *src, size_t len)
{
	return !gcry_cipher_setctr(cipher, bench_iv, sizeof(bench_iv)) &&
	       !gcry_cipher_encrypt(cipher, dst, len, src, len);
}

static bool run_cbc_encrypt(void *cipher, uint8_t *dst, const uint8_t *src, size_t len)
{
	return !gcry_cipher_setiv(cipher, bench_iv, sizeof(bench_iv)) &&
	       !gcry_cipher_encrypt(cipher, dst, len, src, len);
}

static bool run_cbc_decrypt(void *cipher, uint8_t *dst, const uint8_t *src, size_t len)
{
	return !gcry_cipher_setiv(cipher, bench_iv, sizeof(bench_iv)) &&
	       !gcry_cipher_decrypt(cipher, dst, len, src, len);
}

static bool run_setkey(void *cipher, uint8_t *dst, const uint8_t *src, size_t len)
{
	return !gcry_cipher_setkey(cipher, src, len);
}

static gcry_cipher_hd_t keyed(int algorithm, int mode)
{
	gcry_cipher_hd_t cipher;

	require(!gcry_cipher_open(&cipher, algorithm, mode, 0) &&
		!gcry_cipher_setkey(cipher, bench_key, BENCH_KEY_SIZE), "setting up libgcrypt");
	return cipher;
}

static void enter_cipher(const char *name, int algorithm)
{
	enter(name, MODE_CBC, false, run_cbc_encrypt, keyed(algorithm, GCRY_CIPHER_MODE_CBC));
	enter(name, MODE_CBC, true, run_cbc_decrypt, keyed(algorithm, GCRY_CIPHER_MODE_CBC));
	enter(name, MODE_CTR, false, run_ctr, keyed(algorithm, GCRY_CIPHER_MODE_CTR));
	enter(name, MODE_CTR, true, run_ctr, keyed(algorithm, GCRY_CIPHER_MODE_CTR));
	enter(name, MODE_SETKEY, false, run_setkey, keyed(algorithm, GCRY_CIPHER_MODE_ECB));
}

void enter_libgcrypt(void)
{
	require(gcry_check_version(NULL), "starting libgcrypt");
	enter_cipher("libgcrypt-serpent", GCRY_CIPHER_SERPENT256);
	enter_cipher("libgcrypt-twofish", GCRY_CIPHER_TWOFISH);
	enter_cipher("libgcrypt-camellia", GCRY_CIPHER_CAMELLIA256);
}
