/* SPDX-License-Identifier: GPL-2.0 */
/*
 * RC6-w/r/b, the whole family, written to be read beside "The RC6 Block Cipher".
 * It shares no code with the module, and is neither fast nor constant-time.
 */
#ifndef _RC6_MODEL_H
#define _RC6_MODEL_H

#include <stdint.h>

/* A block is four words. */
#define MODEL_BLOCK_SIZE(w)	((w) / 2)

struct model {
	int w, r;
	uint64_t *s;
};

/* Returns NULL, or says what is wrong with the parameters. */
const char *model_init(struct model *model, int w, int r, const uint8_t *key, int b);
void model_free(struct model *model);

void model_encrypt(const struct model *model, uint8_t *dst, const uint8_t *src);
void model_decrypt(const struct model *model, uint8_t *dst, const uint8_t *src);

#endif /* _RC6_MODEL_H */
