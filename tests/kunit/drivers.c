// SPDX-License-Identifier: GPL-2.0

#include <crypto/authenc.h>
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

#define OWN_SKCIPHER(kind, mode, suffix, backend)				\
	{ kind, &mode, #mode "-rc6-" #suffix, backend, #mode "-rc6-generic" }
#define OWN_SKCIPHERS(suffix, backend, ...)					\
	OWN_SKCIPHER(ECB, ecb, suffix, backend),				\
	OWN_SKCIPHER(CBC, cbc, suffix, backend),				\
	OWN_SKCIPHER(CTR, ctr, suffix, backend),				\
	OWN_SKCIPHER(XTS, xts, suffix, backend),
#define OWN_AEADS(suffix, backend, ...)						\
	{ GCM, &gcm, "gcm-rc6-" #suffix, backend,				\
	  GCM_OVER("ctr(rc6-generic)"), .native_gcm = true },			\
	{ RFC4106, &rfc4106, "rfc4106-gcm-rc6-" #suffix, backend,		\
	  RFC4106_OVER("ctr(rc6-generic)"), .native_gcm = true },

#define TEMPLATES_OVER_SKCIPHERS(suffix, backend, ...)				\
	{ RIVALS, &xts, "xts(ecb-rc6-" #suffix ")", backend, IF(XTS) },		\
	{ RIVALS, &gcm, GCM_OVER("ctr-rc6-" #suffix), backend, IF(GCM) },	\
	{ RIVALS, &rfc4106, RFC4106_OVER("ctr-rc6-" #suffix), backend, IF(GCM) },
#define TEMPLATES_OVER_AEADS(suffix, backend, ...)				\
	{ RIVALS, &rfc4106, "rfc4106(gcm-rc6-" #suffix ")", backend,		\
	  .native_gcm = true, IF(GCM) },

const struct rc6_driver rc6_test_drivers[] = {
	RC6_FOR_EACH_BACKEND(OWN_SKCIPHERS)
	RC6_FOR_EACH_GCM_BACKEND(OWN_AEADS)

	{ RIVALS, &ecb, "ecb(rc6-generic)", IF(ECB) },
	{ RIVALS, &cbc, "cbc(rc6-generic)", IF(CBC) },
	{ RIVALS, &ctr, "ctr(rc6-generic)", IF(CTR) },
	{ RIVALS, &xts, "xts(ecb(rc6-generic))", IF(XTS) },
	RC6_FOR_EACH_BACKEND(TEMPLATES_OVER_SKCIPHERS)
	RC6_FOR_EACH_GCM_BACKEND(TEMPLATES_OVER_AEADS)

	{ CTS, &cts, IF(CTS) },
	{ ESSIV, &essiv, IF(ESSIV) },
	{ RFC3686, &rfc3686, IF(CTR) },
	{ CCM, &ccm, IF(CCM) },
	{ AUTHENC, &authenc, IF(AUTHENC) },
	{}
};

bool rc6_driver_is_expected(const struct rc6_driver *driver)
{
	return !driver->unconfigured && rc6_cpu_runs(driver->backend) &&
	       (!driver->native_gcm || rc6_cpu_runs_ghash());
}

/* The list of CPUs that should avoid AVX-512 is judged by selftests/module.sh, not here. */
enum rc6_backend rc6_expected_backend(void)
{
	if (rc6_cpu_runs(RC6_AVX512) && !rc6_arch_avoids(RC6_AVX512))
		return RC6_AVX512;
	if (rc6_cpu_runs(RC6_AVX2))
		return RC6_AVX2;
	return rc6_cpu_runs(RC6_NEON) ? RC6_NEON : RC6_GENERIC;
}

bool rc6_name_has_best_backend(const char *name)
{
	const char *suffix = rc6_backend_suffix(rc6_expected_backend());
	const char *found = strstr(name, "-rc6-");

	return found && str_has_prefix(found + strlen("-rc6-"), suffix);
}
