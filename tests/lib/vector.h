/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Test vectors as text, one to a line:
 *
 *	[W R] MODE KEY IV PLAINTEXT CIPHERTEXT [AAD TAG]
 *
 * Fields are hexadecimal, or "-" if empty, and "#" starts a comment line. The
 * word size W and the rounds R default to 32 and 20. A MAC stands in the place
 * of the ciphertext.
 */
#ifndef _RC6_TESTS_VECTOR_H
#define _RC6_TESTS_VECTOR_H

#include <ctype.h>

#include "hex.h"

#define VECTOR_BLANKS	" \t\r\n"

struct vector {
	int w, r;
	char mode[16];
	struct bytes key, iv, plain, cipher, aad, tag;
};

struct vector_file {
	FILE *stream;
	const char *name;
	unsigned int line_number;
};

static inline bool is_mode(const struct vector *v, const char *mode)
{
	return !strcmp(v->mode, mode);
}

static inline _Noreturn void bad_vector(const struct vector_file *file, const char *why)
{
	errx(2, "%s:%u: %s", file->name, file->line_number, why);
}

/* The line has been given to strtok(), which returned @word. */
static inline void parse_vector(const struct vector_file *file, struct vector *v, char *word)
{
	struct bytes *fields[] = { &v->key, &v->iv, &v->plain, &v->cipher, &v->aad, &v->tag };
	unsigned int count = 0;

	v->w = 32;
	v->r = 20;
	if (isdigit(*word)) {
		v->w = atoi(word);
		v->r = atoi(strtok(NULL, VECTOR_BLANKS) ?: "");
		word = strtok(NULL, VECTOR_BLANKS);
	}
	if (!word || strlen(word) >= sizeof(v->mode))
		bad_vector(file, "unknown mode");
	memcpy(v->mode, word, strlen(word) + 1);

	v->aad.len = 0;
	v->tag.len = 0;
	while ((word = strtok(NULL, VECTOR_BLANKS)) && count < 6)
		if (!try_parse_hex(fields[count++], word))
			bad_vector(file, "a field is not whole bytes of hexadecimal, or too long");
	if (word || (count != 4 && count != 6))
		bad_vector(file, "expected four fields after the mode, or six");
	if (v->plain.len != v->cipher.len && !is_mode(v, "cmac"))
		bad_vector(file, "the plaintext and the ciphertext differ in length");
}

/* Returns false at the end of the file. */
static inline bool read_vector(struct vector_file *file, struct vector *v)
{
	static size_t size;
	static char *line;

	while (getline(&line, &size, file->stream) >= 0) {
		char *word = strtok(line, VECTOR_BLANKS);

		file->line_number++;
		if (word && *word != '#') {
			parse_vector(file, v, word);
			return true;
		}
	}
	if (ferror(file->stream))
		err(2, "%s", file->name);
	return false;
}

static inline void print_vector(const struct vector *v)
{
	fputs(v->mode, stdout);
	print_hex(&v->key);
	print_hex(&v->iv);
	print_hex(&v->plain);
	print_hex(&v->cipher);
	if (v->tag.len) {
		print_hex(&v->aad);
		print_hex(&v->tag);
	}
	putchar('\n');
}

#endif /* _RC6_TESTS_VECTOR_H */
