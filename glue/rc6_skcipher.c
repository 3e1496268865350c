// SPDX-License-Identifier: GPL-2.0
/*
 * The ECB, CBC, CTR and XTS drivers. All back ends share this code, which is
 * inlined with constant arguments so that every call is direct.
 */

#include <crypto/internal/skcipher.h>
#include <crypto/scatterwalk.h>
#include <crypto/xts.h>
#include <linux/highmem.h>
#include <linux/module.h>

#include "../modes/rc6_modes.h"
#include "rc6_module.h"

struct rc6_xts_ctx {
	struct rc6_ctx data;
	struct rc6_ctx tweak;
};

/* The API has already checked the length against min_keysize and max_keysize. */
static int rc6_setkey(struct crypto_skcipher *tfm, const u8 *raw, unsigned int len)
{
	return rc6_expand_key(crypto_skcipher_ctx(tfm), raw, len);
}

static int rc6_xts_setkey(struct crypto_skcipher *tfm, const u8 *raw, unsigned int len)
{
	struct rc6_xts_ctx *ctx = crypto_skcipher_ctx(tfm);

	return xts_verify_key(tfm, raw, len) ?:
	       rc6_expand_key(&ctx->data, raw, len / 2) ?:
	       rc6_expand_key(&ctx->tweak, raw + len / 2, len / 2);
}

static __always_inline void crypt_span(const struct rc6_ctx *key, u8 *dst, const u8 *src,
				       unsigned int len, u8 *iv, rc6_mode_fn *mode,
				       enum rc6_backend backend)
{
	/* On arm64 this can be a large save area, which is wiped if it was used. */
	struct rc6_vector_unit unit __uninitialized;

	if (rc6_arch_takes(backend, len) && rc6_vector_unit_try(&unit)) {
		mode(key, dst, src, len, iv, backend);
		rc6_vector_unit_give_back(&unit);
	} else {
		mode(key, dst, src, len, iv, RC6_GENERIC);
	}
}

/*
 * Whether a request lies in one piece of memory and can skip the walk, as every
 * sector from dm-crypt and most packets do. Where pages must be mapped before
 * use, no request can, because the walk does that.
 */
static __always_inline bool is_one_span(const struct skcipher_request *req)
{
	return !IS_ENABLED(CONFIG_HIGHMEM) &&
	       req->cryptlen && req->cryptlen <= RC6_VECTOR_UNIT_MAX_BYTES &&
	       req->cryptlen <= req->src->length && req->cryptlen <= req->dst->length;
}

static __always_inline void crypt_one_span(struct skcipher_request *req,
					   const struct rc6_ctx *key, u8 *iv,
					   rc6_mode_fn *mode, enum rc6_backend backend)
{
	u8 *dst = sg_virt(req->dst);

	crypt_span(key, dst, sg_virt(req->src), req->cryptlen, iv, mode, backend);

	/* Flush what we wrote, as the walk would. It lies in two pages at most. */
	if (ARCH_IMPLEMENTS_FLUSH_DCACHE_PAGE) {
		flush_dcache_page(virt_to_page(dst));
		if (offset_in_page(dst) + req->cryptlen > PAGE_SIZE)
			flush_dcache_page(virt_to_page(dst + req->cryptlen - 1));
	}
}

static __always_inline int crypt_walk(struct skcipher_request *req,
				      const struct rc6_ctx *key, rc6_mode_fn *mode,
				      enum rc6_backend backend)
{
	struct skcipher_walk walk;
	int err;

	err = skcipher_walk_virt(&walk, req, false);
	while (walk.nbytes) {
		/* The walk offers up to a page, and a page can be as large as 64 KiB. */
		unsigned int len = min_t(unsigned int, walk.nbytes, RC6_VECTOR_UNIT_MAX_BYTES);

		if (len < walk.total)
			len = round_down(len, RC6_BLOCK_SIZE);
		crypt_span(key, walk.dst.virt.addr, walk.src.virt.addr, len, walk.iv,
			   mode, backend);
		err = skcipher_walk_done(&walk, walk.nbytes - len);
	}
	return err;
}

static __always_inline int any_length_request(struct skcipher_request *req,
					      rc6_mode_fn *mode, enum rc6_backend backend)
{
	const struct rc6_ctx *key = crypto_skcipher_ctx(crypto_skcipher_reqtfm(req));

	if (unlikely(!is_one_span(req)))
		return crypt_walk(req, key, mode, backend);

	crypt_one_span(req, key, req->iv, mode, backend);
	return 0;
}

static __always_inline int whole_blocks_request(struct skcipher_request *req,
						rc6_mode_fn *mode, enum rc6_backend backend)
{
	if (req->cryptlen % RC6_BLOCK_SIZE)
		return -EINVAL;
	return any_length_request(req, mode, backend);
}

/* Stealing needs the last two blocks side by side, which a walk cannot promise. */
static __always_inline int xts_walk(struct skcipher_request *req,
				    const struct rc6_ctx *key, u8 *tweak,
				    rc6_mode_fn *mode, enum rc6_backend backend)
{
	unsigned int tail = req->cryptlen % RC6_BLOCK_SIZE;
	unsigned int last_len = tail ? RC6_BLOCK_SIZE + tail : 0;
	struct skcipher_request bulk = *req;
	u8 last[2 * RC6_BLOCK_SIZE];
	int err;

	bulk.cryptlen -= last_len;
	bulk.iv = tweak;
	err = crypt_walk(&bulk, key, mode, backend);
	if (err || !last_len)
		return err;

	scatterwalk_map_and_copy(last, req->src, bulk.cryptlen, last_len, 0);
	mode(key, last, last, last_len, tweak, RC6_GENERIC);
	scatterwalk_map_and_copy(last, req->dst, bulk.cryptlen, last_len, 1);
	memzero_explicit(last, sizeof(last));
	return 0;
}

static __always_inline int xts_request(struct skcipher_request *req, rc6_mode_fn *mode,
				       enum rc6_backend backend)
{
	const struct rc6_xts_ctx *ctx = crypto_skcipher_ctx(crypto_skcipher_reqtfm(req));
	u8 tweak[RC6_BLOCK_SIZE];
	int err = 0;

	if (req->cryptlen < RC6_BLOCK_SIZE)
		return -EINVAL;

	rc6_encrypt_block(&ctx->tweak, tweak, req->iv);
	if (likely(is_one_span(req)))
		crypt_one_span(req, &ctx->data, tweak, mode, backend);
	else
		err = xts_walk(req, &ctx->data, tweak, mode, backend);

	memzero_explicit(tweak, sizeof(tweak));
	return err;
}

#define DEFINE_HANDLER(mode, request, suffix, backend)				\
static int mode##_##suffix(struct skcipher_request *req)			\
{										\
	return request(req, mode, backend);					\
}

DEFINE_HANDLER(rc6_encrypt_ecb, whole_blocks_request, generic, RC6_GENERIC)
DEFINE_HANDLER(rc6_decrypt_ecb, whole_blocks_request, generic, RC6_GENERIC)
DEFINE_HANDLER(rc6_decrypt_cbc, whole_blocks_request, generic, RC6_GENERIC)
DEFINE_HANDLER(rc6_crypt_ctr, any_length_request, generic, RC6_GENERIC)
DEFINE_HANDLER(rc6_encrypt_xts, xts_request, generic, RC6_GENERIC)
DEFINE_HANDLER(rc6_decrypt_xts, xts_request, generic, RC6_GENERIC)

#ifdef CONFIG_CRYPTO_RC6_X86
DEFINE_HANDLER(rc6_encrypt_ecb, whole_blocks_request, avx2, RC6_AVX2)
DEFINE_HANDLER(rc6_decrypt_ecb, whole_blocks_request, avx2, RC6_AVX2)
DEFINE_HANDLER(rc6_decrypt_cbc, whole_blocks_request, avx2, RC6_AVX2)
DEFINE_HANDLER(rc6_crypt_ctr, any_length_request, avx2, RC6_AVX2)
DEFINE_HANDLER(rc6_encrypt_xts, xts_request, avx2, RC6_AVX2)
DEFINE_HANDLER(rc6_decrypt_xts, xts_request, avx2, RC6_AVX2)

DEFINE_HANDLER(rc6_encrypt_ecb, whole_blocks_request, avx512, RC6_AVX512)
DEFINE_HANDLER(rc6_decrypt_ecb, whole_blocks_request, avx512, RC6_AVX512)
DEFINE_HANDLER(rc6_decrypt_cbc, whole_blocks_request, avx512, RC6_AVX512)
DEFINE_HANDLER(rc6_crypt_ctr, any_length_request, avx512, RC6_AVX512)
DEFINE_HANDLER(rc6_encrypt_xts, xts_request, avx512, RC6_AVX512)
DEFINE_HANDLER(rc6_decrypt_xts, xts_request, avx512, RC6_AVX512)
#endif

#ifdef CONFIG_CRYPTO_RC6_NEON
DEFINE_HANDLER(rc6_encrypt_ecb, whole_blocks_request, neon, RC6_NEON)
DEFINE_HANDLER(rc6_decrypt_ecb, whole_blocks_request, neon, RC6_NEON)
DEFINE_HANDLER(rc6_decrypt_cbc, whole_blocks_request, neon, RC6_NEON)
DEFINE_HANDLER(rc6_crypt_ctr, any_length_request, neon, RC6_NEON)
DEFINE_HANDLER(rc6_encrypt_xts, xts_request, neon, RC6_NEON)
DEFINE_HANDLER(rc6_decrypt_xts, xts_request, neon, RC6_NEON)
#endif

/* In CBC encryption each block waits for the last, so every driver uses scalar code. */
DEFINE_HANDLER(rc6_encrypt_cbc, whole_blocks_request, generic, RC6_GENERIC)

#define RC6_SKCIPHER(mode, suffix, ctx_type, nkeys)				\
	.base.cra_name		= #mode "(rc6)",				\
	.base.cra_driver_name	= #mode "-rc6-" #suffix,			\
	.base.cra_ctxsize	= sizeof(ctx_type),				\
	.base.cra_module	= THIS_MODULE,					\
	.min_keysize		= (nkeys) * RC6_MIN_KEY_SIZE,			\
	.max_keysize		= (nkeys) * RC6_MAX_KEY_SIZE

#define RC6_SKCIPHERS(suffix, backend)						\
[backend] = {									\
	{									\
		RC6_SKCIPHER(ecb, suffix, struct rc6_ctx, 1),			\
		.base.cra_blocksize	= RC6_BLOCK_SIZE,			\
		.setkey			= rc6_setkey,				\
		.encrypt		= rc6_encrypt_ecb_##suffix,		\
		.decrypt		= rc6_decrypt_ecb_##suffix,		\
	}, {									\
		RC6_SKCIPHER(cbc, suffix, struct rc6_ctx, 1),			\
		.base.cra_blocksize	= RC6_BLOCK_SIZE,			\
		.ivsize			= RC6_BLOCK_SIZE,			\
		.setkey			= rc6_setkey,				\
		.encrypt		= rc6_encrypt_cbc_generic,		\
		.decrypt		= rc6_decrypt_cbc_##suffix,		\
	}, {									\
		RC6_SKCIPHER(ctr, suffix, struct rc6_ctx, 1),			\
		.base.cra_blocksize	= 1,					\
		.ivsize			= RC6_BLOCK_SIZE,			\
		.chunksize		= RC6_BLOCK_SIZE,			\
		.setkey			= rc6_setkey,				\
		.encrypt		= rc6_crypt_ctr_##suffix,		\
		.decrypt		= rc6_crypt_ctr_##suffix,		\
	}, {									\
		RC6_SKCIPHER(xts, suffix, struct rc6_xts_ctx, 2),		\
		.base.cra_priority	= RC6_PRIORITY_XTS_OVER_ECB,		\
		.base.cra_blocksize	= RC6_BLOCK_SIZE,			\
		.ivsize			= RC6_BLOCK_SIZE,			\
		.setkey			= rc6_xts_setkey,			\
		.encrypt		= rc6_encrypt_xts_##suffix,		\
		.decrypt		= rc6_decrypt_xts_##suffix,		\
	},									\
}

/* The priorities here are relative. Registration adds the back end's own. */
static struct skcipher_alg algs[RC6_BACKEND_COUNT][4] = {
	RC6_SKCIPHERS(generic, RC6_GENERIC),
#ifdef CONFIG_CRYPTO_RC6_X86
	RC6_SKCIPHERS(avx2, RC6_AVX2),
	RC6_SKCIPHERS(avx512, RC6_AVX512),
#endif
#ifdef CONFIG_CRYPTO_RC6_NEON
	RC6_SKCIPHERS(neon, RC6_NEON),
#endif
};

static int registered[RC6_BACKEND_COUNT];

int __init rc6_register_skciphers(void)
{
	enum rc6_backend backend;

	rc6_for_each_usable_backend(backend) {
		for (; registered[backend] < ARRAY_SIZE(algs[0]); registered[backend]++) {
			struct skcipher_alg *alg = &algs[backend][registered[backend]];
			int err;

			alg->base.cra_priority += rc6_backend_priority(backend);
			err = crypto_register_skcipher(alg);
			if (err)
				return err;
		}
	}
	return 0;
}

void rc6_unregister_skciphers(void)
{
	int backend = RC6_BACKEND_COUNT;

	while (backend--)
		crypto_unregister_skciphers(algs[backend], registered[backend]);
}
