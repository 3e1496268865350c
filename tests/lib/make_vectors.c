// SPDX-License-Identifier: GPL-2.0
/*
 * make_vectors sample|dense MODE...
 * make_vectors keys|answer|oracle
 *
 * Print seeded vectors with the oracle's answers, in the format of vector.h.
 * "sample" has a few lengths around each boundary. "dense" has every length up
 * to twice the widest batch, some longer ones and, for CTR, a carry out of each
 * word of the counter at every block. "keys" is ECB with every length of key
 * that libtomcrypt takes; the other sets have none that the kernel would refuse.
 * "answer" fills in the ciphertext and the tag of the vector on standard input.
 * "oracle" only says which one this was built with.
 */

#include <endian.h>

#include "oracle.h"
#include "random.h"

#define COUNT(array)	(sizeof(array) / sizeof(*(array)))

#define SHORTEST_KEY		8
#define SHORTEST_KERNEL_KEY	16
#define LONGEST_KEY		128
#define DENSE_LEN		(131 * BLOCK_SIZE)

static struct vector v;
static uint64_t seed;

static size_t random_below(size_t limit)
{
	return random_next(&seed) % limit;
}

static void randomize(struct bytes *bytes, size_t len)
{
	bytes->len = len;
	random_fill(&seed, bytes->data, len);
}

static bool takes_len(size_t len)
{
	if (is_mode(&v, "xts") || is_mode(&v, "cts"))
		return len >= BLOCK_SIZE;
	if (is_mode(&v, "ecb") || is_mode(&v, "cbc") || is_mode(&v, "essiv") ||
	    is_mode(&v, "authenc"))
		return len % BLOCK_SIZE == 0;
	return true;
}

/* Choose all of a vector's inputs. */
static void draw(size_t key_len, size_t len)
{
	size_t iv_len = BLOCK_SIZE, aad_len = 0;

	v.tag.len = 0;
	if (is_mode(&v, "ecb") || is_mode(&v, "cmac")) {
		iv_len = 0;
	} else if (is_mode(&v, "xts")) {
		key_len *= 2;
	} else if (is_mode(&v, "gcm")) {
		iv_len = GCM_IV_SIZE;
		aad_len = random_below(len % 4 ? 40 : 300);
		v.tag.len = BLOCK_SIZE;
	} else if (is_mode(&v, "rfc4106")) {
		/* ESP takes keys of 16, 24 and 32 bytes only. */
		key_len = 16 + 8 * ((key_len / 8 + 1) % 3) + SALT_SIZE;
		iv_len = GCM_IV_SIZE - SALT_SIZE;
		aad_len = random_below(2) ? 16 : 20;
		v.tag.len = 8 + 4 * random_below(3);
	} else if (is_mode(&v, "ccm")) {
		iv_len = 7 + random_below(7);
		aad_len = random_below(40);
		v.tag.len = 4 + 2 * random_below(7);
	} else if (is_mode(&v, "authenc")) {
		aad_len = random_below(40);
		v.tag.len = SHA256_SIZE;
	}
	randomize(&v.key, key_len);
	randomize(&v.iv, iv_len);
	randomize(&v.aad, aad_len);
	randomize(&v.plain, len);
}

/* CBC, then HMAC-SHA-256. The key is in the form that the kernel's template takes. */
static void encrypt_authenc(void)
{
	struct {
		uint16_t attribute_len, attribute_type;
		uint32_t cipher_key_len;
		uint8_t mac_key[SHA256_SIZE];
	} head = { 8, 1, htobe32(v.key.len), {} };
	static struct bytes mac_key;

	oracle_encrypt("cbc", &v);
	randomize(&mac_key, sizeof(head.mac_key));
	memcpy(head.mac_key, mac_key.data, mac_key.len);
	oracle_hmac(&mac_key, v.aad.data, v.aad.len, v.cipher.data, v.cipher.len, v.tag.data);

	memmove(v.key.data + sizeof(head), v.key.data, v.key.len);
	memcpy(v.key.data, &head, sizeof(head));
	v.key.len += sizeof(head);
}

static void answer(void)
{
	if (is_mode(&v, "authenc")) {
		encrypt_authenc();
	} else if (is_mode(&v, "cts") || is_mode(&v, "essiv")) {
		/* The oracle only decrypts these, so the random text is the ciphertext. */
		v.cipher = v.plain;
		oracle_decrypt(v.mode, &v.key, v.iv.data, v.plain.data, v.plain.len);
	} else {
		oracle_encrypt(v.mode, &v);
	}
	print_vector(&v);
}

static void print_sample(void)
{
	/* These lie around a block, a group of the assembly, a batch, a sector and a page. */
	static const size_t lens[] = {
		16, 17, 31, 32, 33, 80, 95, 96, 127, 128, 255, 256, 257, 383, 384, 400, 511, 512,
		529, 1024, 1400, 4095, 4096, 4097, 4112, 6000,
	};
	static const size_t key_lens[] = { 16, 24, 32, 17, 128 };

	for (size_t i = 0; i < COUNT(lens); i++) {
		draw(key_lens[i % COUNT(key_lens)],
		     takes_len(lens[i]) ? lens[i] : lens[i] - lens[i] % BLOCK_SIZE);
		answer();
	}
}

static void draw_with_any_key(size_t len)
{
	draw(SHORTEST_KERNEL_KEY + random_below(LONGEST_KEY - SHORTEST_KERNEL_KEY + 1), len);
}

static void print_length(size_t len)
{
	if (takes_len(len)) {
		draw_with_any_key(len);
		answer();
	}
}

/* The counter's last @bytes overflow after @blocks. */
static void print_carry(size_t bytes, size_t blocks)
{
	draw_with_any_key(blocks * BLOCK_SIZE + 1 + random_below(DENSE_LEN / 2));
	memset(v.iv.data + BLOCK_SIZE - bytes, 0xff, bytes);
	v.iv.data[BLOCK_SIZE - 1] = -blocks;
	answer();
}

static void print_dense(void)
{
	static const size_t long_lens[] = { 3072, 4080, 4096, 4097, 4112, 9000 };

	for (size_t len = 0; len <= DENSE_LEN; len++)
		print_length(len);
	for (size_t i = 0; i < COUNT(long_lens); i++)
		print_length(long_lens[i]);
	for (size_t bytes = 4; bytes <= BLOCK_SIZE && is_mode(&v, "ctr"); bytes += 4)
		for (size_t blocks = 1; blocks <= DENSE_LEN / BLOCK_SIZE; blocks++)
			print_carry(bytes, blocks);
}

static void print_keys(void)
{
	for (size_t key_len = SHORTEST_KEY; key_len <= LONGEST_KEY; key_len++) {
		draw(key_len, BLOCK_SIZE);
		answer();
	}
}

static void print_set(void (*print)(void), const char *mode)
{
	seed = 6;
	snprintf(v.mode, sizeof(v.mode), "%s", mode);
	print();
}

int main(int argc, char **argv)
{
	struct vector_file input = { stdin, "standard input", 0 };

	if (argc == 2 && !strcmp(argv[1], "keys"))
		print_set(print_keys, "ecb");
	else if (argc == 2 && !strcmp(argv[1], "answer") && read_vector(&input, &v))
		answer();
	else if (argc == 2 && !strcmp(argv[1], "oracle"))
		puts(ORACLE_NAME);
	else if (argc < 3 || (strcmp(argv[1], "sample") && strcmp(argv[1], "dense")))
		errx(2, "usage: make_vectors sample|dense MODE..., or keys|answer|oracle");

	for (int i = 2; i < argc; i++)
		print_set(strcmp(argv[1], "dense") ? print_sample : print_dense, argv[i]);
	return ferror(stdout) || fclose(stdout);
}
