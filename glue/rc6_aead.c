// SPDX-License-Identifier: GPL-2.0
/*
 * The GCM and RFC 4106 drivers.
 *
 * These step through scatterlists themselves. The skcipher walk allocates for
 * a block that straddles two segments, as ESP's trailer often does, and so the
 * vector unit could not be held across it.
 */

#include <crypto/algapi.h>
#include <crypto/gcm.h>
#include <crypto/internal/aead.h>
#include <crypto/scatterwalk.h>
#include <linux/module.h>

#include "../modes/rc6_gcm.h"
#include "rc6_module.h"

#define RFC4106_SALT_SIZE	(RC6_GCM_IV_SIZE - GCM_RFC4106_IV_SIZE)

/*
 * A block that straddles segments is copied through a buffer on the stack. Where pages
 * must be mapped before use, everything is, in pieces that fill a run of GHASH.
 */
#define MUST_MAP_PAGES		IS_ENABLED(CONFIG_HIGHMEM)
#define COPY_SIZE		((MUST_MAP_PAGES ? RC6_GHASH_POWERS : 1) * RC6_BLOCK_SIZE)

struct rc6_rfc4106_ctx {
	struct rc6_gcm_key gcm;
	u8 salt[RFC4106_SALT_SIZE];
};

/* A place in a scatterlist. @offset may lie beyond @sg, in a later segment. */
struct cursor {
	struct scatterlist *sg;
	unsigned int offset;
};

struct gcm_request {
	struct rc6_gcm_state state;
	enum rc6_backend backend;
	/* This names the portable code unless the vector unit is held. */
	struct rc6_gcm_impl impl;
	struct rc6_vector_unit unit;
	unsigned int unit_bytes_left;
};

enum gcm_step { GCM_ADD_AAD, GCM_ENCRYPT, GCM_DECRYPT };

/* How many bytes are contiguous from here. The list must have at least one more. */
static __always_inline unsigned int cursor_span(struct cursor *at)
{
	while (unlikely(at->offset >= at->sg->length)) {
		at->offset -= at->sg->length;
		at->sg = sg_next(at->sg);
	}
	return at->sg->length - at->offset;
}

static __always_inline u8 *cursor_address(const struct cursor *at)
{
	return sg_virt(at->sg) + at->offset;
}

static __always_inline void cursor_copy(struct cursor *at, u8 *buffer, unsigned int len,
					bool to_list)
{
	if (unlikely(cursor_span(at) < len) || MUST_MAP_PAGES) {
		scatterwalk_map_and_copy(buffer, at->sg, at->offset, len, to_list);
	} else if (to_list) {
		memcpy(cursor_address(at), buffer, len);
		rc6_flush_written(cursor_address(at), len);
	} else {
		memcpy(buffer, cursor_address(at), len);
	}
}

static __always_inline void gcm_take_unit(struct gcm_request *gcm)
{
	bool held = gcm->backend != RC6_GENERIC && rc6_vector_unit_try(&gcm->unit);

	gcm->impl = rc6_gcm_impl_for(held ? gcm->backend : RC6_GENERIC);
	gcm->unit_bytes_left = RC6_VECTOR_UNIT_MAX_BYTES;
}

static __always_inline void gcm_give_unit_back(struct gcm_request *gcm)
{
	if (gcm->impl.cipher != RC6_GENERIC)
		rc6_vector_unit_give_back(&gcm->unit);
}

static __always_inline void gcm_span(struct gcm_request *gcm, enum gcm_step step,
				     u8 *dst, const u8 *src, unsigned int len)
{
	if (unlikely(len > gcm->unit_bytes_left)) {
		gcm_give_unit_back(gcm);
		gcm_take_unit(gcm);
	}
	gcm->unit_bytes_left -= len;

	if (step == GCM_ADD_AAD)
		rc6_gcm_add_aad(&gcm->state, src, len, gcm->impl);
	else if (step == GCM_ENCRYPT)
		rc6_gcm_encrypt(&gcm->state, dst, src, len, gcm->impl);
	else
		rc6_gcm_decrypt(&gcm->state, dst, src, len, gcm->impl);
}

static void gcm_copied_span(struct gcm_request *gcm, enum gcm_step step,
			    struct cursor *dst, struct cursor *src, unsigned int len)
{
	u8 copy[COPY_SIZE];

	cursor_copy(src, copy, len, false);
	gcm_span(gcm, step, copy, copy, len);
	if (step != GCM_ADD_AAD)
		cursor_copy(dst, copy, len, true);
	memzero_explicit(copy, sizeof(copy));
}

/* A linear packet takes one turn of the loop, with no copying. */
static __always_inline void gcm_walk(struct gcm_request *gcm, enum gcm_step step,
				     struct cursor dst, struct cursor src, unsigned int len)
{
	while (len) {
		unsigned int n = min(cursor_span(&src), cursor_span(&dst));

		n = min_t(unsigned int, n, RC6_VECTOR_UNIT_MAX_BYTES);
		n = n >= len ? len : round_down(n, RC6_BLOCK_SIZE);
		if (likely(n) && !MUST_MAP_PAGES) {
			gcm_span(gcm, step, cursor_address(&dst), cursor_address(&src), n);
			if (step != GCM_ADD_AAD)
				rc6_flush_written(cursor_address(&dst), n);
		} else {
			n = min_t(unsigned int, len, COPY_SIZE);
			gcm_copied_span(gcm, step, &dst, &src, n);
		}
		src.offset += n;
		dst.offset += n;
		len -= n;
	}
}

/* The first @aad_len bytes of the request's associated data are authenticated. */
static int gcm_run(struct aead_request *req, const struct rc6_gcm_key *key, const u8 *iv,
		   unsigned int aad_len, enum gcm_step step, enum rc6_backend backend)
{
	unsigned int tag_len = crypto_aead_authsize(crypto_aead_reqtfm(req));
	unsigned int text_len = req->cryptlen - (step == GCM_DECRYPT ? tag_len : 0);
	struct cursor aad = { req->src, 0 };
	struct cursor src = { req->src, req->assoclen };
	struct cursor dst = { req->dst, req->assoclen };
	u8 tag[RC6_GCM_TAG_SIZE], received[RC6_GCM_TAG_SIZE];
	/* On arm64 this can hold a large save area, which is wiped if it was used. */
	struct gcm_request gcm __uninitialized;
	int err = 0;

	gcm.backend = backend;
	rc6_gcm_start(&gcm.state, key, iv, aad_len, text_len);
	gcm_take_unit(&gcm);
	gcm_walk(&gcm, GCM_ADD_AAD, aad, aad, aad_len);
	gcm_walk(&gcm, step, dst, src, text_len);
	rc6_gcm_finish(&gcm.state, tag, gcm.impl);
	gcm_give_unit_back(&gcm);

	if (step == GCM_ENCRYPT) {
		dst.offset += text_len;
		cursor_copy(&dst, tag, tag_len, true);
	} else {
		src.offset += text_len;
		cursor_copy(&src, received, tag_len, false);
		if (crypto_memneq(tag, received, tag_len))
			err = -EBADMSG;
	}
	/* For a forged message, this is the tag that would have passed. */
	memzero_explicit(tag, sizeof(tag));
	return err;
}

static int gcm_setkey(struct crypto_aead *tfm, const u8 *raw, unsigned int len)
{
	if (len < RC6_MIN_KEY_SIZE)
		return -EINVAL;
	return rc6_gcm_set_key(crypto_aead_ctx(tfm), raw, len);
}

static int gcm_setauthsize(struct crypto_aead *tfm, unsigned int size)
{
	return crypto_gcm_check_authsize(size);
}

static int gcm_crypt(struct aead_request *req, enum gcm_step step, enum rc6_backend backend)
{
	return gcm_run(req, crypto_aead_ctx(crypto_aead_reqtfm(req)), req->iv, req->assoclen,
		       step, backend);
}

/*
 * RC6 takes keys of any length, but ESP gets only the three of RFC 4106. Otherwise a key
 * whose salt was forgotten would pass as a shorter key and a salt.
 */
static int rfc4106_setkey(struct crypto_aead *tfm, const u8 *raw, unsigned int len)
{
	struct rc6_rfc4106_ctx *ctx = crypto_aead_ctx(tfm);

	len -= RFC4106_SALT_SIZE;
	if (len != 16 && len != 24 && len != 32)
		return -EINVAL;

	memcpy(ctx->salt, raw + len, RFC4106_SALT_SIZE);
	return rc6_gcm_set_key(&ctx->gcm, raw, len);
}

static int rfc4106_setauthsize(struct crypto_aead *tfm, unsigned int size)
{
	return crypto_rfc4106_check_authsize(size);
}

static int rfc4106_crypt(struct aead_request *req, enum gcm_step step, enum rc6_backend backend)
{
	const struct rc6_rfc4106_ctx *ctx = crypto_aead_ctx(crypto_aead_reqtfm(req));
	u8 iv[RC6_GCM_IV_SIZE];
	int err;

	err = crypto_ipsec_check_assoclen(req->assoclen);
	if (err)
		return err;

	memcpy(iv, ctx->salt, RFC4106_SALT_SIZE);
	memcpy(iv + RFC4106_SALT_SIZE, req->iv, GCM_RFC4106_IV_SIZE);
	/* The associated data ends with the packet's IV, which is not hashed. */
	err = gcm_run(req, &ctx->gcm, iv, req->assoclen - GCM_RFC4106_IV_SIZE, step, backend);
	memzero_explicit(iv, sizeof(iv));
	return err;
}

#define DEFINE_HANDLERS(mode, suffix, backend)					\
static int mode##_encrypt_##suffix(struct aead_request *req)			\
{										\
	return mode##_crypt(req, GCM_ENCRYPT, backend);				\
}										\
static int mode##_decrypt_##suffix(struct aead_request *req)			\
{										\
	return mode##_crypt(req, GCM_DECRYPT, backend);				\
}

#define RC6_AEAD(mode, suffix)							\
	.base.cra_blocksize	= 1,						\
	.base.cra_module	= THIS_MODULE,					\
	.chunksize		= RC6_BLOCK_SIZE,				\
	.maxauthsize		= RC6_GCM_TAG_SIZE,				\
	.setkey			= mode##_setkey,				\
	.setauthsize		= mode##_setauthsize,				\
	.encrypt		= mode##_encrypt_##suffix,			\
	.decrypt		= mode##_decrypt_##suffix

/* The priorities here are relative. Registration adds the back end's own. */
#define DEFINE_DRIVERS(suffix, backend)						\
DEFINE_HANDLERS(gcm, suffix, backend)						\
DEFINE_HANDLERS(rfc4106, suffix, backend)					\
static struct aead_alg suffix##_algs[ALGS_PER_BACKEND] = {			\
	{									\
		RC6_AEAD(gcm, suffix),						\
		.base.cra_name		= "gcm(rc6)",				\
		.base.cra_driver_name	= "gcm-rc6-" #suffix,			\
		.base.cra_priority	= RC6_PRIORITY_GCM_OVER_CTR,		\
		.base.cra_ctxsize	= sizeof(struct rc6_gcm_key),		\
		.ivsize			= RC6_GCM_IV_SIZE,			\
	}, {									\
		RC6_AEAD(rfc4106, suffix),					\
		.base.cra_name		= "rfc4106(gcm(rc6))",			\
		.base.cra_driver_name	= "rfc4106-gcm-rc6-" #suffix,		\
		.base.cra_priority	= RC6_PRIORITY_RFC4106_OVER_CTR,	\
		.base.cra_ctxsize	= sizeof(struct rc6_rfc4106_ctx),	\
		.ivsize			= GCM_RFC4106_IV_SIZE,			\
	},									\
};										\
MODULE_ALIAS_CRYPTO("gcm-rc6-" #suffix);					\
MODULE_ALIAS_CRYPTO("rfc4106-gcm-rc6-" #suffix)

#define ALGS_PER_BACKEND	2

DEFINE_DRIVERS(generic, RC6_GENERIC);
#ifdef CONFIG_CRYPTO_RC6_X86
DEFINE_DRIVERS(clmul, RC6_CLMUL);
DEFINE_DRIVERS(avx2, RC6_AVX2);
DEFINE_DRIVERS(avx512vl, RC6_AVX512VL);
DEFINE_DRIVERS(avx512, RC6_AVX512);
#endif
#ifdef CONFIG_CRYPTO_RC6_NEON
DEFINE_DRIVERS(neon, RC6_NEON);
#endif

static struct aead_alg * const algs[RC6_BACKEND_COUNT] = {
	[RC6_GENERIC]	= generic_algs,
#ifdef CONFIG_CRYPTO_RC6_X86
	[RC6_CLMUL]	= clmul_algs,
	[RC6_AVX2]	= avx2_algs,
	[RC6_AVX512VL]	= avx512vl_algs,
	[RC6_AVX512]	= avx512_algs,
#endif
#ifdef CONFIG_CRYPTO_RC6_NEON
	[RC6_NEON]	= neon_algs,
#endif
};

static int registered[RC6_BACKEND_COUNT];

int __init rc6_register_aeads(void)
{
	enum rc6_backend backend;

	rc6_for_each_usable_backend(backend) {
		for (; registered[backend] < ALGS_PER_BACKEND; registered[backend]++) {
			struct aead_alg *alg = &algs[backend][registered[backend]];
			int err;

			alg->base.cra_priority += rc6_backend_priority(backend);
			err = crypto_register_aead(alg);
			if (err)
				return err;
		}
	}
	return 0;
}

void rc6_unregister_aeads(void)
{
	int backend = RC6_BACKEND_COUNT;

	while (backend--)
		crypto_unregister_aeads(algs[backend], registered[backend]);
}
