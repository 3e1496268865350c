// SPDX-License-Identifier: GPL-2.0
/* OpenSSL's AES and ChaCha20-Poly1305. */

#include <openssl/evp.h>
#include <string.h>

#include "roster.h"

static bool run_mode(void *evp, uint8_t *dst, const uint8_t *src, size_t len)
{
	int written;

	return EVP_CipherInit_ex(evp, NULL, NULL, NULL, bench_iv, -1) &&
	       EVP_CipherUpdate(evp, dst, &written, src, len);
}

static bool run_aead(void *evp, uint8_t *dst, const uint8_t *src, size_t len)
{
	int written;

	if (!EVP_CipherInit_ex(evp, NULL, NULL, NULL, bench_iv, -1) ||
	    !EVP_CipherUpdate(evp, NULL, &written, bench_aad, BENCH_AAD_SIZE) ||
	    !EVP_CipherUpdate(evp, dst, &written, src, len))
		return false;
	if (!EVP_CIPHER_CTX_is_encrypting(evp))
		return EVP_CIPHER_CTX_ctrl(evp, EVP_CTRL_AEAD_SET_TAG, BENCH_TAG_SIZE,
					   (void *)(src + len)) &&
		       EVP_CipherFinal_ex(evp, dst, &written);
	return EVP_CipherFinal_ex(evp, dst, &written) &&
	       EVP_CIPHER_CTX_ctrl(evp, EVP_CTRL_AEAD_GET_TAG, BENCH_TAG_SIZE, dst + len);
}

static void enter_cipher(const char *name, enum mode mode, const char *algorithm)
{
	for (int decrypt = 0; decrypt < 2; decrypt++) {
		EVP_CIPHER_CTX *evp = EVP_CIPHER_CTX_new();

		require(EVP_CipherInit_ex(evp, EVP_CIPHER_fetch(NULL, algorithm, NULL), NULL,
					  bench_key, bench_iv, !decrypt), algorithm);
		if (mode == MODE_CBC)
			EVP_CIPHER_CTX_set_padding(evp, 0);
		enter(name, mode, decrypt, has_tag(mode) ? run_aead : run_mode, evp);
	}
}

static void enter_aes(const char *name, int bits)
{
	char algorithm[32];

	for (enum mode mode = MODE_CBC; mode <= MODE_GCM; mode++) {
		snprintf(algorithm, sizeof(algorithm), "aes-%d-%s", bits, mode_name(mode));
		enter_cipher(name, mode, algorithm);
	}
}

void enter_openssl(void)
{
	const char *mask = getenv("OPENSSL_ia32cap");

	require(!mask || strstr(OPENSSL_info(OPENSSL_INFO_CPU_SETTINGS), mask),
		"masking OpenSSL's CPU");
	enter_aes("openssl-aes128", 128);
	enter_aes("openssl-aes256", 256);
	enter_cipher("openssl-chacha20", MODE_POLY1305, "ChaCha20-Poly1305");
}
