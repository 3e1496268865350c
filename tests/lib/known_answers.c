// SPDX-License-Identifier: GPL-2.0
/*
 * known_answers selftest|kunit
 *
 * Print one of the two headers that carry libtomcrypt's answers into the kernel.
 * scripts/known-answers.sh puts them in place.
 */

#include <inttypes.h>

#include "oracle.h"

#define KEY_LEN		32
#define AAD_DIVISOR	8
#define MAX_LEN		1493
/* This is whole words, so that the plaintext starts at a word too. */
#define MAX_AAD_LEN	((MAX_LEN / AAD_DIVISOR + 3) / 4 * 4)
#define INPUT_STEP	0x2545f491u

/*
 * The self-test's lengths, and what each is the first to reach. ECB and CBC round them
 * down to whole blocks, and XTS's stealing splits off one. AVX-512VL has AVX2's groups.
 */
static const size_t lengths[] = {
	16,	/* One block in the portable code */
	37,	/* Two */
	87,	/* Three; part of an AVX2 or AVX-512 group, in pieces of every size */
	128,	/* A whole AVX2 group, so GCM's tag needs another; two NEON groups */
	183,	/* Two AVX2 groups, and three of NEON */
	250,	/* Four NEON groups; no lane for the tag in an AVX-512 group */
	256,	/* A whole AVX-512 group, so the tag needs another */
	343,	/* Three AVX2 groups, and two of AVX-512 */
	471,	/* Four AVX2 groups */
	599,	/* An AVX2 batch that is cut short for the next; three AVX-512 groups */
	1024,	/* Full batches only, which leave the tag to the portable code */
	MAX_LEN, /* A second AVX-512 batch */
};

static struct vector v;

/* Bytes @start and on of the pattern whose byte i is i mod 251. */
static void fill_pattern(struct bytes *bytes, size_t start, size_t len)
{
	for (bytes->len = 0; bytes->len < len; bytes->len++)
		bytes->data[bytes->len] = (start + bytes->len) % 251;
}

static uint64_t fnv1a(uint64_t digest, const struct bytes *bytes)
{
	for (size_t i = 0; i < bytes->len; i++)
		digest = (digest ^ bytes->data[i]) * 0x100000001b3;
	return digest;
}

static void print_upper(const char *word)
{
	while (*word)
		putchar(toupper(*word++));
}

/* Where each field of the self-test's struct inputs starts. XTS's second key follows the first. */
enum { KEY_AT, IV_AT = 2 * KEY_LEN, AAD_AT = IV_AT + BLOCK_SIZE, PLAIN_AT = AAD_AT + MAX_AAD_LEN };

/* Bytes @start and on of that struct, whose little-endian word n is (n + 1) * INPUT_STEP. */
static void fill_input(struct bytes *bytes, size_t start, size_t len)
{
	bytes->len = len;
	for (size_t i = start; i < start + len; i++)
		bytes->data[i - start] = (uint32_t)((i / 4 + 1) * INPUT_STEP) >> 8 * (i % 4);
}

static void print_digest(const char *name, const char *mode, size_t unit)
{
	uint64_t digest = 0xcbf29ce484222325;
	bool is_gcm = !strcmp(mode, "gcm");

	fill_input(&v.key, KEY_AT, strcmp(mode, "xts") ? KEY_LEN : 2 * KEY_LEN);
	fill_input(&v.iv, IV_AT, is_gcm ? GCM_IV_SIZE : BLOCK_SIZE);
	if (!strcmp(name, "CTR_CARRY"))
		parse_hex(&v.iv, "fffffffffffffffffffffffffffffffd");
	v.tag.len = is_gcm ? BLOCK_SIZE : 0;
	for (size_t i = 0; i < sizeof(lengths) / sizeof(*lengths); i++) {
		fill_input(&v.aad, AAD_AT, lengths[i] / AAD_DIVISOR);
		fill_input(&v.plain, PLAIN_AT, lengths[i] / unit * unit);
		oracle_encrypt(mode, &v);
		digest = fnv1a(fnv1a(digest, &v.cipher), &v.tag);
	}
	printf("#define %s_DIGEST\t0x%016" PRIx64 "\n", name, digest);
}

static void print_selftest(void)
{
	printf("static const unsigned int test_lengths[] __initconst = {\n\t");
	for (size_t i = 0; i < sizeof(lengths) / sizeof(*lengths); i++)
		printf("%s%zu,", i ? " " : "", lengths[i]);
	printf("\n};\n\n#define MAX_LEN\t\t%d\n", MAX_LEN);
	printf("#define MAX_AAD_LEN\t%d\n#define AAD_DIVISOR\t%d\n", MAX_AAD_LEN, AAD_DIVISOR);
	printf("#define KEY_LEN\t\t%d\n#define INPUT_STEP\t%#xu\n\n", KEY_LEN, INPUT_STEP);
	print_digest("ECB", "ecb", BLOCK_SIZE);
	print_digest("CBC", "cbc", BLOCK_SIZE);
	print_digest("CTR", "ctr", 1);
	print_digest("CTR_CARRY", "ctr", 1);
	print_digest("XTS", "xts", 1);
	print_digest("GCM", "gcm", 1);
}

/* The inputs are those of write_pattern() in tests/kunit/vectors_test.c. */
static void print_last_block(const char *mode, size_t one_key_len, size_t aad_len, size_t len)
{
	bool is_esp = !strcmp(mode, "rfc4106"), is_gcm = !strcmp(mode, "gcm");
	bool is_ccm = !strcmp(mode, "ccm");

	v.key.len = strcmp(mode, "xts") ? one_key_len + (is_esp ? SALT_SIZE : 0) : 2 * one_key_len;
	for (size_t i = 0; i < v.key.len; i++)
		v.key.data[i] = 255 - i;
	/* The kernel's IV for CCM starts with a 3, which means a nonce of 11 bytes. */
	if (is_ccm)
		fill_pattern(&v.iv, 4, 11);
	else
		fill_pattern(&v.iv, 3, is_gcm ? GCM_IV_SIZE :
				       is_esp ? GCM_IV_SIZE - SALT_SIZE : BLOCK_SIZE);
	fill_pattern(&v.aad, 0, aad_len);
	fill_pattern(&v.plain, aad_len, len);
	v.tag.len = is_esp || is_gcm || is_ccm ? BLOCK_SIZE : 0;
	oracle_encrypt(mode, &v);

	putchar('"');
	print_digits(v.tag.len ? v.tag.data : v.cipher.data + v.cipher.len - BLOCK_SIZE,
		     BLOCK_SIZE);
	putchar('"');
}

static void print_kunit(void)
{
	static const struct {
		const char *mode;
		size_t one_key_len, aad_len, len;
	} cases[] = {
		{ "ecb", 127, 0, 400 }, { "cbc", 24, 0, 400 }, { "ctr", 17, 0, 4099 },
		{ "xts", 32, 0, 512 }, { "xts", 32, 0, 4101 },
		{ "gcm", 16, 0, 0 }, { "gcm", 16, 13, 0 }, { "gcm", 24, 0, 1 },
		{ "gcm", 32, 20, 1424 }, { "gcm", 128, 300, 5001 },
		{ "rfc4106", 16, 16, 64 }, { "rfc4106", 24, 20, 1424 },
		{ "rfc4106", 32, 16, 1424 }, { "rfc4106", 32, 20, 4100 },
		{ "ccm", 32, 21, 333 },
	};
	const size_t cmac_key_len = 32, cmac_len = 333;

	puts("static const struct library_answer library_answers[] = {");
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		printf("\t{ ");
		print_upper(cases[i].mode);
		printf(", %zu, %zu, %zu, ", cases[i].one_key_len, cases[i].aad_len, cases[i].len);
		print_last_block(cases[i].mode, cases[i].one_key_len, cases[i].aad_len,
				 cases[i].len);
		puts(" },");
	}
	printf("};\n\n#define CMAC_KEY_LEN\t%zu\n#define CMAC_LEN\t%zu\n#define CMAC_ANSWER\t",
	       cmac_key_len, cmac_len);
	print_last_block("cmac", cmac_key_len, 0, cmac_len);
	putchar('\n');
}

int main(int argc, char **argv)
{
	if (argc != 2 || (strcmp(argv[1], "selftest") && strcmp(argv[1], "kunit")))
		errx(2, "usage: known_answers selftest|kunit");

	/* The tag is in two pieces so that license scanners do not take it for this file's. */
	printf("/* SPDX-%s: GPL-2.0 */\n", "License-Identifier");
	puts("/* This file is generated. libtomcrypt computed the answers. */\n");
	if (!strcmp(argv[1], "selftest"))
		print_selftest();
	else
		print_kunit();
	return ferror(stdout) || fclose(stdout);
}
