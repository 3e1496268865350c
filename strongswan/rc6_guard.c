// SPDX-License-Identifier: GPL-2.0
/*
 * Keep an RC6 tunnel from being weaker than it looks.
 *
 * No NIC implements RC6, and not every driver checks the cipher of an SA that it
 * is asked to offload, so RC6 never gets as far as a driver. And charon does not
 * ask for an integrity algorithm in ESP, so we do for CBC and CTR. Nor does
 * an unpatched charon know that RC6-GCM is an AEAD, so it accepts a proposal such as
 * rc6_256gcm16-aes256ctr, in which the peer may choose a cipher that has no integrity.
 */

#include "rc6_plugin.h"

static typeof(charon->kernel->add_sa) next_add_sa;
static typeof(charon->traps->install) next_install_trap;

/* The cipher of the child that this thread is about to install, if that must fail. */
static __thread uint16_t refused_cipher;

static bool is_rc6(uint16_t id)
{
	return id >= RC6_ID_CBC && id <= RC6_ID_GCM16;
}

static bool has_cipher(proposal_t *proposal, uint16_t wanted)
{
	enumerator_t *ciphers = proposal->create_enumerator(proposal, ENCRYPTION_ALGORITHM);
	bool found = false;
	uint16_t id;

	while (!found && ciphers->enumerate(ciphers, &id, NULL))
		found = id == wanted;
	ciphers->destroy(ciphers);
	return found;
}

static bool has_integrity(proposal_t *proposal)
{
	return proposal->get_algorithm(proposal, INTEGRITY_ALGORITHM, NULL, NULL);
}

static bool has_rc6(proposal_t *proposal)
{
	return has_cipher(proposal, RC6_ID_CBC) || has_cipher(proposal, RC6_ID_CTR) ||
	       has_cipher(proposal, RC6_ID_GCM16);
}

static bool has_gcm_with_integrity(proposal_t *proposal)
{
	return has_cipher(proposal, RC6_ID_GCM16) && has_integrity(proposal);
}

static bool has_gcm_among_others(proposal_t *proposal)
{
	enumerator_t *ciphers = proposal->create_enumerator(proposal, ENCRYPTION_ALGORITHM);
	bool has_other = false;
	uint16_t id;

	while (ciphers->enumerate(ciphers, &id, NULL))
		has_other |= id != RC6_ID_GCM16;
	ciphers->destroy(ciphers);
	return has_other && has_cipher(proposal, RC6_ID_GCM16);
}

static bool any_proposal(child_cfg_t *child, bool (*matches)(proposal_t *proposal))
{
#ifdef GET_PROPOSALS_CAN_LOG
	linked_list_t *proposals = child->get_proposals(child, false, false);
#else
	linked_list_t *proposals = child->get_proposals(child, false);
#endif
	proposal_t *proposal;
	bool found = false;

	while (proposals->remove_first(proposals, (void **)&proposal) == SUCCESS) {
		found |= matches(proposal);
		proposal->destroy(proposal);
	}
	proposals->destroy(proposals);
	return found;
}

static hw_offload_t never_offload(child_cfg_t *child)
{
	return HW_OFFLOAD_NO;
}

/*
 * "auto" offloads policies too, and the kernel uses no software SA for such a
 * policy. So change the whole child, before its first policy or SA is installed.
 */
static void treat_auto_offload_as_no(child_cfg_t *child)
{
	if (child->get_hw_offload(child) != HW_OFFLOAD_AUTO || !any_proposal(child, has_rc6))
		return;
	DBG1(DBG_CFG, "child '%s' proposes RC6, so hw_offload = auto is treated as no",
	     child->get_name(child));
	child->get_hw_offload = never_offload;
}

static bool install_trap(trap_manager_t *traps, peer_cfg_t *peer, child_cfg_t *child)
{
	treat_auto_offload_as_no(child);
	return next_install_trap(traps, peer, child);
}

/* Only the SA is refused. Its trap stays, and goes on holding the packets back. */
static bool refuse_without_integrity(kernel_ipsec_add_sa_t *sa)
{
	bool is_ctr = sa->enc_alg == RC6_ID_CTR;
	int bits = sa->enc_key.len * 8 - (is_ctr ? RC6_SALT_BITS : 0);

	if ((!is_ctr && sa->enc_alg != RC6_ID_CBC) || sa->int_alg != AUTH_UNDEFINED)
		return false;
	DBG0(DBG_KNL, "refusing RC6 with no integrity algorithm; at both ends write rc6_%d%s-sha256 or rc6_%dgcm16",
	     bits, is_ctr ? "ctr" : "", bits);
	return true;
}

static status_t add_sa(kernel_interface_t *kernel, kernel_ipsec_sa_id_t *id,
		       kernel_ipsec_add_sa_t *sa)
{
	if (is_rc6(sa->enc_alg) && sa->hw_offload != HW_OFFLOAD_NO) {
		DBG1(DBG_KNL, "refusing to offload RC6, which no NIC implements; set hw_offload = no");
		return FAILED;
	}
	if (refuse_without_integrity(sa))
		return FAILED;
	if (refused_cipher && sa->enc_alg == refused_cipher && sa->int_alg == AUTH_UNDEFINED)
		return FAILED;
	return next_add_sa(kernel, id, sa);
}

/* A patched charon drops the integrity algorithm as it reads such a proposal. */
static void explain_gcm_with_integrity(child_cfg_t *child)
{
	if (any_proposal(child, has_gcm_with_integrity))
		DBG1(DBG_CFG, "child '%s' cannot use RC6-GCM with an integrity algorithm; write rc6_256gcm16, not rc6_256gcm16-sha256",
		     child->get_name(child));
}

/* A listener cannot stop the installation, so this leaves word for add_sa(). */
static void refuse_if_gcm_was_passed_over(child_cfg_t *child, proposal_t *chosen)
{
	uint16_t id;

	if (has_integrity(chosen) ||
	    !chosen->get_algorithm(chosen, ENCRYPTION_ALGORITHM, &id, NULL) ||
	    id == RC6_ID_GCM16 || encryption_algorithm_is_aead(id) ||
	    !any_proposal(child, has_gcm_among_others))
		return;
	refused_cipher = id;
	DBG0(DBG_CFG, "refusing child '%s', which would have %N with no integrity algorithm; give rc6_256gcm16 a proposal of its own",
	     child->get_name(child), encryption_algorithm_names, id);
}

static bool on_child_state(listener_t *listener, ike_sa_t *ike_sa, child_sa_t *sa,
			   child_sa_state_t state)
{
	child_cfg_t *child = sa->get_config(sa);
	proposal_t *chosen = sa->get_proposal(sa);

	refused_cipher = 0;
	if (state != CHILD_INSTALLING)
		return true;

	treat_auto_offload_as_no(child);
	explain_gcm_with_integrity(child);
	if (chosen)
		refuse_if_gcm_was_passed_over(child, chosen);
	return true;
}

/* The alert does not say which of the connection's children found no match. */
static bool on_alert(listener_t *listener, ike_sa_t *ike_sa, alert_t alert, va_list args)
{
	peer_cfg_t *peer = ike_sa ? ike_sa->get_peer_cfg(ike_sa) : NULL;
	enumerator_t *children;
	child_cfg_t *child;

	if (alert != ALERT_PROPOSAL_MISMATCH_CHILD || !peer)
		return true;

	children = peer->create_child_cfg_enumerator(peer);
	while (children->enumerate(children, &child))
		explain_gcm_with_integrity(child);
	children->destroy(children);
	return true;
}

static listener_t listener = {
	.alert			= on_alert,
	.child_state_change	= on_child_state,
};

void rc6_guard_install(void)
{
	next_add_sa = charon->kernel->add_sa;
	next_install_trap = charon->traps->install;
	charon->kernel->add_sa = add_sa;
	charon->traps->install = install_trap;
	charon->bus->add_listener(charon->bus, &listener);
}

void rc6_guard_remove(void)
{
	charon->bus->remove_listener(charon->bus, &listener);
	charon->traps->install = next_install_trap;
	charon->kernel->add_sa = next_add_sa;
}
