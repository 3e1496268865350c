// SPDX-License-Identifier: GPL-2.0

#include <crypto/authenc.h>
#include <linux/ctype.h>
#include <linux/rtnetlink.h>

#include "../../compat.h"
#include "drivers.h"
#include "registers.h"

static void choose_esp_header(struct rc6_message *m)
{
	/* SPI, sequence number and IV; an extended sequence number adds 4 bytes. */
	m->aad_len = m->aad_len % 8 ? 20 : 16;
}

static void choose_ccm_length_field(struct rc6_message *m)
{
	m->iv[0] = 1 + m->iv[0] % 7;
}

static void write_authenc_header(struct rc6_message *m)
{
	struct rtattr attribute = { AUTHENC_HEADER, CRYPTO_AUTHENC_KEYA_PARAM };

	memcpy(m->key, &attribute, sizeof(attribute));
	put_unaligned_be32(m->key_len - AUTHENC_HEADER - AUTHENC_MAC_KEY,
			   m->key + sizeof(attribute));
}

static const struct rc6_mode ecb = {
	"ecb(rc6)", rc6_model_ecb,
	.whole_blocks = true,
}, cbc = {
	"cbc(rc6)", rc6_model_cbc,
	.iv_len = 16, .whole_blocks = true, .returns_iv = true, .serial_encryption = true,
}, ctr = {
	"ctr(rc6)", rc6_model_ctr,
	.iv_len = 16, .returns_iv = true,
}, xts = {
	"xts(rc6)", rc6_model_xts,
	.iv_len = 16, .min_len = BLOCK, .two_keys = true,
}, gcm = {
	"gcm(rc6)", rc6_model_gcm,
	.iv_len = 12, .tag_lens = BIT(4) | BIT(8) | GENMASK(16, 12),
}, rfc4106 = {
	"rfc4106(gcm(rc6))", rc6_model_rfc4106, choose_esp_header,
	.iv_len = 8, .extra_key_len = 4, .tag_lens = BIT(8) | BIT(12) | BIT(16),
}, cts = {
	"cts(cbc(rc6))", rc6_model_cts,
	.iv_len = 16, .min_len = BLOCK,
}, essiv = {
	"essiv(cbc(rc6),sha256)", rc6_model_essiv,
	.iv_len = 16, .whole_blocks = true,
}, rfc3686 = {
	"rfc3686(ctr(rc6))", rc6_model_rfc3686,
	.iv_len = 8, .extra_key_len = 4,
}, ccm = {
	"ccm(rc6)", rc6_model_ccm, choose_ccm_length_field,
	.iv_len = 16, .tag_lens = 0x15550,	/* 4, 6, ... 16 */
}, authenc = {
	"authenc(hmac(sha256),cbc(rc6))", rc6_model_authenc, write_authenc_header,
	.iv_len = 16, .min_len = BLOCK, .whole_blocks = true,
	.extra_key_len = AUTHENC_HEADER + AUTHENC_MAC_KEY,
	.tag_lens = BIT(12) | BIT(16) | BIT_ULL(32),
};

#define GCM_OVER(ctr)		"gcm_base(" ctr "," RC6_PORTABLE_GHASH ")"
#define RFC4106_OVER(ctr)	"rfc4106(" GCM_OVER(ctr) ")"
#define IF(option)		.unconfigured = !IS_ENABLED(CONFIG_CRYPTO_##option)

#define OWN(kind, mode, suffix, backend)					\
	{ kind, &mode, #mode "-rc6-" #suffix, backend, #mode "-rc6-generic" }
#define OWN_GCM(suffix, backend)						\
	{ GCM, &gcm, "gcm-rc6-" #suffix, backend, GCM_OVER("ctr(rc6-generic)") }
#define OWN_RFC4106(suffix, backend)						\
	{ RFC4106, &rfc4106, "rfc4106-gcm-rc6-" #suffix, backend, RFC4106_OVER("ctr(rc6-generic)") }

const struct rc6_driver rc6_test_drivers[] = {
	OWN(ECB, ecb, generic, RC6_GENERIC), OWN(CBC, cbc, generic, RC6_GENERIC),
	OWN(CTR, ctr, generic, RC6_GENERIC), OWN(XTS, xts, generic, RC6_GENERIC),
	OWN_GCM(generic, RC6_GENERIC), OWN_RFC4106(generic, RC6_GENERIC),
	OWN_GCM(clmul, RC6_CLMUL), OWN_RFC4106(clmul, RC6_CLMUL),
	OWN(ECB, ecb, avx2, RC6_AVX2), OWN(CBC, cbc, avx2, RC6_AVX2),
	OWN(CTR, ctr, avx2, RC6_AVX2), OWN(XTS, xts, avx2, RC6_AVX2),
	OWN_GCM(avx2, RC6_AVX2), OWN_RFC4106(avx2, RC6_AVX2),
	{ ECB, &ecb, "rc6-avx2", RC6_AVX2, "ecb-rc6-generic" },
	OWN(ECB, ecb, avx512vl, RC6_AVX512VL), OWN(CBC, cbc, avx512vl, RC6_AVX512VL),
	OWN(CTR, ctr, avx512vl, RC6_AVX512VL), OWN(XTS, xts, avx512vl, RC6_AVX512VL),
	OWN_GCM(avx512vl, RC6_AVX512VL), OWN_RFC4106(avx512vl, RC6_AVX512VL),
	OWN(ECB, ecb, avx512, RC6_AVX512), OWN(CBC, cbc, avx512, RC6_AVX512),
	OWN(CTR, ctr, avx512, RC6_AVX512), OWN(XTS, xts, avx512, RC6_AVX512),
	OWN_GCM(avx512, RC6_AVX512), OWN_RFC4106(avx512, RC6_AVX512),
	OWN(ECB, ecb, neon, RC6_NEON), OWN(CBC, cbc, neon, RC6_NEON),
	OWN(CTR, ctr, neon, RC6_NEON), OWN(XTS, xts, neon, RC6_NEON),
	OWN_GCM(neon, RC6_NEON), OWN_RFC4106(neon, RC6_NEON),

	{ RIVALS, &ecb, "ecb(rc6-generic)", IF(ECB) },
	{ RIVALS, &cbc, "cbc(rc6-generic)", IF(CBC) },
	{ RIVALS, &ctr, "ctr(rc6-generic)", IF(CTR) },
	{ RIVALS, &xts, "xts(ecb(rc6-generic))", IF(XTS) },
	{ RIVALS, &xts, "xts(rc6-avx2)", RC6_AVX2, IF(XTS) },
	{ RIVALS, &xts, "xts(ecb-rc6-generic)", RC6_GENERIC, IF(XTS) },
	{ RIVALS, &gcm, GCM_OVER("ctr-rc6-generic"), RC6_GENERIC, IF(GCM) },
	{ RIVALS, &rfc4106, RFC4106_OVER("ctr-rc6-generic"), RC6_GENERIC, IF(GCM) },
	{ RIVALS, &rfc4106, "rfc4106(gcm-rc6-generic)", RC6_GENERIC, IF(GCM) },
	{ RIVALS, &xts, "xts(ecb-rc6-avx2)", RC6_AVX2, IF(XTS) },
	{ RIVALS, &gcm, GCM_OVER("ctr-rc6-avx2"), RC6_AVX2, IF(GCM) },
	{ RIVALS, &rfc4106, RFC4106_OVER("ctr-rc6-avx2"), RC6_AVX2, IF(GCM) },
	{ RIVALS, &rfc4106, "rfc4106(gcm-rc6-avx2)", RC6_AVX2, IF(GCM) },
	{ RIVALS, &xts, "xts(ecb-rc6-avx512vl)", RC6_AVX512VL, IF(XTS) },
	{ RIVALS, &gcm, GCM_OVER("ctr-rc6-avx512vl"), RC6_AVX512VL, IF(GCM) },
	{ RIVALS, &rfc4106, RFC4106_OVER("ctr-rc6-avx512vl"), RC6_AVX512VL, IF(GCM) },
	{ RIVALS, &rfc4106, "rfc4106(gcm-rc6-avx512vl)", RC6_AVX512VL, IF(GCM) },
	{ RIVALS, &xts, "xts(ecb-rc6-avx512)", RC6_AVX512, IF(XTS) },
	{ RIVALS, &gcm, GCM_OVER("ctr-rc6-avx512"), RC6_AVX512, IF(GCM) },
	{ RIVALS, &rfc4106, RFC4106_OVER("ctr-rc6-avx512"), RC6_AVX512, IF(GCM) },
	{ RIVALS, &rfc4106, "rfc4106(gcm-rc6-avx512)", RC6_AVX512, IF(GCM) },
	{ RIVALS, &xts, "xts(ecb-rc6-neon)", RC6_NEON, IF(XTS) },
	{ RIVALS, &gcm, GCM_OVER("ctr-rc6-neon"), RC6_NEON, IF(GCM) },
	{ RIVALS, &rfc4106, RFC4106_OVER("ctr-rc6-neon"), RC6_NEON, IF(GCM) },
	{ RIVALS, &rfc4106, "rfc4106(gcm-rc6-neon)", RC6_NEON, IF(GCM) },

	{ CTS, &cts, IF(CTS) },
	{ ESSIV, &essiv, IF(ESSIV) },
	{ RFC3686, &rfc3686, IF(CTR) },
	{ CCM, &ccm, IF(CCM) },
	{ AUTHENC, &authenc, IF(AUTHENC) },
	{}
};

bool rc6_driver_is_expected(const struct rc6_driver *driver)
{
	return !driver->unconfigured && rc6_cpu_runs(driver->backend);
}

/* The list of CPUs that should avoid AVX-512 is judged by the selftest module.sh, not here. */
enum rc6_backend rc6_expected_backend(void)
{
	if (rc6_cpu_runs(RC6_AVX512))
		return rc6_arch_avoids(RC6_AVX512) ? RC6_AVX512VL : RC6_AVX512;
	if (rc6_cpu_runs(RC6_AVX2))
		return RC6_AVX2;
	return rc6_cpu_runs(RC6_NEON) ? RC6_NEON : RC6_GENERIC;
}

enum rc6_backend rc6_expected_gcm_backend(void)
{
	if (rc6_expected_backend() == RC6_GENERIC && rc6_cpu_runs(RC6_CLMUL))
		return RC6_CLMUL;
	return rc6_expected_backend();
}

bool rc6_name_has_best_backend(const char *name)
{
	const char *suffix = rc6_backend_info(rc6_expected_backend())->suffix;
	const char *found = strstr(name, "-rc6-");

	if (!found)
		return false;
	found += strlen("-rc6-");
	return str_has_prefix(found, suffix) && !isalnum(found[strlen(suffix)]);
}
