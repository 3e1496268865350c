// SPDX-License-Identifier: GPL-2.0
/*
 * Times RC6 through the crypto API, beside the kernel's templates. The method is that of
 * ../user/main.c. Loading the module runs it; the rows of CSV are then in debugfs, as "rc6_bench".
 */

/* KBUILD_MODNAME would have the folder in it, as the top Kbuild builds this module. */
#define NAME "rc6_bench"
#define pr_fmt(fmt) NAME ": " fmt

#include <crypto/aead.h>
#include <crypto/skcipher.h>
#include <linux/debugfs.h>
#include <linux/ktime.h>
#include <linux/math64.h>
#include <linux/module.h>
#include <linux/random.h>
#include <linux/scatterlist.h>
#include <linux/seq_file.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "../../../modes/rc6_backends.h"
#include "../contestant.h"
#include "../timer.h"

#define ROUNDS		300
#define MAX_BYTES	65536
#define BUFFER_SIZE	(BENCH_AAD_SIZE + MAX_BYTES + BENCH_TAG_SIZE)

static const unsigned int sizes[] = {
	16, 64, 128, 144, 256, 512, BENCH_TUNNEL_BYTES, 1424, 4096, MAX_BYTES,
};

/* These give the answers that our drivers must match. */
static const char * const templates[] = {
	[MODE_ECB] = "ecb(rc6-generic)",
	[MODE_CBC] = "cbc(rc6-generic)",
	[MODE_CTR] = "ctr(rc6-generic)",
	[MODE_XTS] = "xts(ecb(rc6-generic))",
	[MODE_GCM] = "gcm_base(ctr(rc6-generic)," RC6_PORTABLE_GHASH ")",
};

static struct contest {
	char driver[CRYPTO_MAX_ALG_NAME];
	const char *name;
	enum mode mode;
	struct skcipher_request *skcipher;
	struct aead_request *aead;
	u64 ticks[ARRAY_SIZE(sizes)][2][ROUNDS];	/* by size and direction */
} contests[ARRAY_SIZE(templates) * (1 + RC6_BACKEND_COUNT)], *contests_end = contests;

static u64 calibration = U64_MAX;
static struct dentry *results_file;

static u8 key[2 * BENCH_KEY_SIZE], first_iv[RC6_BLOCK_SIZE];
static u8 *plaintext, *ciphertext, *output;

static bool takes_size(const struct contest *contest, unsigned int len)
{
	return len != BENCH_TUNNEL_BYTES || contest->aead;
}

static int run(struct contest *contest, u8 *dst, u8 *src, unsigned int len, bool decrypt,
	       unsigned int repeats, u64 *ticks)
{
	struct skcipher_request *skcipher = contest->skcipher;
	struct aead_request *aead = contest->aead;
	struct scatterlist from, to;
	u8 iv[RC6_BLOCK_SIZE];
	int err = 0;

	sg_init_one(&from, src, BUFFER_SIZE);
	sg_init_one(&to, dst, BUFFER_SIZE);

	*ticks = read_ticks();
	while (repeats-- && !err) {
		memcpy(iv, first_iv, sizeof(iv));
		if (aead) {
			aead_request_set_crypt(aead, &from, &to, len + decrypt * BENCH_TAG_SIZE, iv);
			err = decrypt ? crypto_aead_decrypt(aead) : crypto_aead_encrypt(aead);
		} else {
			skcipher_request_set_crypt(skcipher, &from, &to, len, iv);
			err = decrypt ? crypto_skcipher_decrypt(skcipher) :
					crypto_skcipher_encrypt(skcipher);
		}
	}
	*ticks = read_ticks() - *ticks;
	return err;
}

static int sample(struct contest *contest, unsigned int len, bool decrypt, u64 *ticks)
{
	unsigned int start = contest->aead ? BENCH_AAD_SIZE : 0;
	unsigned int checked = len + (contest->aead && !decrypt ? BENCH_TAG_SIZE : 0);
	u8 *input = decrypt ? ciphertext : plaintext;
	u8 *expected = decrypt ? plaintext : ciphertext;
	int err;

	err = run(contest, output, input, len, decrypt, 1, ticks);
	memset(output + start, 0, checked);
	err = err ?: run(contest, output, input, len, decrypt, sample_repeats(len), ticks);
	if (err || memcmp(output + start, expected + start, checked)) {
		pr_err("%s gave a wrong result for %u bytes\n", contest->driver, len);
		return err ?: -EILSEQ;
	}
	return 0;
}

static int compare_ticks(const void *a, const void *b)
{
	const u64 *x = a, *y = b;

	return (*x > *y) - (*x < *y);
}

/* One sample of every contestant, at one size and in both directions. */
static int time_size(unsigned int size, unsigned int round)
{
	u64 ticks = calibration_ticks();
	unsigned int len = sizes[size];
	struct contest *contest;
	int err = 0;

	calibration = min(calibration, ticks);
	for (contest = contests; contest < contests_end && !err; contest++) {
		if (!takes_size(contest, len))
			continue;
		if (!strcmp(contest->driver, templates[contest->mode])) {
			memcpy(ciphertext, plaintext, BENCH_AAD_SIZE);
			err = run(contest, ciphertext, plaintext, len, false, 1, &ticks);
		}
		err = err ?: sample(contest, len, false, &contest->ticks[size][0][round]) ?:
		      sample(contest, len, true, &contest->ticks[size][1][round]);
		cond_resched();
	}
	return err;
}

static int prepare_aead(struct contest *contest)
{
	struct crypto_aead *tfm = crypto_alloc_aead(contest->driver, 0, CRYPTO_ALG_ASYNC);

	if (IS_ERR(tfm))
		return PTR_ERR(tfm);
	contest->aead = aead_request_alloc(tfm, GFP_KERNEL | __GFP_NOFAIL);
	aead_request_set_callback(contest->aead, 0, NULL, NULL);
	aead_request_set_ad(contest->aead, BENCH_AAD_SIZE);
	return crypto_aead_setkey(tfm, key, BENCH_KEY_SIZE);
}

static int prepare_skcipher(struct contest *contest)
{
	struct crypto_skcipher *tfm = crypto_alloc_skcipher(contest->driver, 0, CRYPTO_ALG_ASYNC);

	if (IS_ERR(tfm))
		return PTR_ERR(tfm);
	contest->skcipher = skcipher_request_alloc(tfm, GFP_KERNEL | __GFP_NOFAIL);
	skcipher_request_set_callback(contest->skcipher, 0, NULL, NULL);
	return crypto_skcipher_setkey(tfm, key, BENCH_KEY_SIZE * (contest->mode == MODE_XTS ? 2 : 1));
}

/* Enter that back end's driver, or without one the template. */
static int enter(enum mode mode, const struct rc6_backend_info *backend)
{
	struct contest *contest = contests_end++;
	int err;

	contest->mode = mode;
	if (backend)
		sprintf(contest->driver, "%s-rc6-%s", mode_name(mode), backend->suffix);
	else
		strscpy(contest->driver, templates[mode], sizeof(contest->driver));
	contest->name = backend ? strstr(contest->driver, "rc6") : "template-rc6";
	err = has_tag(mode) ? prepare_aead(contest) : prepare_skcipher(contest);
	if (err)
		pr_err("cannot set up %s: %pe\n", contest->driver, ERR_PTR(err));
	return err;
}

static int prepare(void)
{
	enum rc6_backend backend;
	enum mode mode;
	int err = 0;

	plaintext = kmalloc(BUFFER_SIZE, GFP_KERNEL);
	ciphertext = kmalloc(BUFFER_SIZE, GFP_KERNEL);
	output = kmalloc(BUFFER_SIZE, GFP_KERNEL);
	if (!plaintext || !ciphertext || !output)
		return -ENOMEM;

	get_random_bytes(plaintext, BUFFER_SIZE);
	get_random_bytes(key, sizeof(key));
	get_random_bytes(first_iv, sizeof(first_iv));

	for (mode = MODE_ECB; mode <= MODE_GCM && !err; mode++) {
		err = enter(mode, NULL);
		rc6_for_each_usable_backend(backend)
			if (mode == MODE_GCM || !rc6_backend_info(backend)->gcm_only)
				err = err ?: enter(mode, rc6_backend_info(backend));
	}
	return err;
}

static void release(void)
{
	struct contest *contest;

	for (contest = contests; contest < contests_end; contest++) {
		if (contest->aead)
			crypto_free_aead(crypto_aead_reqtfm(contest->aead));
		if (contest->skcipher)
			crypto_free_skcipher(crypto_skcipher_reqtfm(contest->skcipher));
		aead_request_free(contest->aead);
		skcipher_request_free(contest->skcipher);
	}
	kfree(plaintext);
	kfree(ciphertext);
	kfree(output);
}

static void show_row(struct seq_file *file, struct contest *contest, unsigned int size, bool decrypt)
{
	u64 *ticks = contest->ticks[size][decrypt];
	unsigned int len = sizes[size], rank;

	sort(ticks, ROUNDS, sizeof(*ticks), compare_ticks, NULL);
	seq_printf(file, "kernel-%s,%s,%s,%u", contest->name, mode_name(contest->mode),
		   decrypt ? "decrypt" : "encrypt", len);
	/* These are the best sample and the median, in cycles per byte. */
	for (rank = 0; rank < ROUNDS; rank += ROUNDS / 2) {
		u32 scaled = div64_u64(ticks[rank] * CALIBRATION_CYCLES * 10000,
				       calibration * len * sample_repeats(len));

		seq_printf(file, ",%u.%04u", scaled / 10000, scaled % 10000);
	}
	seq_putc(file, '\n');
}

static int results_show(struct seq_file *file, void *unused)
{
	unsigned int decrypt, size;
	struct contest *contest;

	for (contest = contests; contest < contests_end; contest++)
		for (decrypt = 0; decrypt < 2; decrypt++)
			for (size = 0; size < ARRAY_SIZE(sizes); size++)
				if (takes_size(contest, sizes[size]))
					show_row(file, contest, size, decrypt);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(results);

static int __init rc6_bench_init(void)
{
	unsigned int round, size;
	int err = prepare();

	for (round = 0; round < ROUNDS; round++)
		for (size = 0; size < ARRAY_SIZE(sizes) && !err; size++)
			err = time_size(size, round);
	release();
	if (err)
		return err;
	results_file = debugfs_create_file(NAME, 0444, NULL, NULL, &results_fops);
	return PTR_ERR_OR_ZERO(results_file);
}

static void __exit rc6_bench_exit(void)
{
	debugfs_remove(results_file);
}

module_init(rc6_bench_init);
module_exit(rc6_bench_exit);

MODULE_DESCRIPTION("Benchmark of RC6 through the crypto API");
MODULE_LICENSE("GPL");
