/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of rc6.ko that face the crypto API share. */
#ifndef _RC6_MODULE_H
#define _RC6_MODULE_H

#include "../modes/rc6_backends.h"

/*
 * The kernel can build each of our modes from a template, and such an instance
 * must never outrank our own driver. An instance inherits the priority of what
 * it wraps, so XTS ranks a little above the ECB that its template would use,
 * and RFC 4106 a little above GCM. The GCM template takes the mean of CTR's
 * priority and GHASH's, which is 400 at most.
 */
#define RC6_PRIORITY_CIPHER		100
#define RC6_PRIORITY_XTS_OVER_ECB	10
#define RC6_PRIORITY_GCM_OVER_CTR	100
#define RC6_PRIORITY_RFC4106_OVER_CTR	110

int rc6_run_selftests(void);

/*
 * The register functions add the drivers that this CPU can run. If one driver
 * fails, they return its error and leave the earlier ones registered. The
 * unregister functions remove exactly those that were added, so they serve both
 * after such a failure and when the module is unloaded.
 */
int rc6_register_cipher(void);
int rc6_register_skciphers(void);
void rc6_unregister_cipher(void);
void rc6_unregister_skciphers(void);

#ifdef CONFIG_CRYPTO_RC6_GCM
int rc6_register_aeads(void);
void rc6_unregister_aeads(void);
#else
static inline int rc6_register_aeads(void) { return 0; }
static inline void rc6_unregister_aeads(void) { }
#endif

#endif /* _RC6_MODULE_H */
