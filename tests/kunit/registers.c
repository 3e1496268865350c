// SPDX-License-Identifier: GPL-2.0

#include <linux/sched.h>

#include "registers.h"

#define FOR_EACH(numbers, instruction)	".irp reg, " numbers "\n" instruction "\n.endr\n"
#define FIRST_8		"0,1,2,3,4,5,6,7"
#define FIRST_16	FIRST_8 ",8,9,10,11,12,13,14,15"
#define ALL_32		FIRST_16 ",16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31"

static const u8 canary[VECTOR_SIZE] __maybe_unused = { [0 ... VECTOR_SIZE - 1] = 0xc5 };

#if defined(CONFIG_CRYPTO_RC6_X86)

bool rc6_cpu_runs(enum rc6_backend backend)
{
	if (backend == RC6_AVX512 || backend == RC6_AVX512VL)
		return __is_defined(RC6_AS_AVX512) && boot_cpu_has(X86_FEATURE_AVX2) &&
		       boot_cpu_has(X86_FEATURE_AVX512BW) && boot_cpu_has(X86_FEATURE_AVX512VL) &&
		       boot_cpu_has(X86_FEATURE_BMI2);
	if (backend == RC6_CLMUL)
		return boot_cpu_has(X86_FEATURE_PCLMULQDQ) && boot_cpu_has(X86_FEATURE_XMM4_1);
	return backend == RC6_GENERIC || (backend == RC6_AVX2 && boot_cpu_has(X86_FEATURE_AVX2));
}

unsigned int rc6_vectors_of(enum rc6_backend backend)
{
	if (backend == RC6_CLMUL)
		return 9;
	return backend == RC6_AVX2 ? 16 : 32;
}

bool rc6_vectors_exist(void) { return true; }
void rc6_vectors_take(void) { kernel_fpu_begin(); }
void rc6_vectors_give_back(void) { kernel_fpu_end(); }
bool rc6_vectors_are_held(void) { return !irq_fpu_usable(); }
bool rc6_vectors_are_refused(void) { return !irq_fpu_usable(); }

static void move_zmm(struct rc6_vectors *save_to)
{
#ifdef RC6_AS_AVX512
	if (save_to)
		asm volatile(FOR_EACH(ALL_32, "vmovdqu32 %%zmm\\reg, 64*\\reg(%0)")
			     FOR_EACH(FIRST_8, "kmovq %%k\\reg, 8*\\reg(%1)")
			     : : "r" (save_to->vector), "r" (save_to->mask) : "memory");
	else
		asm volatile(FOR_EACH(ALL_32, "vmovdqu32 (%0), %%zmm\\reg")
			     FOR_EACH(FIRST_8, "kmovq (%0), %%k\\reg")
			     : : "r" (canary) : "memory");
#endif
}

static void move_ymm(struct rc6_vectors *save_to)
{
	if (save_to)
		asm volatile(FOR_EACH(FIRST_16, "vmovdqu %%ymm\\reg, 64*\\reg(%0)")
			     : : "r" (save_to->vector) : "memory");
	else
		asm volatile(FOR_EACH(FIRST_16, "vmovdqu (%0), %%ymm\\reg")
			     : : "r" (canary) : "memory");
}

static void move_xmm(struct rc6_vectors *save_to)
{
	if (save_to)
		asm volatile(FOR_EACH(FIRST_16, "movdqu %%xmm\\reg, 64*\\reg(%0)")
			     : : "r" (save_to->vector) : "memory");
	else
		asm volatile(FOR_EACH(FIRST_16, "movdqu (%0), %%xmm\\reg")
			     : : "r" (canary) : "memory");
}

static void move_registers(struct rc6_vectors *save_to)
{
	if (rc6_cpu_runs(RC6_AVX512))
		move_zmm(save_to);
	else if (boot_cpu_has(X86_FEATURE_AVX))
		move_ymm(save_to);
	else
		move_xmm(save_to);
}

#elif defined(CONFIG_CRYPTO_RC6_NEON)

static struct rc6_neon_section section;

bool rc6_cpu_runs(enum rc6_backend backend)
{
	return backend == RC6_GENERIC || (backend == RC6_NEON && cpu_has_neon());
}

bool rc6_vectors_exist(void) { return cpu_has_neon(); }
unsigned int rc6_vectors_of(enum rc6_backend backend) { return 32; }
void rc6_vectors_take(void) { rc6_neon_begin(&section); }
void rc6_vectors_give_back(void) { rc6_neon_end(&section); }
bool rc6_vectors_are_refused(void) { return !may_use_simd(); }

/* A kernel with this flag lends the unit to a softirq even so, and restores it after. */
bool rc6_vectors_are_held(void)
{
#ifdef TIF_KERNEL_FPSTATE
	return test_thread_flag(TIF_KERNEL_FPSTATE);
#else
	return !may_use_simd();
#endif
}

static void move_registers(struct rc6_vectors *save_to)
{
	if (save_to)
		asm volatile(FOR_EACH(ALL_32, "str q\\reg, [%0, #64*\\reg]")
			     : : "r" (save_to->vector) : "memory");
	else
		asm volatile(FOR_EACH(ALL_32, "ldr q\\reg, [%0]") : : "r" (canary) : "memory");
}

#else

bool rc6_cpu_runs(enum rc6_backend backend) { return backend == RC6_GENERIC; }
bool rc6_vectors_exist(void) { return false; }
unsigned int rc6_vectors_of(enum rc6_backend backend) { return 0; }
void rc6_vectors_take(void) { }
void rc6_vectors_give_back(void) { }
bool rc6_vectors_are_held(void) { return false; }
bool rc6_vectors_are_refused(void) { return false; }
static void move_registers(struct rc6_vectors *save_to) { }

#endif

/* Kernel threads have no vector state of their own, so the registers outlast the section. */
static void move_vectors(struct rc6_vectors *save_to)
{
	bool held = rc6_vectors_are_held();

	if (!rc6_vectors_exist())
		return;
	if (!held)
		rc6_vectors_take();
	move_registers(save_to);
	if (!held)
		rc6_vectors_give_back();
}

void rc6_vectors_plant_canary(void)
{
	move_vectors(NULL);
}

void rc6_vectors_save(struct rc6_vectors *vectors)
{
	move_vectors(vectors);
}
