/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _RC6_PLUGIN_H
#define _RC6_PLUGIN_H

#include <daemon.h>

/*
 * IKEv2 transform IDs, from the private range. They go on the wire and are
 * repeated in patches/strongswan-rc6.patch, so they can never change.
 */
#define RC6_ID_CBC	60601
#define RC6_ID_CTR	60602
#define RC6_ID_GCM16	60603

/* charon adds a salt only for IDs that it knows, so our key lengths include it. */
#define RC6_SALT_BITS	32

/* RC6-CBC for the IKE SA. Returns NULL unless @key_size is 16, 24 or 32 bytes. */
crypter_t *rc6_crypter_create(encryption_algorithm_t algorithm, size_t key_size);

/* These two wrap the same method of charon, so remove them in reverse order. */
void rc6_stock_gcm_install(void);
void rc6_stock_gcm_remove(void);
void rc6_guard_install(void);
void rc6_guard_remove(void);

/* Whether this process is the release of strongSwan that we were built for. */
bool rc6_release_matches(void);

#endif /* _RC6_PLUGIN_H */
