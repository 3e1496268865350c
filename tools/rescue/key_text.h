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

struct key_text;

struct key_text_summary {
	/* In the lines that are mostly hex. */
	size_t digits;
	/* The first character that spoils a line of hex, if there is one. */
	size_t stray_line;
	char stray;
};

struct key_text *parse_key_text(const char *text, size_t len, struct key_text_summary *summary);
void free_key_text(struct key_text *text);

/*
 * Put the next candidate after *@cursor, which starts at 0, in @key. With a @size
 * of 0 the candidates are the whole runs, up to the size of the largest key.
 * Otherwise they are the stretches of whole words that have @size bytes.
 */
bool next_candidate(struct volume_key *key, const struct key_text *text, enum reading reading,
		    size_t size, size_t *cursor);

#endif /* _RC6_RESCUE_KEY_TEXT_H */
