// SPDX-License-Identifier: GPL-2.0
/*
 * Every driver in every context that may call it. The rig fails a request that
 * uses the vector registers where it must not, or leaves them unused where it
 * should not. All the other suites run in a task that may sleep.
 */

#include <linux/kprobes.h>
#include <linux/kthread.h>
#include <linux/sched.h>

#include "rig.h"

#define THREADS			8
#define MESSAGES_PER_THREAD	20

static void check_context(struct rc6_rig *rig, enum rc6_context context)
{
	const char *obstacle = rc6_context_obstacle(context);
	struct rc6_message *m = rig->m;

	if (obstacle)
		kunit_skip(rig->test, "%s", obstacle);

	rig->call.context = context;
	for_each_driver(rig, OUR_DRIVERS) {
		rc6_rig_check_random(rig, 60);

		/* Long and linear, so the assembly runs here if it ever does. */
		rc6_rig_draw(rig, SZ_4K);
		rig->layout = LINEAR;
		rc6_rig_check(rig);
		if (rig->driver->backend != RC6_GENERIC)
			KUNIT_ASSERT_TRUE(rig->test, rig->call.watched);

		if (rig->aead) {
			m->cipher[m->aad_len] ^= 1;
			rc6_rig_expect(rig, DECRYPT, -EBADMSG);
		}
	}
}

static void simd_in_a_task(struct kunit *test)
{
	check_context(test->priv, IN_ATOMIC_TASK);
}

static void simd_in_a_softirq(struct kunit *test)
{
	check_context(test->priv, IN_SOFTIRQ);
}

/* Where arm64 lets the assembly run here, the interrupted registers must come back. */
static void fallback_in_a_nested_softirq(struct kunit *test)
{
	check_context(test->priv, IN_NESTED_SOFTIRQ);
}

static void fallback_with_simd_off(struct kunit *test)
{
	check_context(test->priv, WITH_SIMD_OFF);
}

struct section_counter {
	struct kprobe probe;
	struct task_struct *task;
	unsigned int count;
};

static int count_section(struct kprobe *probe, struct pt_regs *regs)
{
	struct section_counter *counter = container_of(probe, struct section_counter, probe);

	if (current == counter->task && !in_serving_softirq())
		counter->count++;
	return 0;
}

/* How many times a linear request of @len bytes takes the FPU. */
static unsigned int fpu_sections(struct rc6_rig *rig, unsigned int len)
{
	struct section_counter counter = {
		.probe = { .symbol_name = VECTOR_UNIT_BEGIN, .pre_handler = count_section },
		.task = current,
	};
	const char *problem;

	rc6_rig_draw(rig, len);
	rig->layout = LINEAR;
	rc6_rig_check(rig);

	if (register_kprobe(&counter.probe))
		kunit_skip(rig->test, "%s() cannot be probed in this kernel", VECTOR_UNIT_BEGIN);
	problem = rc6_rig_run(rig, DECRYPT, 0);
	unregister_kprobe(&counter.probe);
	rc6_rig_report(rig, problem);
	return counter.count;
}

/* Holding the FPU disables preemption, but taking it twice for one packet is slow. */
static void fpu_is_held_for_4_kib_at_most(struct kunit *test)
{
	struct rc6_rig *rig = test->priv;

	if (rc6_expected_gcm_backend() == RC6_GENERIC)
		kunit_skip(test, "this CPU gets only the portable drivers");

	for_each_driver(rig, OUR_DRIVERS) {
		if (rig->driver->backend == RC6_GENERIC)
			continue;
		KUNIT_EXPECT_EQ_MSG(test, fpu_sections(rig, 1424), 1, "%s", rig->driver->name);
		KUNIT_EXPECT_GE_MSG(test, fpu_sections(rig, SZ_16K), 4, "%s",
				    rig->driver->name);
	}
}

struct worker {
	struct rc6_rig *rig;
	const struct rc6_message *keyed;
	const char *problem;
	struct completion done;
};

static int work(void *data)
{
	struct worker *worker = data;
	struct rc6_rig *rig = worker->rig;
	int i;

	for (i = 0; i < MESSAGES_PER_THREAD && !worker->problem; i++) {
		rc6_rig_draw(rig, rc6_rig_random_len(rig));
		rig->m->key_len = worker->keyed->key_len;
		rig->m->tag_len = worker->keyed->tag_len;
		memcpy(rig->m->key, worker->keyed->key, MAX_KEY);
		rig->mode->model(rig->m);
		worker->problem = rc6_rig_run(rig, ENCRYPT, 0) ?: rc6_rig_run(rig, DECRYPT, 0);
		/* So that the threads take turns on one CPU too. */
		if (i % 8 == 0)
			schedule_timeout_uninterruptible(1);
	}
	kthread_complete_and_exit(&worker->done, 0);
}

static void run_workers(struct rc6_rig *rig, struct worker *workers)
{
	struct worker *worker;

	for (worker = workers; worker < workers + THREADS; worker++) {
		rc6_rig_fork(rig, &worker->rig);
		worker->keyed = rig->m;
		init_completion(&worker->done);
	}
	for (worker = workers; worker < workers + THREADS; worker++) {
		if (IS_ERR(kthread_run(work, worker, "rc6_kunit"))) {
			worker->problem = "its thread did not start";
			complete(&worker->done);
		}
	}
	for (worker = workers; worker < workers + THREADS; worker++)
		wait_for_completion(&worker->done);
	for (worker = workers; worker < workers + THREADS; worker++)
		rc6_rig_report(worker->rig, worker->problem);
}

static void many_threads_on_one_key(struct kunit *test)
{
	struct worker *workers = kunit_kcalloc(test, THREADS, sizeof(*workers), GFP_KERNEL);
	struct rc6_rig *rig = test->priv;

	KUNIT_ASSERT_NOT_NULL(test, workers);
	for_each_driver(rig, OUR_DRIVERS) {
		struct crypto_tfm *tfm = rc6_rig_tfm(rig);
		unsigned int size = tfm->__crt_alg->cra_ctxsize;

		rc6_rig_draw(rig, BLOCK);
		rc6_rig_set_key(rig);
		memcpy(rig->seen, crypto_tfm_ctx(tfm), size);
		run_workers(rig, workers);
		/* A race shows only by luck; the write that allows one shows always. */
		KUNIT_EXPECT_FALSE_MSG(test, memcmp(rig->seen, crypto_tfm_ctx(tfm), size),
				       "%s writes to its key's context", rig->driver->name);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(simd_in_a_task),
	KUNIT_CASE(simd_in_a_softirq),
	KUNIT_CASE(fallback_in_a_nested_softirq),
	KUNIT_CASE(fallback_with_simd_off),
	KUNIT_CASE(fpu_is_held_for_4_kib_at_most),
	KUNIT_CASE(many_threads_on_one_key),
	{}
};

RC6_SUITE(rc6_context, cases);
