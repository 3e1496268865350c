// SPDX-License-Identifier: GPL-2.0
/*
 * Install RC6-GCM SAs from a charon that lacks strongswan-rc6.patch.
 *
 * Such a charon negotiates the transform and derives its keys correctly, but
 * kernel-netlink sends an SA as an AEAD only if its ID is on a fixed list. So for
 * the length of one call, an RC6-GCM SA borrows an ID from that list. Neither the
 * peer nor swanctl sees that ID. This relies on two things:
 *
 * 1. kernel-netlink takes the stand-in for an AEAD with a 128-bit ICV. If it does
 *    not, the kernel refuses the SA, for it knows our name as nothing else.
 * 2. kernel-netlink has no kernel name for the stand-in, and asks charon->kernel
 *    for one, in the thread that adds the SA. If it does not, the SA has some
 *    other cipher, and add_sa() deletes it and fails.
 */

#include "rc6_plugin.h"

#define STAND_IN	ENCR_CAMELLIA_CCM_ICV16

static typeof(charon->kernel->add_sa) next_add_sa;
static typeof(charon->kernel->lookup_algorithm) next_lookup_algorithm;

/* Another thread may be adding a real Camellia-CCM SA, which must not become RC6. */
static __thread bool standing_in, name_was_asked;

static bool lookup_algorithm(kernel_interface_t *kernel, uint16_t id, transform_type_t type,
			     uint16_t *kernel_id, char **kernel_name)
{
	if (standing_in && type == ENCRYPTION_ALGORITHM && id == STAND_IN && kernel_name) {
		id = RC6_ID_GCM16;
		name_was_asked = true;
	}
	return next_lookup_algorithm(kernel, id, type, kernel_id, kernel_name);
}

static status_t add_sa(kernel_interface_t *kernel, kernel_ipsec_sa_id_t *id,
		       kernel_ipsec_add_sa_t *sa)
{
	status_t status;

	if (sa->enc_alg != RC6_ID_GCM16)
		return next_add_sa(kernel, id, sa);

	/* Leaving it out here would have swanctl list an HMAC that no packet has. */
	if (sa->int_alg != AUTH_UNDEFINED) {
		DBG1(DBG_KNL, "refusing an RC6-GCM SA that also has an integrity algorithm");
		return FAILED;
	}

	standing_in = true;
	name_was_asked = false;
	sa->enc_alg = STAND_IN;
	status = next_add_sa(kernel, id, sa);
	sa->enc_alg = RC6_ID_GCM16;
	standing_in = false;
	if (name_was_asked)
		return status;

	if (status == SUCCESS)
		kernel->del_sa(kernel, id, &(kernel_ipsec_del_sa_t){ .cpi = sa->cpi });
	DBG1(DBG_KNL, "this kernel interface cannot install RC6-GCM; use rc6_256ctr-sha256");
	return FAILED;
}

void rc6_stock_gcm_install(void)
{
	next_add_sa = charon->kernel->add_sa;
	next_lookup_algorithm = charon->kernel->lookup_algorithm;
	charon->kernel->add_sa = add_sa;
	charon->kernel->lookup_algorithm = lookup_algorithm;
}

void rc6_stock_gcm_remove(void)
{
	charon->kernel->add_sa = next_add_sa;
	charon->kernel->lookup_algorithm = next_lookup_algorithm;
}
