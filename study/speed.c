// SPDX-License-Identifier: GPL-2.0
/* "Cryptographic Performance for Rijndael and RC6", tables IV and V. */

#include <openssl/aes.h>
#include <openssl/evp.h>

#include "study.h"

#define SIZES		5
/* The paper's sizes are multiples of 64 kilobits. */
#define SIZE_STEP	(64 * 1024 / 8)
#define PAPER_MHZ	2400
#define BOUND_BLOCKS	1024

enum contestant { RC6, AES_OPENSSL, AES_TABLES, CONTESTANTS };

static const char * const names[] = { "RC6", "AES (OpenSSL)", "AES (tables)" };
static const char * const directions[] = { "encrypt", "decrypt" };

/* Mbit/s by direction, cipher (RC6, AES), key size and data size. */
static const double paper[2][2][3][SIZES] = { {
	{ { 30517, 30517, 26153, 26039, 25794 }, { 30517, 30517, 26153, 26039, 26815 },
	  { 30517, 30517, 26153, 26851, 26584 } },
	{ { 78.7, 66.9, 70.1, 74.6, 88.2 }, { 78.1, 94.1, 99.3, 99.8, 105.8 },
	  { 97.8, 110.7, 114.0, 108.1, 119.7 } },
}, {
	{ { 30517, 30517, 27899, 26039, 26815 }, { 30517, 30517, 27899, 26580, 27509 },
	  { 30517, 30517, 27462, 27122, 27278 } },
	{ { 23.2, 30.3, 32.5, 33.7, 32.6 }, { 31.9, 36.1, 39.9, 40.1, 41.3 },
	  { 37.8, 45.1, 46.7, 46.4, 46.2 } },
} };

struct row {
	enum contestant who;
	bool decrypt;
	int key_size;
	struct rc6_ctx rc6;
	EVP_CIPHER_CTX *openssl;
	symmetric_CBC tables;
};

static int key_bits(const struct row *row)
{
	return 128 + 64 * row->key_size;
}

static void run_cbc(const struct task *task)
{
	u8 iv[RC6_BLOCK_SIZE] = {};
	struct row *row = task->key;
	int written;

	if (row->who == RC6)
		(row->decrypt ? rc6_decrypt_cbc : rc6_encrypt_cbc)(&row->rc6, output, input,
								   task->len, iv, task->backend);
	else if (row->who == AES_OPENSSL)
		EVP_CipherUpdate(row->openssl, output, &written, input, task->len);
	else
		(row->decrypt ? cbc_decrypt : cbc_encrypt)(input, output, task->len, &row->tables);
}

/* Keys the row, and checks its first output against libtomcrypt's. */
static void prepare(struct row *row, const struct task *task)
{
	static const char * const modes[] = { "aes-128-cbc", "aes-192-cbc", "aes-256-cbc" };
	int cipher = find_cipher(row->who == RC6 ? "rc6" : "aes"), len = key_bits(row) / 8;
	u8 iv[RC6_BLOCK_SIZE] = {}, expected[SIZE_STEP];
	symmetric_CBC oracle;

	row->openssl = EVP_CIPHER_CTX_new();
	require(!rc6_expand_key(&row->rc6, input, len) &&
		EVP_CipherInit(row->openssl, EVP_get_cipherbyname(modes[row->key_size]), input, iv,
			       !row->decrypt) &&
		EVP_CIPHER_CTX_set_padding(row->openssl, 0) &&
		!cbc_start(cipher, iv, input, len, 0, &row->tables), "the ciphers take the key");
	oracle = row->tables;
	(row->decrypt ? cbc_decrypt : cbc_encrypt)(input, expected, sizeof(expected), &oracle);
	run_cbc(task);
	require(!memcmp(output, expected, sizeof(expected)), "CBC agrees with libtomcrypt");
}

static void print_row(const struct row *row, const struct task *tasks)
{
	printf("| %s | %s | %d |", directions[row->decrypt], names[row->who], key_bits(row));
	for (int size = 0; size < SIZES; size++) {
		double mbits = 8 * tasks[size].len / tasks[size].cycles * core_hz / 1e6;
		double claim = paper[row->decrypt][row->who != RC6][row->key_size][size];

		printf(" %.0f (%.0f) |", mbits, claim);
		record(mbits, claim, "%s %s key=%d kbit=%d Mbit/s", names[row->who],
		       directions[row->decrypt], key_bits(row), 64 * (size + 1));
	}
	printf(" %.2f |\n", tasks[SIZES - 1].cycles / tasks[SIZES - 1].len);
}

/* Returns RC6's cycles per byte for encryption. */
static double cbc_table(void)
{
	static struct row rows[2 * CONTESTANTS * 3];
	struct task tasks[COUNT(rows) * SIZES];

	for (int i = 0; i < COUNT(rows); i++) {
		rows[i].key_size = i % 3;
		rows[i].who = i / 3 % CONTESTANTS;
		rows[i].decrypt = i / 3 / CONTESTANTS;
		for (int size = 0; size < SIZES; size++)
			tasks[i * SIZES + size] = (struct task){
				run_cbc, &rows[i], (size + 1) * SIZE_STEP, rc6_best_backend(), 0
			};
		prepare(&rows[i], &tasks[i * SIZES]);
	}
	time_tasks(tasks, COUNT(tasks));

	table("| CBC | Cipher | Key | 64 Kb | 128 Kb | 192 Kb | 256 Kb | 320 Kb | Cycles/byte |");
	for (int i = 0; i < COUNT(rows); i++) {
		print_row(&rows[i], &tasks[i * SIZES]);
		EVP_CIPHER_CTX_free(rows[i].openssl);
	}
	return tasks[SIZES - 1].cycles / tasks[SIZES - 1].len;
}

/* What no round can overlap with the next, and nothing else. */
static __always_inline void run_chain(bool multiply_only)
{
	u32 x = get_unaligned_le32(input), other = get_unaligned_le32(input + 4);

#pragma GCC unroll 20
	for (int i = 0; i < BOUND_BLOCKS * RC6_ROUNDS; i++) {
		x *= other;
		if (!multiply_only)
			x = rol32(rol32(x, 5) ^ other, other) + other;
		OPTIMIZER_HIDE_VAR(x);
	}
	put_unaligned_le32(x, output);
}

static void run_multiplications(const struct task *task)
{
	run_chain(true);
}

static void run_critical_path(const struct task *task)
{
	run_chain(false);
}

static void bound_row(const char *what, double cycles_per_byte, double claim)
{
	printf("| %s | %.2f | %.0f |\n", what, cycles_per_byte, 8 * PAPER_MHZ / cycles_per_byte);
	record(cycles_per_byte, claim, "%s cycles/byte", what);
}

void study_speed(void)
{
	struct task bounds[] = { { .run = run_critical_path }, { .run = run_multiplications } };
	double claim = 8 * PAPER_MHZ / paper[0][RC6][0][0], shipped = cbc_table();

	printf("\nThe core ran at %.2f GHz.\n", core_hz / 1e9);
	time_tasks(bounds, COUNT(bounds));
	table("| RC6-CBC encryption | Cycles/byte | Mbit/s at 2.4 GHz |");
	bound_row("shipped code", shipped, claim);
	bound_row("latency bound", bounds[0].cycles / BOUND_BLOCKS / RC6_BLOCK_SIZE, claim);
	bound_row("multiplications alone", bounds[1].cycles / BOUND_BLOCKS / RC6_BLOCK_SIZE, claim);
	printf("| the paper | %.2f | %.0f |\n", claim, paper[0][RC6][0][0]);

	table("| Memory | RC6 | AES (OpenSSL) |");
	printf("| bytes per key, both directions | %zu | %zu |\n", sizeof(struct rc6_ctx),
	       2 * sizeof(AES_KEY));
	printf("| the paper's Kb | 2448 | 287 |\n");
	record(sizeof(struct rc6_ctx), NAN, "RC6 bytes per key");
	record(2 * sizeof(AES_KEY), NAN, "AES (OpenSSL) bytes per key");
	record(sizeof(struct rc6_ctx) / (2.0 * sizeof(AES_KEY)), 2448.0 / 287, "RC6/AES memory");
}
