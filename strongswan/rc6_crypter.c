// SPDX-License-Identifier: GPL-2.0
/* RC6-CBC as a strongSwan crypter, on the kernel module's own cipher core. */

#include "rc6_plugin.h"

#include <limits.h>

#include "rc6_modes.h"

struct rc6_crypter {
	crypter_t public;
	struct rc6_ctx key;
	size_t key_size;
};

static struct rc6_crypter *to_rc6(crypter_t *crypter)
{
	return (struct rc6_crypter *)crypter;
}

/* Works in place if @out is NULL. */
static bool run_mode(rc6_mode_fn *mode, crypter_t *crypter, chunk_t in, chunk_t iv, chunk_t *out)
{
	u8 chain[RC6_BLOCK_SIZE];
	u8 *dst = in.ptr;

	if (iv.len != RC6_BLOCK_SIZE || in.len % RC6_BLOCK_SIZE || in.len > UINT_MAX)
		return false;
	if (out) {
		*out = chunk_alloc(in.len);
		dst = out->ptr;
	}
	memcpy(chain, iv.ptr, sizeof(chain));
	mode(&to_rc6(crypter)->key, dst, in.ptr, in.len, chain, RC6_GENERIC);
	return true;
}

static bool cbc_encrypt(crypter_t *crypter, chunk_t in, chunk_t iv, chunk_t *out)
{
	return run_mode(rc6_encrypt_cbc, crypter, in, iv, out);
}

static bool cbc_decrypt(crypter_t *crypter, chunk_t in, chunk_t iv, chunk_t *out)
{
	return run_mode(rc6_decrypt_cbc, crypter, in, iv, out);
}

static size_t get_block_size(crypter_t *crypter)
{
	return RC6_BLOCK_SIZE;
}

static size_t get_key_size(crypter_t *crypter)
{
	return to_rc6(crypter)->key_size;
}

static bool set_key(crypter_t *crypter, chunk_t key)
{
	struct rc6_crypter *rc6 = to_rc6(crypter);

	return key.len == rc6->key_size && !rc6_expand_key(&rc6->key, key.ptr, key.len);
}

static void destroy(crypter_t *crypter)
{
	memwipe(crypter, sizeof(struct rc6_crypter));
	free(crypter);
}

crypter_t *rc6_crypter_create(encryption_algorithm_t algorithm, size_t key_size)
{
	struct rc6_crypter *rc6;

	if (algorithm != RC6_ID_CBC || (key_size != 16 && key_size != 24 && key_size != 32))
		return NULL;

	rc6 = calloc(1, sizeof(*rc6));
	if (!rc6)
		return NULL;
	rc6->key_size = key_size;
	rc6->public = (crypter_t){
		.encrypt	= cbc_encrypt,
		.decrypt	= cbc_decrypt,
		.get_block_size	= get_block_size,
		.get_iv_size	= get_block_size,
		.get_key_size	= get_key_size,
		.set_key	= set_key,
		.destroy	= destroy,
	};
	return (crypter_t *)rc6;
}
