// SPDX-License-Identifier: GPL-2.0
/*
 * Tell xfrm the names of RC6's ESP transforms.
 *
 * xfrm refuses any cipher outside the fixed tables in net/xfrm/xfrm_algo.c, and
 * has no call to register one. On a kernel without linux-xfrm-rc6.patch, return
 * probes on its two look-ups supply the missing entries. They answer only for
 * our own names, and only where xfrm found nothing; if a probe is missed, the
 * look-up fails and the SA is refused.
 *
 * There is no exit function: callers use an entry after the probe has returned,
 * and an SA keeps the entry's geniv pointer for life.
 */

#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/kprobes.h>
#include <linux/module.h>
#include <linux/ptrace.h>
#include <net/xfrm.h>

/* The probes must read a function's first two arguments, and set its result. */
#if defined(CONFIG_HAVE_FUNCTION_ARG_ACCESS_API) && defined(CONFIG_HAVE_FUNCTION_ERROR_INJECTION)
#define rc6_argument(regs, n)		regs_get_kernel_argument(regs, n)
#define rc6_set_result(regs, value)	regs_set_return_value(regs, value)
#elif defined(CONFIG_ARM) && !defined(CONFIG_THUMB2_KERNEL)
/* ARM lacks those helpers. Its arguments are in r0 and r1, and the result in r0. */
#define rc6_argument(regs, n)		((regs)->uregs[n])
#define rc6_set_result(regs, value)	((regs)->ARM_r0 = (value))
#endif

#if IS_ENABLED(CONFIG_XFRM_ALGO) && defined(CONFIG_KRETPROBES) && defined(rc6_argument)

/*
 * The same as in the patch. The IDs are from the private range of RFC 2407. Left
 * at 0, they would tell a NIC that offloads ESP to use no cipher at all.
 */
static struct xfrm_algo_desc rc6_cbc_desc = {
	.name = "cbc(rc6)",
	.available = 1,
	.uinfo.encr = { .geniv = "echainiv", .blockbits = 128, .defkeybits = 128 },
	.desc.sadb_alg_id = 249,
};

static struct xfrm_algo_desc rc6_ctr_desc = {
	.name = "rfc3686(ctr(rc6))",
	.available = 1,
	.uinfo.encr = { .geniv = "seqiv", .blockbits = 128, .defkeybits = 160 },
	.desc.sadb_alg_id = 250,
};

static struct xfrm_algo_desc rc6_gcm_desc = {
	.name = "rfc4106(gcm(rc6))",
	.available = 1,
	.uinfo.aead = { .geniv = "seqiv", .icv_truncbits = 128 },
	.desc.sadb_alg_id = 251,
};

/* No entry may escape while loading can still fail, which would free it. */
static bool rc6_xfrm_permanent;

static bool rc6_is_asked_for(struct pt_regs *regs, const struct xfrm_algo_desc *desc)
{
	const char *name = (const char *)rc6_argument(regs, 0);

	return name && !strcmp(name, desc->name);
}

static int rc6_keep_answer(struct kretprobe_instance *call, struct xfrm_algo_desc *desc)
{
	memcpy(call->data, &desc, sizeof(desc));
	return 0;
}

/* An entry handler that returns nonzero leaves that call's return unprobed. */
static int rc6_enter_ealg(struct kretprobe_instance *call, struct pt_regs *regs)
{
	if (rc6_is_asked_for(regs, &rc6_cbc_desc))
		return rc6_keep_answer(call, &rc6_cbc_desc);
	if (rc6_is_asked_for(regs, &rc6_ctr_desc))
		return rc6_keep_answer(call, &rc6_ctr_desc);
	return 1;
}

static int rc6_enter_aead(struct kretprobe_instance *call, struct pt_regs *regs)
{
	int icv_bits = rc6_argument(regs, 1);

	if (rc6_is_asked_for(regs, &rc6_gcm_desc) &&
	    icv_bits == rc6_gcm_desc.uinfo.aead.icv_truncbits)
		return rc6_keep_answer(call, &rc6_gcm_desc);
	return 1;
}

static int rc6_answer(struct kretprobe_instance *call, struct pt_regs *regs)
{
	struct xfrm_algo_desc *desc;

	if (READ_ONCE(rc6_xfrm_permanent) && !regs_return_value(regs)) {
		memcpy(&desc, call->data, sizeof(desc));
		rc6_set_result(regs, (unsigned long)desc);
	}
	return 0;
}

static struct kretprobe rc6_ealg_probe = {
	.kp.symbol_name	= "xfrm_ealg_get_byname",
	.entry_handler	= rc6_enter_ealg,
	.handler	= rc6_answer,
	.data_size	= sizeof(struct xfrm_algo_desc *),
};

static struct kretprobe rc6_aead_probe = {
	.kp.symbol_name	= "xfrm_aead_get_byname",
	.entry_handler	= rc6_enter_aead,
	.handler	= rc6_answer,
	.data_size	= sizeof(struct xfrm_algo_desc *),
};

static int __init rc6_xfrm_init(void)
{
	struct kretprobe *probes[] = { &rc6_ealg_probe, &rc6_aead_probe };
	int err;

	err = register_kretprobes(probes, ARRAY_SIZE(probes));
	if (err) {
		pr_err("cannot probe xfrm's look-ups: %pe\n", ERR_PTR(err));
		return err;
	}
	WRITE_ONCE(rc6_xfrm_permanent, true);

	/* This call also makes us depend on xfrm_algo, which keeps it loaded. */
	if (!xfrm_ealg_get_byname(rc6_cbc_desc.name, 0))
		pr_warn("xfrm will refuse RC6 until the sysctl kernel.ftrace_enabled and /sys/kernel/debug/kprobes/enabled are both 1\n");
	return 0;
}

#else

static int __init rc6_xfrm_init(void)
{
	if (IS_ENABLED(CONFIG_XFRM_ALGO))
		pr_err("this kernel has no usable kretprobes; it needs linux-xfrm-rc6.patch instead\n");
	else
		pr_err("this kernel has no IPsec\n");
	return -EOPNOTSUPP;
}

#endif

module_init(rc6_xfrm_init);

MODULE_DESCRIPTION("RC6 for IPsec on kernels whose xfrm does not list it");
MODULE_LICENSE("GPL");
MODULE_VERSION(RC6_VERSION);
