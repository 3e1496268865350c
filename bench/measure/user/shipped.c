// SPDX-License-Identifier: GPL-2.0
/* The module's own C and assembly. */

#include <stdio.h>

#include "message.h"
#include "roster.h"

struct job {
	rc6_mode_fn *mode;
	const struct rc6_ctx *tweak_key;
	bool decrypt;
	enum rc6_backend backend;
};

static struct rc6_gcm_key key;
static struct rc6_ctx tweak_key;

static bool run_mode(void *context, u8 *dst, const u8 *src, size_t len)
{
	const struct job *job = context;

	mode_message(job->mode, &key.cipher, job->tweak_key, dst, src, len, bench_iv,
		     job->backend);
	return true;
}

static bool run_gcm(void *context, u8 *dst, const u8 *src, size_t len)
{
	const struct job *job = context;

	return gcm_message(&key, dst, src, len, bench_iv, bench_aad, BENCH_AAD_SIZE,
			   job->decrypt, job->backend);
}

static void enter_driver(const char *name, enum rc6_backend backend)
{
	static rc6_mode_fn * const modes[MODE_GCM + 1][2] = {
		[MODE_ECB] = { rc6_encrypt_ecb, rc6_decrypt_ecb },
		[MODE_CBC] = { rc6_encrypt_cbc, rc6_decrypt_cbc },
		[MODE_CTR] = { rc6_crypt_ctr, rc6_crypt_ctr },
		[MODE_XTS] = { rc6_encrypt_xts, rc6_decrypt_xts },
	};
	bool gcm_only = rc6_backend_info(backend)->gcm_only;
	enum mode mode;
	int decrypt;

	for (mode = gcm_only ? MODE_GCM : MODE_ECB; mode <= MODE_GCM; mode++) {
		for (decrypt = 0; decrypt < 2; decrypt++) {
			struct job *job = allocate(sizeof(*job));

			*job = (struct job){
				modes[mode][decrypt], mode == MODE_XTS ? &tweak_key : NULL,
				decrypt, backend,
			};
			enter(name, mode, decrypt, mode == MODE_GCM ? run_gcm : run_mode, job);
		}
	}
}

void enter_shipped(void)
{
	static char names[RC6_BACKEND_COUNT][16];
	enum rc6_backend backend;

	rc6_gcm_set_key(&key, bench_key, BENCH_KEY_SIZE);
	rc6_expand_key(&tweak_key, bench_key + BENCH_KEY_SIZE, BENCH_KEY_SIZE);

	rc6_for_each_usable_backend(backend) {
		snprintf(names[backend], sizeof(names[0]), "rc6-%s",
			 rc6_backend_info(backend)->suffix);
		enter_driver(names[backend], backend);
	}
}

void print_default_driver(void)
{
	printf("rc6-%s\n", rc6_backend_info(rc6_best_backend())->suffix);
}
