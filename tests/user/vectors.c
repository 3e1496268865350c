// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: vectors FILE...
 * Check the shipped code, on every back end that this CPU can run, and the
 * study's model against files of vectors. ../lib/vector.h has their format.
 */

#include <sys/mman.h>

#include "ktap.h"
#include "study/model.h"
#include "modes.h"

/* Also a multiple of any page size. */
#define MAX_LEN		65536
#define GUARD_LEN	64
#define GUARD_BYTE	0xa5

/* What is under test: a back end, or one of these. */
enum { MODEL = RC6_BACKEND_COUNT, MODEL_REFUSAL, SUBJECTS };

static const char *subject_name(int subject)
{
	if (subject < RC6_BACKEND_COUNT)
		return rc6_backend_info(subject)->label;
	return subject == MODEL ? "model" : "model refuses the word size";
}

static const struct {
	const char *name;
	mode_runner *run;
	/* 0 for any */
	unsigned int iv_len;
} modes[] = {
	{ "ecb", run_ecb, 0 }, { "cbc", run_cbc, 16 }, { "ctr", run_ctr, 16 },
	{ "xts", run_xts, 16 }, { "gcm", run_gcm, 12 },
};

#define MODES	(sizeof(modes) / sizeof(*modes))

static struct tally {
	int run, failed;
} tallies[MODES][SUBJECTS];

static struct vector_file file;
/* Each is followed by a page that faults. */
static u8 *src_end, *dst_end;

static u8 *map_before_guard_page(void)
{
	u8 *area = mmap(NULL, 2 * MAX_LEN, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (area == MAP_FAILED || mprotect(area, MAX_LEN, PROT_READ | PROT_WRITE))
		err(1, "mmap");
	return area + MAX_LEN;
}

/* The selftest templates.sh gives CCM and CMAC to the kernel. No driver takes such a GCM IV. */
static bool is_shipped_mode(const struct vector *v)
{
	return !is_mode(v, "ccm") && !is_mode(v, "cmac") &&
	       (!is_mode(v, "gcm") || v->iv.len == RC6_GCM_IV_SIZE);
}

static size_t find_mode(const struct vector *v)
{
	size_t mode = 0;

	while (!is_mode(v, modes[mode].name))
		if (++mode == MODES)
			bad_vector(&file, "unknown mode");
	if (modes[mode].iv_len && v->iv.len != modes[mode].iv_len)
		bad_vector(&file, "the IV has the wrong length");
	return mode;
}

static bool is_guard(const u8 *from, const u8 *to)
{
	return from == to || (*from == GUARD_BYTE && !memcmp(from, from + 1, to - from - 1));
}

/* The output ends @slack bytes before its guard page. */
static bool check_trial(const struct vector *v, mode_runner *run, struct trial t, bool in_place,
			unsigned int slack)
{
	const u8 *input = t.decrypt ? v->cipher.data : v->plain.data;
	const u8 *expected = t.decrypt ? v->plain.data : v->cipher.data;
	unsigned int len = v->plain.len;

	t.dst = dst_end - slack - len;
	memset(t.dst - GUARD_LEN, GUARD_BYTE, GUARD_LEN + len + slack);
	t.src = memcpy(in_place ? t.dst : src_end - len, input, len);

	return run(v, &t) && !memcmp(t.dst, expected, len) &&
	       (in_place || !memcmp(t.src, input, len)) &&
	       is_guard(t.dst - GUARD_LEN, t.dst) && is_guard(t.dst + len, dst_end);
}

/* Both directions, in place and not, in one call and in two. */
static bool check_shipped(const struct vector *v, mode_runner *run, struct rc6_gcm_impl impl)
{
	unsigned int blocks = v->plain.len / RC6_BLOCK_SIZE, line = file.line_number;
	unsigned int split = blocks > 1 ? (1 + line % (blocks - 1)) * RC6_BLOCK_SIZE : 0;

	for (int i = 0; i < 8; i++) {
		struct trial t = { .decrypt = i & 1, .impl = impl, .split = i & 4 ? split : 0 };

		if (!check_trial(v, run, t, i & 2, i & 4 ? line % 32 : 0))
			return false;
	}
	return true;
}

static bool check_model(const struct vector *v, const struct model *model)
{
	unsigned int size = MODEL_BLOCK_SIZE(v->w);
	u8 encrypted[MODEL_BLOCK_SIZE(64)], decrypted[MODEL_BLOCK_SIZE(64)];

	if (v->plain.len % size)
		bad_vector(&file, "the text is not whole blocks");
	for (unsigned int at = 0; at < v->plain.len; at += size) {
		model_encrypt(model, encrypted, v->plain.data + at);
		model_decrypt(model, decrypted, v->cipher.data + at);
		if (memcmp(encrypted, v->cipher.data + at, size) ||
		    memcmp(decrypted, v->plain.data + at, size))
			return false;
	}
	return true;
}

static void count(size_t mode, int subject, bool ok)
{
	struct tally *tally = &tallies[mode][subject];

	tally->run++;
	if (!ok && tally->failed++ < 5)
		printf("# %s:%d: %s failed\n", file.name, file.line_number,
		       subject_name(subject));
}

/* Short ECB vectors reach every lane of the assembly only if they are repeated. */
static bool check_repeated(const struct vector *v, struct rc6_gcm_impl impl)
{
	static struct vector bulk;

	bulk.key = v->key;
	bulk.plain.len = 64 * RC6_BLOCK_SIZE;
	for (size_t i = 0; i < bulk.plain.len; i++) {
		bulk.plain.data[i] = v->plain.data[i % v->plain.len];
		bulk.cipher.data[i] = v->cipher.data[i % v->plain.len];
	}
	return check_shipped(&bulk, run_ecb, impl);
}

static bool check_backend(const struct vector *v, mode_runner *run, enum rc6_backend backend)
{
	struct rc6_gcm_impl impl = rc6_gcm_impl_for(backend);
	bool ok = check_shipped(v, run, impl);

	if (run == run_ecb && v->plain.len)
		ok &= check_repeated(v, impl);
	/* A lesser CPU would pair this back end with a lesser GHASH. */
	while (run == run_gcm && impl.ghash > RC6_GHASH_GENERIC + 1) {
		impl.ghash--;
		ok &= check_shipped(v, run, impl);
	}
	return ok;
}

static void check_backends(const struct vector *v, size_t mode)
{
	mode_runner *run = modes[mode].run;
	bool always_assembly = run == run_gcm || (run == run_ecb && v->plain.len);
	enum rc6_backend backend;
	bool portable_ok = true;

	rc6_for_each_usable_backend(backend) {
		bool ok;

		if (run != run_gcm && rc6_backend_info(backend)->gcm_only)
			continue;
		ok = check_backend(v, run, backend);
		/* A text that is too short for the assembly counts as portable. */
		if (backend != RC6_GENERIC &&
		    (always_assembly || rc6_arch_takes(backend, v->plain.len)))
			count(mode, backend, ok);
		else
			portable_ok &= ok;
	}
	count(mode, RC6_GENERIC, portable_ok);
}

static void check_vector(const struct vector *v, size_t mode)
{
	bool is_shipped = v->w == 32 && v->r == RC6_ROUNDS, is_ecb = modes[mode].run == run_ecb;
	struct model model;

	if (!is_shipped && !is_ecb)
		bad_vector(&file, "only ECB can have other parameters");
	if (is_shipped)
		check_backends(v, mode);
	if (!is_ecb)
		return;
	if (model_init(&model, v->w, v->r, v->key.data, v->key.len)) {
		count(mode, MODEL_REFUSAL, v->w != 8 && v->w != 16 && v->w != 32 && v->w != 64);
		return;
	}
	count(mode, MODEL, check_model(v, &model));
	model_free(&model);
}

static void check_file(const char *path, int *totals)
{
	int results_before = ktap_count, unshipped = 0;
	static struct vector vector;

	file = (struct vector_file){ fopen(path, "r"), path, 0 };
	if (!file.stream)
		err(1, "%s", path);
	memset(tallies, 0, sizeof(tallies));
	while (read_vector(&file, &vector)) {
		if (is_shipped_mode(&vector))
			check_vector(&vector, find_mode(&vector));
		else
			unshipped++;
	}
	if (unshipped)
		printf("# %s: %d vectors are of modes that we do not ship\n", path, unshipped);
	for (size_t mode = 0; mode < MODES; mode++) {
		for (int subject = 0; subject < SUBJECTS; subject++) {
			struct tally tally = tallies[mode][subject];

			totals[subject] += tally.run;
			if (tally.run)
				ktap_result(!tally.failed, "%s: %s, %s: %d of %d", basename(path),
					    modes[mode].name, subject_name(subject),
					    tally.run - tally.failed, tally.run);
		}
	}
	if (ktap_count == results_before && !unshipped)
		bad_vector(&file, "no vectors could be read");
	fclose(file.stream);
}

static void check_long_key(void)
{
	static const u8 raw[RC6_MAX_KEY_SIZE + 1];
	struct rc6_ctx key = {}, before = key;

	ktap_result(rc6_expand_key(&key, raw, sizeof(raw)) == -EINVAL &&
		    !memcmp(&key, &before, sizeof(key)), "a key of 256 bytes is refused");
}

int main(int argc, char **argv)
{
	int totals[SUBJECTS] = {};

	if (argc < 2)
		errx(1, "expected files of vectors");
	src_end = map_before_guard_page();
	dst_end = map_before_guard_page();

	ktap_start();
	printf("# %zu-bit, %s-endian, %s\n", 8 * sizeof(long), htole32(1) == 1 ? "little" : "big",
	       __VERSION__);
	check_long_key();
	while (*++argv)
		check_file(*argv, totals);
	for (int subject = 0; subject < SUBJECTS; subject++)
		printf("# %s: %d vectors in all\n", subject_name(subject), totals[subject]);
#ifdef __x86_64__
	if (!rc6_backend_usable(RC6_AVX2) || !rc6_backend_usable(RC6_CLMUL))
		ktap_result(true, "AVX2 # SKIP this CPU lacks AVX2 or PCLMULQDQ");
	if (!rc6_backend_usable(RC6_AVX512))
		ktap_result(true, "AVX-512 # SKIP this CPU lacks it");
#elif defined(__AARCH64EL__)
	ktap_result(totals[RC6_NEON] > 0, "NEON ran");
	ktap_result(rc6_arch_best_ghash(RC6_NEON) == RC6_GHASH_PMULL, "both kinds of GHASH ran");
#endif
	return ktap_finish();
}
