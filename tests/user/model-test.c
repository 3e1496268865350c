// SPDX-License-Identifier: GPL-2.0
/*
 * The model's parameter checks, and that it decrypts what it encrypts.
 *
 * With the argument "keys", print its answers for keys of every length instead,
 * as vectors: libtomcrypt takes only 8 to 128 bytes.
 */

#include "ktap.h"
#include "study/model.h"
#include "random.h"
#include "vector.h"

static uint64_t seed = 1;

static bool round_trip(int w, int r, int b)
{
	uint8_t key[255], plain[32], block[32];
	struct model model;

	random_fill(&seed, key, b);
	random_fill(&seed, plain, sizeof(plain));
	if (model_init(&model, w, r, key, b))
		return false;
	model_encrypt(&model, block, plain);
	if (!memcmp(block, plain, MODEL_BLOCK_SIZE(w)))
		return false;
	model_decrypt(&model, block, block);
	model_free(&model);
	return !memcmp(block, plain, MODEL_BLOCK_SIZE(w));
}

static void check_refusal(int w, int r, int b, const char *cause)
{
	static const uint8_t key[256];
	struct model model;
	const char *error = model_init(&model, w, r, key, b);

	ktap_result(error && strstr(error, cause), "RC6-%d/%d/%d is refused for its %s",
		    w, r, b, cause);
}

static int print_keys(void)
{
	static struct vector v = { .mode = "ecb", .plain.len = 16, .cipher.len = 16 };
	struct model model;

	for (; v.key.len <= 255; v.key.len++) {
		random_fill(&seed, v.key.data, v.key.len);
		random_fill(&seed, v.plain.data, v.plain.len);
		if (model_init(&model, 32, 20, v.key.data, v.key.len))
			errx(1, "the model refuses a key of %zu bytes", v.key.len);
		model_encrypt(&model, v.cipher.data, v.plain.data);
		model_free(&model);
		print_vector(&v);
	}
	return ferror(stdout) || fclose(stdout);
}

int main(int argc, char **argv)
{
	if (argc > 1 && !strcmp(argv[1], "keys"))
		return print_keys();

	ktap_start();
	for (int w = 8; w <= 64; w *= 2) {
		bool ok = round_trip(w, 10000, 16);

		for (int b = 0; b <= 255; b++)
			ok &= round_trip(w, b % 32, b);
		ktap_result(ok, "RC6-%d decrypts what it encrypts, for every key length", w);
	}
	check_refusal(0, 20, 16, "word size");
	check_refusal(24, 20, 16, "word size");
	check_refusal(128, 20, 16, "word size");
	check_refusal(32, -1, 16, "rounds");
	check_refusal(32, 20, -1, "key");
	check_refusal(32, 20, 256, "key");
	return ktap_finish();
}
