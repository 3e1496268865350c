// SPDX-License-Identifier: GPL-2.0
/*
 * libgcrypt's AES, which uses VAES, and its ChaCha20-Poly1305. Also its Serpent,
 * Twofish and Camellia, whose CTR and CBC use AVX2, as the kernel's do. Their XTS
 * does not, so it would be no fair peer.
 */

#include <gcrypt.h>
#include <stdlib.h>

#include "roster.h"
#include "library.h"

#define LIBRARY		"libgcrypt.so.20"
#define NEWER_THAN_SSSE3							\
	"intel-aesni,intel-pclmul,intel-avx,intel-avx2,intel-bmi2,intel-vaes-vpclmul"

struct gcrypt {
	typeof(gcry_cipher_authenticate) *authenticate;
	typeof(gcry_cipher_checktag) *check_tag;
	typeof(gcry_cipher_decrypt) *decrypt;
	typeof(gcry_cipher_encrypt) *encrypt;
	typeof(gcry_cipher_get_algo_keylen) *key_size;
	typeof(gcry_cipher_gettag) *get_tag;
	typeof(gcry_cipher_open) *open;
	typeof(gcry_cipher_setctr) *set_counter;
	typeof(gcry_cipher_setiv) *set_iv;
	typeof(gcry_cipher_setkey) *set_key;
};

struct job {
	struct gcrypt lib;
	gcry_cipher_hd_t cipher;
	enum mode mode;
	bool decrypt;
};

/* CPU features can be turned off only before the library starts, and for good. */
static struct gcrypt load(Lmid_t namespace, const char *features_off)
{
	void *library = load_library(namespace, LIBRARY);
	typeof(gcry_check_version) *start = symbol(library, "gcry_check_version");
	typeof(gcry_control) *control = symbol(library, "gcry_control");

	require(!features_off || !control(GCRYCTL_DISABLE_HWF, features_off, NULL),
		"masking libgcrypt's CPU");
	require(start(NULL), "starting libgcrypt");
	return (struct gcrypt){
		symbol(library, "gcry_cipher_authenticate"),
		symbol(library, "gcry_cipher_checktag"),
		symbol(library, "gcry_cipher_decrypt"),
		symbol(library, "gcry_cipher_encrypt"),
		symbol(library, "gcry_cipher_get_algo_keylen"),
		symbol(library, "gcry_cipher_gettag"),
		symbol(library, "gcry_cipher_open"),
		symbol(library, "gcry_cipher_setctr"),
		symbol(library, "gcry_cipher_setiv"),
		symbol(library, "gcry_cipher_setkey"),
	};
}

static bool run_text(const struct job *job, uint8_t *dst, const uint8_t *src, size_t len)
{
	return !(job->decrypt ? job->lib.decrypt : job->lib.encrypt)(job->cipher, dst, len,
								     src, len);
}

static bool run_mode(void *context, uint8_t *dst, const uint8_t *src, size_t len)
{
	const struct job *job = context;
	typeof(job->lib.set_iv) start = job->mode == MODE_CTR ? job->lib.set_counter :
								job->lib.set_iv;

	return !start(job->cipher, bench_iv, sizeof(bench_iv)) && run_text(job, dst, src, len);
}

static bool run_aead(void *context, uint8_t *dst, const uint8_t *src, size_t len)
{
	const struct job *job = context;
	const struct gcrypt *lib = &job->lib;

	return !lib->set_iv(job->cipher, bench_iv, BENCH_NONCE_SIZE) &&
	       !lib->authenticate(job->cipher, bench_aad, BENCH_AAD_SIZE) &&
	       run_text(job, dst, src, len) &&
	       !(job->decrypt ? lib->check_tag(job->cipher, src + len, BENCH_TAG_SIZE) :
				lib->get_tag(job->cipher, dst + len, BENCH_TAG_SIZE));
}

static void enter_cipher(struct gcrypt lib, const char *name, enum mode mode, int algorithm)
{
	static const int modes[] = {
		[MODE_CBC] = GCRY_CIPHER_MODE_CBC, [MODE_CTR] = GCRY_CIPHER_MODE_CTR,
		[MODE_XTS] = GCRY_CIPHER_MODE_XTS, [MODE_GCM] = GCRY_CIPHER_MODE_GCM,
		[MODE_POLY1305] = GCRY_CIPHER_MODE_POLY1305,
	};
	run_fn *run = has_tag(mode) ? run_aead : run_mode;
	size_t key_size = lib.key_size(algorithm) * (mode == MODE_XTS ? 2 : 1);
	int decrypt;

	for (decrypt = 0; decrypt < 2; decrypt++) {
		struct job *job = allocate(sizeof(*job));

		*job = (struct job){ .lib = lib, .mode = mode, .decrypt = decrypt };
		require(!lib.open(&job->cipher, algorithm, modes[mode], 0) &&
			!lib.set_key(job->cipher, bench_key, key_size), name);
		enter(name, mode, decrypt, run, job);
	}
}

static void enter_block_cipher(struct gcrypt lib, const char *name, int algorithm)
{
	enter_cipher(lib, name, MODE_CBC, algorithm);
	enter_cipher(lib, name, MODE_CTR, algorithm);
}

static void enter_aes(struct gcrypt lib, const char *name, int algorithm)
{
	enter_block_cipher(lib, name, algorithm);
	enter_cipher(lib, name, MODE_XTS, algorithm);
	enter_cipher(lib, name, MODE_GCM, algorithm);
}

void enter_libgcrypt(void)
{
	struct gcrypt lib = load(LM_ID_BASE, NULL);

	enter_aes(lib, "libgcrypt-aes128", GCRY_CIPHER_AES128);
	enter_aes(lib, "libgcrypt-aes256", GCRY_CIPHER_AES256);
	enter_cipher(lib, "libgcrypt-chacha20", MODE_POLY1305, GCRY_CIPHER_CHACHA20);
	enter_block_cipher(lib, "libgcrypt-serpent", GCRY_CIPHER_SERPENT256);
	enter_block_cipher(lib, "libgcrypt-twofish", GCRY_CIPHER_TWOFISH);
	enter_block_cipher(lib, "libgcrypt-camellia", GCRY_CIPHER_CAMELLIA256);

#ifdef __x86_64__
	lib = load(LM_ID_NEWLM, NEWER_THAN_SSSE3);
	enter_cipher(lib, "libgcrypt-aes256-ssse3", MODE_XTS, GCRY_CIPHER_AES256);
	enter_cipher(lib, "libgcrypt-aes256-ssse3", MODE_GCM, GCRY_CIPHER_AES256);
	enter_cipher(lib, "libgcrypt-chacha20-ssse3", MODE_POLY1305, GCRY_CIPHER_CHACHA20);
#endif
}
