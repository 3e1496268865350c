// SPDX-License-Identifier: GPL-2.0
/* The module's own C and assembly. */

#include <stdio.h>

#include "rc6_gcm.h"
#include "rc6_modes.h"
#include "roster.h"

struct job {
	rc6_mode_fn *mode;
	bool is_xts, decrypt;
	enum rc6_backend backend;
};

static struct rc6_gcm_key key;
static struct rc6_ctx tweak_key;

static bool run_mode(void *context, u8 *dst, const u8 *src, size_t len)
{
	const struct job *job = context;
	u8 iv[RC6_BLOCK_SIZE];

	if (job->is_xts)
		rc6_encrypt_block(&tweak_key, iv, bench_iv);
	else
		memcpy(iv, bench_iv, sizeof(iv));
	job->mode(&key.cipher, dst, src, len, iv, job->backend);
	return true;
}

static bool run_gcm(void *context, u8 *dst, const u8 *src, size_t len)
{
	const struct job *job = context;
	struct rc6_gcm_impl impl = rc6_gcm_impl_for(job->backend);
	struct rc6_gcm_state state;
	u8 tag[RC6_GCM_TAG_SIZE];

	rc6_gcm_start(&state, &key, bench_iv, BENCH_AAD_SIZE, len);
	rc6_gcm_add_aad(&state, bench_aad, BENCH_AAD_SIZE, impl);
	(job->decrypt ? rc6_gcm_decrypt : rc6_gcm_encrypt)(&state, dst, src, len, impl);
	rc6_gcm_finish(&state, job->decrypt ? tag : dst + len, impl);
	return !job->decrypt || !memcmp(tag, src + len, sizeof(tag));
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

			*job = (struct job){ modes[mode][decrypt], mode == MODE_XTS, decrypt, backend };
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
