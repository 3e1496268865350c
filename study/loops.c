// SPDX-License-Identifier: GPL-2.0
/* The study's inner loops: what it times, and what would take too long in Python. */

#include <openssl/aes.h>
#include <tomcrypt.h>

#include "bench/measure/timer.h"
#include "model.h"
#include "random.h"
#include "rc6_modes.h"

/* Any other cipher is the model with that many rounds. */
enum { SHIPPED = -1, AES = -2 };

typedef void any_function(long, long, long, long, long, long);

/* The first call only warms the caches. A function ignores the arguments that it lacks. */
u64 ticks_of(any_function *run, long a, long b, long c, long d, long e, long f)
{
	u64 start;

	run(a, b, c, d, e, f);
	start = read_ticks();
	run(a, b, c, d, e, f);
	return read_ticks() - start;
}

u64 ticks_of_calibration(void)
{
	return calibration_ticks();
}

u64 ticks_now(void)
{
	return read_ticks();
}

const int calibration_cycles = CALIBRATION_CYCLES;
const int rc6_key_bytes = sizeof(struct rc6_ctx), aes_key_bytes = sizeof(AES_KEY);

/* Asking the CPU takes microseconds in a virtual machine, so no timed loop does it. */
static int best;

int best_backend(void)
{
	best = rc6_best_backend();
	return best;
}

/* Returns the portable back end where the module would not use AVX2. */
int avx2_backend(int len)
{
	bool taken = rc6_backend_usable(RC6_AVX2) && rc6_arch_takes(RC6_AVX2, len);

	return taken ? RC6_AVX2 : RC6_GENERIC;
}

bool encrypt_ecb(int cipher, const u8 *key, int key_len, u8 *dst, const u8 *src, int len)
{
	struct model model = {};
	struct rc6_ctx rc6;
	symmetric_key aes;

	if (cipher == SHIPPED ? rc6_expand_key(&rc6, key, key_len) :
	    cipher == AES ? aes_setup(key, key_len, 0, &aes) :
			    !!model_init(&model, 32, cipher, key, key_len))
		return false;
	for (int at = 0; at < len; at += RC6_BLOCK_SIZE) {
		if (cipher == SHIPPED)
			rc6_encrypt_block(&rc6, dst + at, src + at);
		else if (cipher == AES)
			aes_ecb_encrypt(src + at, dst + at, &aes);
		else
			model_encrypt(&model, dst + at, src + at);
	}
	model_free(&model);
	return true;
}

/* Encrypting the same blocks over and over keeps the CPU from starting on any others. */
void encrypt_again(const struct rc6_ctx *key, u8 *text, int len, int times, int backend)
{
	while (times--)
		rc6_encrypt_ecb(key, text, text, len, NULL, backend);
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
void ccm_in_one_pass(const struct rc6_ctx *key, u8 *dst, const u8 *src, int len, u8 *mac,
		     u8 *counter)
{
	u8 pair[2 * RC6_BLOCK_SIZE], *stream = pair + RC6_BLOCK_SIZE;
	u32 count = get_unaligned_be32(counter + 12);

	memcpy(pair, mac, RC6_BLOCK_SIZE);
	for (int at = 0; at < len; at += RC6_BLOCK_SIZE) {
		xor_words(pair, pair, src + at);
		memcpy(stream, counter, RC6_BLOCK_SIZE);
		put_unaligned_be32(count++, stream + 12);
		rc6_encrypt_blocks(key, pair, pair, 2);
		xor_words(dst + at, src + at, stream);
	}
	memcpy(mac, pair, RC6_BLOCK_SIZE);
}

void ccm_in_two_passes(const struct rc6_ctx *key, u8 *dst, const u8 *src, int len, u8 *mac,
		       u8 *counter)
{
	rc6_encrypt_cbc(key, dst, src, len, mac, RC6_GENERIC);
	rc6_crypt_ctr(key, dst, src, len, counter, best);
}

void davies_meyer(u8 *digest, const u8 *message, int len, int key_len)
{
	u8 encrypted[RC6_BLOCK_SIZE];
	struct rc6_ctx key;

	for (int at = 0; at < len; at += key_len) {
		rc6_expand_key(&key, message + at, key_len);
		rc6_encrypt_block(&key, encrypted, digest);
		xor_words(digest, digest, encrypted);
	}
}

/* These are right in the low w bits. */
#define PLAIN(x)	((x) * (2 * (x) + 1))

/* Equation 2: a product of the low half with itself, one of w/2 - 2 bits, and the high half. */
#define HALF_WIDTH(x, w) ({							\
	typeof(x) half = (typeof(x))1 << (w) / 2, narrow = half / 4 - 1;	\
	typeof(x) low = (x) & (half - 1), high = (x) >> (w) / 2;		\
										\
	PLAIN(low) + (4 * (low & narrow) * (high & narrow) + high) * half;	\
})

/* A word of 64 bits gets random inputs, and a shorter one counts up. */
u64 count_mismatches(int w, u64 cases)
{
	u64 seed = 1, mismatches = 0;

	for (u64 i = 0; i < cases; i++) {
		u64 x = w < 64 ? i : random_next(&seed);

		mismatches += (PLAIN(x) ^ HALF_WIDTH(x, w)) << (64 - w) != 0;
	}
	return mismatches;
}

/* Each step's result is hidden from the compiler, which must then do them all, one by one. */
#define DEFINE_STEPS(name, step)		\
void name(const u32 *words, int count, u32 y)	\
{						\
	u32 x = words[0];			\
						\
	_Pragma("GCC unroll 16")		\
	for (int i = 0; i < count; i++) {	\
		x = step;			\
		asm volatile("" : "+r"(x));	\
	}					\
}

DEFINE_STEPS(multiplications, x * y)
DEFINE_STEPS(critical_path, rol32(rol32(x * y, 5) ^ y, y) + y)
DEFINE_STEPS(plain_latency, PLAIN(x))
DEFINE_STEPS(plain_independent, PLAIN(words[i]))
DEFINE_STEPS(half_width_latency, HALF_WIDTH(x, 32))
DEFINE_STEPS(half_width_independent, HALF_WIDTH(words[i], 32))
