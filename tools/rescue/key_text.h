/* SPDX-License-Identifier: GPL-2.0 */
/* Find what could be a key among the hex digits of a text. */
#ifndef _RC6_RESCUE_KEY_TEXT_H
#define _RC6_RESCUE_KEY_TEXT_H

#include "rescue.h"

/* The ways to put a text's hex words together into runs of digits, the likeliest first. */
enum reading {
	/* Words that follow one another, whatever punctuation and line ends part them */
	READ_NEIGHBOURS,
	/* Each word alone */
	READ_WORDS,
	/* All the lines that are mostly hex, less their labels */
	READ_LINES,
	/* The same, less the offsets and numbers at their edges, as in a hex dump */
	READ_COLUMNS,
	READING_COUNT
};

struct word {
	const char *at;
	unsigned int len, line;
	/* How many characters are hex digits, decimal digits and the letter O. */
	unsigned int hex, decimal, letter_o;
	/* The last character that is no hex digit. */
	char stray;
	/* A padded word had a prefix and one digit, as C prints the byte 05 as 0x5. */
	bool is_padded, is_in[READING_COUNT];
};

struct key_text {
	/* The text in lower case, without terminal codes and prefixes such as 0x. */
	char *chars;
	struct word *words;
	size_t count, digits_in_lines;
};

/* A possible key, made of the words from @first to just before @end that @reading has. */
struct candidate {
	struct volume_key key;
	enum reading reading;
	size_t first, end;
};

/* key_text.c */
void parse_key_text(struct key_text *text, const char *file, size_t len, bool skip_uuids);
/*
 * Fill in the next candidate of @found's reading after *@cursor, which starts at 0. With a
 * @size of 0 the candidates are whole runs. Otherwise they are any words that have @size bytes.
 */
bool next_candidate(struct candidate *found, const struct key_text *text, size_t size,
		    size_t *cursor);

/* key_doubts.c: both return a word to show the user, or NULL if all is well. */
const struct word *find_typo(const struct key_text *text);
const struct word *find_doubt(const struct key_text *text, const struct candidate *chosen,
			      const struct layout *layout, bool size_is_sure);

#endif /* _RC6_RESCUE_KEY_TEXT_H */
