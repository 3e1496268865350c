// SPDX-License-Identifier: GPL-2.0
/* Print RC6's part of the kernel's crypto/testmgr.h, with libtomcrypt's answers. */

#include "../../tests/lib/oracle.h"
#include "../../user/random.h"

#define COUNT(array)	(sizeof(array) / sizeof(*(array)))
#define BYTES_A_LINE	16

#define PAPER_PLAIN	"02132435465768798a9bacbdcedfe0f1"
#define PAPER_KEY	"0123456789abcdef0112233445566778899aabbccddeeff01032547698badcfe"

/* For each size of key, the paper has a vector of zeros and then one of the above. */
static const char * const paper_answers[] = {
	"8fc3a53656b1f778c129df4e9848a41e", "524e192f4715c6231f51f6367ea43f18",
	"6cd61bcb190b30384e8a3f168690ae82", "688329d019e505041e52e92af95291d4",
	"8f5fbd0510d15fa893fa3fda6e857ec2", "c8241816f0d7e48920ad16a1674e5d48",
};

/* The longest text of each mode is more than the widest batch of any driver. */
static const struct mode {
	const char *name;
	size_t iv_len, lens[3];
} modes[] = {
	{ "ecb", 0, { 48, 144, 1072 } },
	{ "cbc", BLOCK_SIZE, { 16, 144, 1072 } },
	{ "ctr", BLOCK_SIZE, { 5, 144, 1077 } },
	{ "xts", BLOCK_SIZE, { 17, 512, 1077 } },
	{ "gcm", GCM_IV_SIZE, { 0, 60, 1077 } },
	{ "rfc4106", GCM_IV_SIZE - SALT_SIZE, { 1, 64, 300 } },
};

static struct vector v;
static uint64_t seed = 6;

static void print_bytes(const char *field, const struct bytes *bytes)
{
	printf("\t\t.%s\t= \"", field);
	for (size_t i = 0; i < bytes->len; i++)
		printf("%s\\x%02x", i && i % BYTES_A_LINE == 0 ? "\"\n\t\t\t  \"" : "",
		       bytes->data[i]);
	puts("\",");
}

static void print_entry(void)
{
	memcpy(v.cipher.data + v.cipher.len, v.tag.data, v.tag.len);
	v.cipher.len += v.tag.len;

	puts("\t{");
	print_bytes("key", &v.key);
	printf("\t\t.klen\t= %zu,\n", v.key.len);
	if (v.iv.len)
		print_bytes("iv", &v.iv);
	print_bytes("ptext", &v.plain);
	print_bytes("ctext", &v.cipher);
	if (v.tag.len) {
		print_bytes("assoc", &v.aad);
		printf("\t\t.alen\t= %zu,\n\t\t.plen\t= %zu,\n\t\t.clen\t= %zu,\n", v.aad.len,
		       v.plain.len, v.cipher.len);
	} else {
		printf("\t\t.len\t= %zu,\n", v.plain.len);
	}
	puts("\t},");
}

static void print_paper(void)
{
	for (size_t i = 0; i < COUNT(paper_answers); i++) {
		parse_hex(&v.key, PAPER_KEY);
		parse_hex(&v.plain, PAPER_PLAIN);
		parse_hex(&v.cipher, paper_answers[i]);
		v.key.len = 16 + 8 * (i / 2);
		if (i % 2 == 0) {
			memset(v.key.data, 0, v.key.len);
			memset(v.plain.data, 0, v.plain.len);
		}
		print_entry();
	}
}

static void randomize(struct bytes *bytes, size_t len)
{
	bytes->len = len;
	random_fill(&seed, bytes->data, len);
}

static void print_mode(const struct mode *mode)
{
	bool is_esp = !strcmp(mode->name, "rfc4106");
	bool is_aead = is_esp || !strcmp(mode->name, "gcm");

	printf("static const struct %s_testvec rc6_%s_tv_template[] = {\n",
	       is_aead ? "aead" : "cipher", mode->name);
	if (!strcmp(mode->name, "ecb"))
		print_paper();
	for (size_t i = 0; i < COUNT(mode->lens); i++) {
		size_t key_len = (16 + 8 * i) * (strcmp(mode->name, "xts") ? 1 : 2);

		/*
		 * The fuzzer draws keys up to the longest vector's, and expects the template and
		 * our driver to refuse the same ones. Above 20 bytes, the template takes more.
		 */
		randomize(&v.key, is_esp ? 16 + SALT_SIZE : key_len);
		randomize(&v.iv, mode->iv_len);
		randomize(&v.plain, mode->lens[i]);
		randomize(&v.aad, is_esp ? 16 + 4 * (i % 2) : 13 * i);
		/* ESP's associated data ends with the IV. */
		if (is_esp)
			memcpy(v.aad.data + v.aad.len - v.iv.len, v.iv.data, v.iv.len);
		/* This counter carries through all of its words. */
		if (!strcmp(mode->name, "ctr") && i)
			parse_hex(&v.iv, "fffffffffffffffffffffffffffffffd");
		v.tag.len = is_aead ? BLOCK_SIZE : 0;
		oracle_encrypt(mode->name, &v);
		print_entry();
	}
	puts("};\n");
}

int main(void)
{
	puts("/*\n * RC6 test vectors. The first six are from the appendix of \"The RC6 Block\n"
	     " * Cipher\", and libtomcrypt computed the others.\n */");
	for (size_t i = 0; i < COUNT(modes); i++)
		print_mode(&modes[i]);
	return ferror(stdout) || fclose(stdout);
}
