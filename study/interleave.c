// SPDX-License-Identifier: GPL-2.0
/* "The Case for RC6": table 1, and the cost of a CBC-MAC beside encryption. */

#include "study.h"

#define SAMPLE_BLOCKS	768
#define CCM_LEN		8192
#define CCM_NONCE_LEN	13
#define PAPER_MAC_COST	10

static struct rc6_ctx key;
static u8 tag[RC6_BLOCK_SIZE];

/* Encrypting the same blocks over and over keeps the CPU from starting on any others. */
static void run_batches(const struct task *task)
{
	for (unsigned int done = 0; done < SAMPLE_BLOCKS * RC6_BLOCK_SIZE; done += task->len)
		rc6_encrypt_ecb(&key, output, output, task->len, NULL, task->backend);
}

static void batch_table(void)
{
	static const struct {
		int blocks;
		double paper;
	} rows[] = {
		{ 1, 470 }, { 2, 418 }, { 3, NAN }, { 4, 309 }, { 8, 199 }, { 16, NAN },
		{ 24, NAN }, { 32, NAN }, { 256, NAN },
	};
	struct task tasks[2 * COUNT(rows)];

	for (int i = 0; i < COUNT(tasks); i++)
		tasks[i] = (struct task){
			.run = run_batches, .len = rows[i / 2].blocks * RC6_BLOCK_SIZE,
			.backend = i % 2 && rc6_backend_usable(RC6_AVX2) ? RC6_AVX2 : RC6_GENERIC,
		};
	time_tasks(tasks, COUNT(tasks));

	table("| Blocks at once | Portable | AVX2 | Paper (IA-64) |");
	for (int i = 0; i < COUNT(rows); i++) {
		printf("| %d |", rows[i].blocks);
		for (int simd = 0; simd <= 1; simd++) {
			const struct task *task = &tasks[2 * i + simd];

			if (simd && !rc6_arch_takes(task->backend, task->len)) {
				printf(" |");
				continue;
			}
			printf(" %.0f |", task->cycles / SAMPLE_BLOCKS);
			record(task->cycles / SAMPLE_BLOCKS, rows[i].paper,
			       "%s blocks=%d cycles/block", simd ? "avx2" : "portable",
			       rows[i].blocks);
		}
		printf(isnan(rows[i].paper) ? " |\n" : " %.0f |\n", rows[i].paper);
	}
}

/* The counter block for @count, or with @flags the first block of the MAC. */
static void ccm_block(u8 *block, u8 flags, unsigned int count)
{
	block[0] = flags | (14 - CCM_NONCE_LEN);
	memcpy(block + 1, input, CCM_NONCE_LEN);
	block[14] = count >> 8;
	block[15] = count;
}

static void start_mac(void)
{
	ccm_block(tag, (sizeof(tag) - 2) / 2 << 3, CCM_LEN);
	rc6_encrypt_block(&key, tag, tag);
}

static void mask_tag(void)
{
	u8 counter[RC6_BLOCK_SIZE];

	ccm_block(counter, 0, 0);
	rc6_crypt_ctr(&key, tag, tag, sizeof(tag), counter, RC6_GENERIC);
}

static void run_mac(const struct task *task)
{
	start_mac();
	rc6_encrypt_cbc(&key, output, input, CCM_LEN, tag, RC6_GENERIC);
}

static void run_ctr(const struct task *task)
{
	u8 counter[RC6_BLOCK_SIZE];

	ccm_block(counter, 0, 1);
	rc6_crypt_ctr(&key, output, input, CCM_LEN, counter, task->backend);
}

static void run_two_passes(const struct task *task)
{
	run_mac(task);
	run_ctr(task);
	mask_tag();
}

/* In words, as the cipher loads and stores them: a wider load would stall. */
static void xor_words(u8 *dst, const u8 *a, const u8 *b)
{
	for (int i = 0; i < RC6_BLOCK_SIZE; i += 4) {
		u32 word = get_unaligned_le32(a + i) ^ get_unaligned_le32(b + i);

		OPTIMIZER_HIDE_VAR(word);
		put_unaligned_le32(word, dst + i);
	}
}

/* The paper's idea: the keystream is computed in the MAC's idle cycles. */
static void run_one_pass(const struct task *task)
{
	u8 pair[2 * RC6_BLOCK_SIZE], *mac = pair, *stream = pair + RC6_BLOCK_SIZE;
	u8 counter[RC6_BLOCK_SIZE];

	start_mac();
	memcpy(mac, tag, sizeof(tag));
	ccm_block(counter, 0, 0);
	for (int at = 0; at < CCM_LEN; at += RC6_BLOCK_SIZE) {
		xor_words(mac, mac, input + at);
		memcpy(stream, counter, sizeof(counter));
		put_unaligned_be32(get_unaligned_be32(counter + 12) + at / RC6_BLOCK_SIZE + 1,
				   stream + 12);
		rc6_encrypt_blocks(&key, pair, pair, 2);
		xor_words(output + at, input + at, stream);
	}
	memcpy(tag, mac, sizeof(tag));
	mask_tag();
}

static void check_ccm(const struct task *task)
{
	u8 expected[CCM_LEN], expected_tag[sizeof(tag)];
	unsigned long tag_len = sizeof(tag);

	memset(output, 0, CCM_LEN);
	task->run(task);
	require(!ccm_memory(find_cipher("rc6"), input, 16, NULL, input, CCM_NONCE_LEN, NULL, 0,
			    input, CCM_LEN, expected, expected_tag, &tag_len, CCM_ENCRYPT) &&
		!memcmp(output, expected, CCM_LEN) && !memcmp(tag, expected_tag, sizeof(tag)),
		"CCM agrees with libtomcrypt");
}

static void ccm_table(void)
{
	const char * const names[] = {
		"CBC-MAC alone", "CTR alone", "CCM in one pass", "CCM in two passes",
	};
	struct task tasks[] = {
		{ .run = run_mac }, { .run = run_ctr, .backend = rc6_best_backend() },
		{ .run = run_one_pass }, { .run = run_two_passes, .backend = rc6_best_backend() },
	};

	check_ccm(&tasks[2]);
	check_ccm(&tasks[3]);
	time_tasks(tasks, COUNT(tasks));

	table("| 8 KiB | Cycles/byte | Over CBC-MAC alone | Over CTR alone |");
	for (int i = 0; i < COUNT(tasks); i++) {
		printf("| %s | %.2f |", names[i], tasks[i].cycles / CCM_LEN);
		record(tasks[i].cycles / CCM_LEN, NAN, "%s cycles/byte", names[i]);
		for (int alone = 0; alone < 2 && i >= 2; alone++) {
			double extra = 100 * (tasks[i].cycles / tasks[alone].cycles - 1);

			printf(" %+.0f%% (+%d%%) |", extra, PAPER_MAC_COST);
			record(extra, PAPER_MAC_COST, "%s percent over %s", names[i], names[alone]);
		}
		puts(i >= 2 ? "" : " | |");
	}
}

void study_interleave(void)
{
	rc6_expand_key(&key, input, 16);
	batch_table();
	ccm_table();
}
