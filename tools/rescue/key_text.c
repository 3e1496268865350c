// SPDX-License-Identifier: GPL-2.0
/*
 * Read a key that is written in hex: an optional label, and then groups of whole bytes between
 * separators. Anything else is a flaw. Branches depend on where the hex digits stand, but not
 * on their values.
 */

#include "rescue.h"

/* Usual key sizes are 16 digits apart, so no piece of a key can be lost by passing for a label. */
#define MAX_DIGITS_IN_LABEL	14
/* This stands for a zero byte, and for a character of UTF-16 that takes both of its bytes. */
#define UNKNOWN			0x1a

static const char separators[] = " \t\n:-,;.\\\"'`()[]{}";
/* In UTF-8: the byte-order mark, the no-break space and the curly quotation marks. */
static const char * const wide_separators[] = {
	"\ufeff", "\u00a0", "\u2018", "\u2019", "\u201c", "\u201d",
};

/* Returns 1 if @c is from @low to @high, and otherwise 0. */
static unsigned int in_range(u8 c, int low, int high)
{
	return (unsigned int)((low - 1 - c) & (c - high - 1)) >> 31;
}

static bool is_hex(char c)
{
	return in_range(c, '0', '9') | in_range(c | 0x20, 'a', 'f');
}

static bool starts_with(const char *text, const char *start)
{
	return !strncmp(text, start, strlen(start));
}

static void blank_wide_separators(char *text)
{
	size_t i;

	for (; *text; text++)
		for (i = 0; i < COUNT_OF(wide_separators); i++)
			if (starts_with(text, wide_separators[i]))
				memset(text, ' ', strlen(wide_separators[i]));
}

/* Returns the text as a string whose lines end in \n. Windows tools may save it as UTF-16. */
static char *tidy(const char *file, size_t len)
{
	bool is_big_endian = len >= 2 && !memcmp(file, "\xfe\xff", 2);
	bool is_utf16 = is_big_endian || (len >= 2 && !memcmp(file, "\xff\xfe", 2));
	char *text = alloc_secret(len + 1), *end = text, previous = 0, c;
	size_t at;

	for (at = 2 * is_utf16; at + is_utf16 < len; at += 1 + is_utf16) {
		c = file[at + is_big_endian];
		if (!c || (is_utf16 && file[at + !is_big_endian]))
			c = UNKNOWN;
		if (c != '\n' || previous != '\r')
			*end++ = c == '\r' ? '\n' : c;
		previous = c;
	}
	*end = 0;
	blank_wide_separators(text);
	return text;
}

static const char *skip_separators(const char *at)
{
	while (*at && strchr(separators, *at) && !starts_with(at, "\\x"))
		at++;
	return at;
}

/* A label ends at its line's first colon or equals sign, and has a letter that hex has not. */
static const char *skip_label(const char *start)
{
	bool has_other_letter = false;
	size_t digits = 0;
	const char *at;

	for (at = start; *at && *at != '\n' && *at != ':' && *at != '='; at++) {
		digits += is_hex(*at);
		has_other_letter |= *at & 0x80 ||
				    (in_range(*at | 0x20, 'g', 'z') && (*at | 0x20) != 'x');
	}
	if ((*at == ':' || *at == '=') && has_other_letter && digits <= MAX_DIGITS_IN_LABEL)
		return at + 1;
	return start;
}

/* Moves *@cursor past one group of digits. Returns its flaw, or NULL. */
static const char *read_group(struct volume_key *key, const char **cursor)
{
	const char *at = *cursor;
	size_t digits = 0;

	if ((at[1] | 0x20) == 'x' && (at[0] == '0' || at[0] == '\\'))
		at += 2;
	for (; is_hex(*at); at++) {
		u8 *byte = (u8 *)key->bytes + key->size;

		if (key->size == sizeof(key->bytes))
			return "more digits than any key has";
		*byte = *byte << 4 | ((*at & 15) + 9 * in_range(*at | 0x20, 'a', 'f'));
		key->size += digits++ % 2;
	}
	if (*at && *at != '\\' && skip_separators(at) == at)
		return "a character that is neither a hex digit nor a separator";
	if (!digits || digits % 2)
		return "a group of digits that is not whole bytes";
	*cursor = at;
	return NULL;
}

/* Random bytes are hardly ever nearly all printable, or mostly hex digits. */
static bool looks_binary(const char *text)
{
	size_t len, digits = 0, printable = 0;

	for (len = 0; text[len]; len++) {
		digits += is_hex(text[len]);
		printable += in_range(text[len], ' ', '~') | in_range(text[len], '\t', '\n');
	}
	return 8 * printable < 7 * len && 2 * digits < len;
}

static unsigned int line_of(const char *text, const char *at)
{
	unsigned int line = 1;

	while (text < at)
		line += *text++ == '\n';
	return line;
}

struct key_text parse_key_text(struct volume_key *key, const char *file, size_t len)
{
	const char *text = tidy(file, len), *dump = strstr(text, "MK dump:");
	const char *bits = strstr(text, "MK bits:"), *at, *last;
	struct key_text found = { .looks_binary = !dump && looks_binary(text) };

	/* luksDump prints the key last. */
	at = skip_separators(skip_label(dump ?: skip_separators(text)));
	if (dump && bits)
		found.stated_size = strtoul(skip_separators(skip_label(bits)), NULL, 10) / 8;
	found.first_line = line_of(text, at);
	key->size = 0;
	for (last = at; *at && !found.flaw; at = skip_separators(at)) {
		last = at;
		found.flaw = read_group(key, &at);
	}
	found.last_line = line_of(text, last);
	return found;
}
