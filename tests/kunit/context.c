// SPDX-License-Identifier: GPL-2.0

#include <linux/bottom_half.h>
#include <linux/preempt.h>

#include "../../compat.h"
#include "context.h"

const char *rc6_context_obstacle(enum rc6_context context)
{
	bool has_sections, exclusive, blocks_softirqs;

	if (context != IN_TASK && IS_ENABLED(CONFIG_PREEMPT_RT))
		return "softirqs can be preempted in this kernel";

	rc6_vectors_take();
	has_sections = rc6_vectors_are_held();
	exclusive = rc6_vectors_are_refused();
	blocks_softirqs = softirq_count();
	rc6_vectors_give_back();

	if (context == IN_NESTED_SOFTIRQ && !has_sections)
		return "this kernel has no FPU sections";
	if (context == IN_NESTED_SOFTIRQ && blocks_softirqs)
		return "this kernel runs no softirq inside an FPU section";
	if (context == WITH_SIMD_OFF && !exclusive && !RC6_HAVE_SIMD_SWITCH)
		return "this kernel cannot turn SIMD off";
	return NULL;
}

static void call_and_check_fpu(struct rc6_call *call)
{
	bool was_held = rc6_vectors_are_held();

	call->fn(call);
	if (rc6_vectors_are_held() && !was_held) {
		call->error = "it kept the FPU";
		rc6_vectors_give_back();
	}
}

/* Returns whether a register has changed, and notes one that is not zero if so. */
static bool inspect(struct rc6_call *call, const void *now, const void *before, size_t size)
{
	bool changed = memcmp(now, before, size);

	if (changed && memchr_inv(now, 0, size))
		call->vectors_clean = false;
	return changed;
}

static void call_with_canary(struct rc6_call *call)
{
	const struct rc6_vectors *before = &call->vectors_before, *after = &call->vectors;
	int i;

	rc6_vectors_plant_canary();
	rc6_vectors_save(&call->vectors_before);
	call_and_check_fpu(call);
	rc6_vectors_save(&call->vectors);

	call->watched = rc6_vectors_exist();
	call->vectors_changed = 0;
	call->vectors_clean = true;
	for (i = 0; i < VECTOR_COUNT; i++)
		call->vectors_changed += inspect(call, after->vector[i], before->vector[i],
						 call->vector_size);
	for (i = 0; i < MASK_COUNT; i++)
		inspect(call, &after->mask[i], &before->mask[i], sizeof(after->mask[i]));
}

static void run_tasklet(struct tasklet_struct *tasklet)
{
	struct rc6_call *call = container_of(tasklet, struct rc6_call, tasklet);

	if (in_serving_softirq() && rc6_vectors_are_held() == (call->context == IN_NESTED_SOFTIRQ))
		call_with_canary(call);
	else
		call->error = "the test missed its context";
}

static void call_in_softirq(struct rc6_call *call, bool nested)
{
	tasklet_setup(&call->tasklet, run_tasklet);
	if (nested)
		rc6_vectors_take();
	local_bh_disable();
	tasklet_schedule(&call->tasklet);
	/* The softirq runs here, as it would on return from an interrupt. */
	local_bh_enable();
	if (nested)
		rc6_vectors_give_back();
	tasklet_kill(&call->tasklet);
}

/* By the switch that the kernel's own tests use, or else by taking the FPU first. */
static void set_simd_off(bool off)
{
#if RC6_HAVE_SIMD_SWITCH
	__this_cpu_write(crypto_simd_disabled_for_test, off);
#else
	if (off)
		rc6_vectors_take();
	else
		rc6_vectors_give_back();
#endif
}

static void call_atomically(struct rc6_call *call, bool simd_off)
{
	local_bh_disable();
	if (simd_off)
		set_simd_off(true);
	call_with_canary(call);
	if (simd_off)
		set_simd_off(false);
	local_bh_enable();
}

void rc6_context_call(struct rc6_call *call)
{
	call->error = NULL;
	call->watched = false;

	switch (call->context) {
	case IN_TASK:
		call_and_check_fpu(call);
		break;
	case IN_ATOMIC_TASK:
	case WITH_SIMD_OFF:
		call_atomically(call, call->context == WITH_SIMD_OFF);
		break;
	case IN_SOFTIRQ:
	case IN_NESTED_SOFTIRQ:
		call_in_softirq(call, call->context == IN_NESTED_SOFTIRQ);
		break;
	}
}
