// SPDX-License-Identifier: GPL-2.0
/*
 * OpenSSL's AES and ChaCha20-Poly1305.
 *
 * OpenSSL reads its CPU mask once, as it loads. To time it as lesser CPUs would
 * run it, in one process, we load a copy for each mask.
 */

#include <openssl/evp.h>
#include <openssl/opensslv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "roster.h"
#include "library.h"

#define LIBRARY		"libcrypto.so." OPENSSL_MSTR(OPENSSL_SHLIB_VERSION)
/* Newer releases use VAES even without AES-NI, so both are hidden. */
#define WITHOUT_AESNI	"~0x200000000000000:~0x20000000000"
/* This also takes away PCLMULQDQ, AVX and all that CPUID's leaf 7 lists. */
#define SSSE3_ONLY	"~0x1200000200000000:0"

struct openssl {
	typeof(EVP_CIPHER_CTX_ctrl) *ctrl;
	typeof(EVP_CIPHER_CTX_new) *new_context;
	typeof(EVP_CIPHER_CTX_set_padding) *set_padding;
	typeof(EVP_CIPHER_fetch) *fetch;
	typeof(EVP_CipherFinal_ex) *final;
	typeof(EVP_CipherInit_ex) *init;
	typeof(EVP_CipherUpdate) *update;
	typeof(OPENSSL_info) *info;
};

struct job {
	struct openssl ssl;
	EVP_CIPHER_CTX *evp;
	bool decrypt;
};

static struct openssl load(Lmid_t namespace)
{
	void *library = load_library(namespace, LIBRARY);

	return (struct openssl){
		symbol(library, "EVP_CIPHER_CTX_ctrl"),
		symbol(library, "EVP_CIPHER_CTX_new"),
		symbol(library, "EVP_CIPHER_CTX_set_padding"),
		symbol(library, "EVP_CIPHER_fetch"),
		symbol(library, "EVP_CipherFinal_ex"),
		symbol(library, "EVP_CipherInit_ex"),
		symbol(library, "EVP_CipherUpdate"),
		symbol(library, "OPENSSL_info"),
	};
}

static bool run_mode(void *context, uint8_t *dst, const uint8_t *src, size_t len)
{
	const struct job *job = context;
	int written;

	return job->ssl.init(job->evp, NULL, NULL, NULL, bench_iv, -1) &&
	       job->ssl.update(job->evp, dst, &written, src, len);
}

static bool run_aead(void *context, uint8_t *dst, const uint8_t *src, size_t len)
{
	const struct job *job = context;
	const struct openssl *ssl = &job->ssl;
	int written;

	if (!ssl->init(job->evp, NULL, NULL, NULL, bench_iv, -1) ||
	    !ssl->update(job->evp, NULL, &written, bench_aad, BENCH_AAD_SIZE) ||
	    !ssl->update(job->evp, dst, &written, src, len))
		return false;
	if (job->decrypt)
		return ssl->ctrl(job->evp, EVP_CTRL_AEAD_SET_TAG, BENCH_TAG_SIZE,
				 (void *)(src + len)) && ssl->final(job->evp, dst, &written);
	return ssl->final(job->evp, dst, &written) &&
	       ssl->ctrl(job->evp, EVP_CTRL_AEAD_GET_TAG, BENCH_TAG_SIZE, dst + len);
}

static void enter_cipher(struct openssl ssl, const char *name, enum mode mode,
			 const char *algorithm)
{
	run_fn *run = has_tag(mode) ? run_aead : run_mode;
	int decrypt;

	for (decrypt = 0; decrypt < 2; decrypt++) {
		struct job *job = allocate(sizeof(*job));

		*job = (struct job){ ssl, ssl.new_context(), decrypt };
		require(ssl.init(job->evp, ssl.fetch(NULL, algorithm, NULL), NULL, bench_key,
				 bench_iv, !decrypt), algorithm);
		if (mode == MODE_CBC)
			ssl.set_padding(job->evp, 0);
		enter(name, mode, decrypt, run, job);
	}
}

static void enter_aes(struct openssl ssl, const char *name, int bits)
{
	static const char * const suffixes[] = {
		[MODE_CBC] = "CBC", [MODE_CTR] = "CTR", [MODE_XTS] = "XTS", [MODE_GCM] = "GCM",
	};
	char algorithm[32];
	enum mode mode;

	for (mode = MODE_CBC; mode <= MODE_GCM; mode++) {
		snprintf(algorithm, sizeof(algorithm), "AES-%d-%s", bits, suffixes[mode]);
		enter_cipher(ssl, name, mode, algorithm);
	}
}

#ifdef __x86_64__
static struct openssl load_masked(const char *mask)
{
	struct openssl ssl;

	setenv("OPENSSL_ia32cap", mask, 1);
	ssl = load(LM_ID_NEWLM);
	require(strstr(ssl.info(OPENSSL_INFO_CPU_SETTINGS), mask), "masking OpenSSL's CPU");
	return ssl;
}
#endif

void enter_openssl(void)
{
	struct openssl ssl = load(LM_ID_BASE);

	enter_aes(ssl, "openssl-aes128", 128);
	enter_aes(ssl, "openssl-aes256", 256);
	enter_cipher(ssl, "openssl-chacha20", MODE_POLY1305, "ChaCha20-Poly1305");

#ifdef __x86_64__
	ssl = load_masked(WITHOUT_AESNI);
	enter_aes(ssl, "openssl-aes128-noaesni", 128);
	enter_aes(ssl, "openssl-aes256-noaesni", 256);

	ssl = load_masked(SSSE3_ONLY);
	enter_cipher(ssl, "openssl-aes128-ssse3", MODE_XTS, "AES-128-XTS");
	enter_cipher(ssl, "openssl-aes256-ssse3", MODE_XTS, "AES-256-XTS");
	enter_cipher(ssl, "openssl-aes256-ssse3", MODE_GCM, "AES-256-GCM");
	enter_cipher(ssl, "openssl-chacha20-ssse3", MODE_POLY1305, "ChaCha20-Poly1305");
#endif
}
