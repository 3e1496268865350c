/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of rc6.ko that face the crypto API share. */
#ifndef _RC6_MODULE_H
#define _RC6_MODULE_H

#include <linux/highmem.h>

#include "../modes/rc6_backends.h"

/*
 * The kernel can build each of our modes from a template, and such an instance
 * must never outrank our own driver. An instance inherits the priority of what
 * it wraps, so XTS ranks a little above the ECB that its template would use,
 * and RFC 4106 a little above GCM. The GCM template takes the mean of CTR's
 * priority and GHASH's, which is 1000 at most.
 */
#define RC6_PRIORITY_CIPHER		100
#define RC6_PRIORITY_XTS_OVER_ECB	10
#define RC6_PRIORITY_GCM_OVER_CTR	500
#define RC6_PRIORITY_RFC4106_OVER_CTR	510

int rc6_run_selftests(void);

/*
 * The register functions add the drivers that this CPU can run. If one driver
 * fails, they return its error and leave the earlier ones registered. The
 * unregister functions remove exactly those that were added, so they serve both
 * after such a failure and when the module is unloaded.
 */
int rc6_register_cipher(void);
int rc6_register_skciphers(void);
int rc6_register_aeads(void);
void rc6_unregister_cipher(void);
void rc6_unregister_skciphers(void);
void rc6_unregister_aeads(void);

/*
 * Flush bytes that were written without the crypto API's walk, as that would have.
 * They are RC6_VECTOR_UNIT_MAX_BYTES at most, and so lie in one page or two.
 */
static __always_inline void rc6_flush_written(const u8 *dst, unsigned int len)
{
	if (!ARCH_IMPLEMENTS_FLUSH_DCACHE_PAGE)
		return;
	flush_dcache_page(virt_to_page(dst));
	if (offset_in_page(dst) + len > PAGE_SIZE)
		flush_dcache_page(virt_to_page(dst + len - 1));
}

#endif /* _RC6_MODULE_H */
