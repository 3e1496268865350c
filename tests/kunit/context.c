// SPDX-License-Identifier: GPL-2.0

#include <linux/bottom_half.h>
#include <linux/preempt.h>

#include "../../compat.h"
#include "context.h"

static const u8 canary[VECTOR_SIZE] = { [0 ... VECTOR_SIZE - 1] = 0xc5 };

#ifdef CONFIG_X86_64

#define FOR_EACH(numbers, instruction)	".irp reg, " numbers "\n" instruction "\n.endr\n"
#define MASKS		"0,1,2,3,4,5,6,7"
#define YMM		MASKS ",8,9,10,11,12,13,14,15"
#define ZMM		YMM ",16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"

#define fpu_is_held()	(!irq_fpu_usable())

static bool cpu_has_avx(void)
{
	return boot_cpu_has(X86_FEATURE_AVX);
}

unsigned int rc6_vectors_of(enum rc6_backend backend)
{
	return backend == RC6_AVX512 ? 32 : 16;
}

static void move_zmm(struct rc6_vectors *save_to)
{
#ifdef RC6_AS_AVX512
	if (save_to)
		asm volatile(FOR_EACH(ZMM, "vmovdqu32 %%zmm\\reg, 64*\\reg(%0)")
			     FOR_EACH(MASKS, "kmovq %%k\\reg, 8*\\reg(%1)")
			     : : "r" (save_to->vector), "r" (save_to->mask) : "memory");
	else
		asm volatile(FOR_EACH(ZMM, "vmovdqu32 (%0), %%zmm\\reg")
			     FOR_EACH(MASKS, "kmovq (%0), %%k\\reg")
			     : : "r" (canary) : "memory");
#endif
}

static void move_ymm(struct rc6_vectors *save_to)
{
	if (save_to)
		asm volatile(FOR_EACH(YMM, "vmovdqu %%ymm\\reg, 64*\\reg(%0)")
			     : : "r" (save_to->vector) : "memory");
	else
		asm volatile(FOR_EACH(YMM, "vmovdqu (%0), %%ymm\\reg")
			     : : "r" (canary) : "memory");
}

/* Kernel threads have no FPU state, so the registers outlast the FPU section. */
static void move_vectors(struct rc6_vectors *save_to)
{
	bool held = fpu_is_held();

	if (!cpu_has_avx())
		return;
	if (!held)
		kernel_fpu_begin();
	if (rc6_backend_usable(RC6_AVX512))
		move_zmm(save_to);
	else
		move_ymm(save_to);
	if (!held)
		kernel_fpu_end();
}

#else

#define fpu_is_held()		false
#define kernel_fpu_begin()	do { } while (0)
#define kernel_fpu_end()	do { } while (0)

static bool cpu_has_avx(void) { return false; }
unsigned int rc6_vectors_of(enum rc6_backend backend) { return 0; }
static void move_vectors(struct rc6_vectors *save_to) { }

#endif

void rc6_vectors_plant_canary(void)
{
	move_vectors(NULL);
}

void rc6_vectors_save(struct rc6_vectors *vectors)
{
	move_vectors(vectors);
}

const char *rc6_context_obstacle(enum rc6_context context)
{
	bool exclusive, blocks_softirqs;

	if (context != IN_TASK && IS_ENABLED(CONFIG_PREEMPT_RT))
		return "softirqs can be preempted in this kernel";

	kernel_fpu_begin();
	exclusive = fpu_is_held();
	blocks_softirqs = softirq_count();
	kernel_fpu_end();

	if (context == IN_NESTED_SOFTIRQ && !exclusive)
		return "this kernel has no FPU sections";
	if (context == IN_NESTED_SOFTIRQ && blocks_softirqs)
		return "this kernel runs no softirq inside an FPU section";
	if (context == WITH_SIMD_OFF && !exclusive && !RC6_HAVE_SIMD_SWITCH)
		return "this kernel cannot turn SIMD off";
	return NULL;
}

static void call_and_check_fpu(struct rc6_call *call)
{
	bool was_held = fpu_is_held();

	call->fn(call);
	if (fpu_is_held() && !was_held) {
		call->error = "it kept the FPU";
		kernel_fpu_end();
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

	call->watched = cpu_has_avx();
	call->vectors_changed = 0;
	call->vectors_clean = true;
	for (i = 0; i < VECTOR_COUNT; i++)
		call->vectors_changed += inspect(call, after->vector[i], before->vector[i],
						 VECTOR_SIZE);
	for (i = 0; i < MASK_COUNT; i++)
		inspect(call, &after->mask[i], &before->mask[i], sizeof(after->mask[i]));
}

static void run_tasklet(struct tasklet_struct *tasklet)
{
	struct rc6_call *call = container_of(tasklet, struct rc6_call, tasklet);

	if (in_serving_softirq() && fpu_is_held() == (call->context == IN_NESTED_SOFTIRQ))
		call_with_canary(call);
	else
		call->error = "the test missed its context";
}

static void call_in_softirq(struct rc6_call *call, bool nested)
{
	tasklet_setup(&call->tasklet, run_tasklet);
	if (nested)
		kernel_fpu_begin();
	local_bh_disable();
	tasklet_schedule(&call->tasklet);
	/* The softirq runs here, as it would on return from an interrupt. */
	local_bh_enable();
	if (nested)
		kernel_fpu_end();
	tasklet_kill(&call->tasklet);
}

/* By the switch that the kernel's own tests use, or else by taking the FPU first. */
void rc6_set_simd_off(bool off)
{
#if RC6_HAVE_SIMD_SWITCH
	__this_cpu_write(crypto_simd_disabled_for_test, off);
#else
	if (off)
		kernel_fpu_begin();
	else
		kernel_fpu_end();
#endif
}

static void call_atomically(struct rc6_call *call, bool simd_off)
{
	local_bh_disable();
	if (simd_off)
		rc6_set_simd_off(true);
	call_with_canary(call);
	if (simd_off)
		rc6_set_simd_off(false);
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
