// SPDX-License-Identifier: GPL-2.0
/*
 * A text is cut into words of letters and digits, and the words that are hex
 * are strung together in several ways. Branches here depend on where the hex
 * digits stand, but not on their values.
 */

#include "key_text.h"

/* Fewer digits than this, beside other words, are taken for a date or the like. */
#define MIN_DIGITS_IN_LINE	16
/* This stands for "0x" or "\x" once all else is in lower case. */
#define PREFIX			'X'

/* Returns 1 if @c is from @low to @high, and otherwise 0. */
static unsigned int in_range(u8 c, int low, int high)
{
	return (unsigned int)((low - 1 - c) & (c - high - 1)) >> 31;
}

static bool is_in_word(char c)
{
	return in_range(c, '0', '9') | in_range(c, 'a', 'z');
}

/* Zero bytes are left out, and other bytes outside ASCII end a word, so UTF-16 works too. */
static char *tidy(const char *file, size_t len)
{
	char *chars = alloc_secret(len + 3), *end = stpcpy(chars, " "), previous = 0;
	size_t at;

	for (at = 0; at < len; at++) {
		char c = file[at] | in_range(file[at], 'A', 'Z') << 5;

		if (c == '\e' && at + 1 < len && file[at + 1] == '[') {
			for (at += 2; at < len && in_range(file[at], ' ', '?'); at++)
				;
		} else if (c == 'x' && (end[-1] == '0' || end[-1] == '\\')) {
			end[-1] = ' ';
			*end++ = PREFIX;
		} else if (c == 'x' && !is_in_word(end[-1])) {
			*end++ = ' ';
		} else if (c && c != '\e' && (c != '\n' || previous != '\r')) {
			*end++ = c == '\r' ? '\n' : c;
		}
		previous = c ?: previous;
	}
	end[0] = '\n';
	end[1] = 0;
	return chars;
}

/* Returns the word's last character. */
static char *add_word(struct key_text *text, char *at, unsigned int line)
{
	struct word *word = &text->words[text->count++];

	*word = (struct word){ .line = line, .is_padded = at[-1] == PREFIX && !is_in_word(at[1]) };
	if (word->is_padded)
		*--at = '0';
	for (word->at = at; is_in_word(*at); at++, word->len++) {
		word->decimal += in_range(*at, '0', '9');
		word->hex += in_range(*at, '0', '9') | in_range(*at, 'a', 'f');
		word->letter_o += *at == 'o';
		if (*at > 'f')
			word->stray = *at;
	}
	word->is_in[READ_NEIGHBOURS] = !word->stray;
	word->is_in[READ_WORDS] = !word->stray;
	return at - 1;
}

/* If the last five words are a UUID, they become one word that is not hex. */
static void skip_uuid(struct key_text *text)
{
	static const unsigned int lengths[] = { 12, 4, 4, 4, 8 };
	struct word *word = text->words + text->count;
	size_t i;

	for (i = 0; i < COUNT_OF(lengths); i++)
		if ((--word)->hex != lengths[i] || word->stray)
			return;
	*word = (struct word){ .at = word->at, .len = 36, .line = word->line, .stray = '-' };
	text->count = word - text->words + 1;
}

/* Add a line's longest run to a reading, and return its length. A column's words are alike. */
static size_t add_longest_run(struct word *words, size_t count, enum reading reading)
{
	size_t i, first = 0, digits = 0, best = 0, best_end = 0, best_digits = 0, all = 0;

	for (i = 0; i < count; all += words[i++].len) {
		if (words[i].stray)
			continue;
		if (!i || words[i - 1].stray ||
		    (reading == READ_COLUMNS && words[i].len != words[i - 1].len)) {
			first = i;
			digits = 0;
		}
		digits += words[i].len;
		if (digits > best_digits) {
			best = first;
			best_end = i + 1;
			best_digits = digits;
		}
	}
	if (best_digits < MIN_DIGITS_IN_LINE && best_digits < all)
		return 0;
	for (i = best; i < best_end; i++)
		words[i].is_in[reading] = true;
	return best_digits;
}

void parse_key_text(struct key_text *text, const char *file, size_t len, bool skip_uuids)
{
	unsigned int line = 1;
	size_t first = 0, words = 0;
	char *at;

	*text = (struct key_text){ .chars = tidy(file, len) };
	for (at = text->chars; *at; at++)
		words += is_in_word(at[0]) && !is_in_word(at[1]);
	text->words = alloc_secret((words + 1) * sizeof(*text->words));
	for (at = text->chars; *at; at++) {
		if (is_in_word(*at)) {
			at = add_word(text, at, line);
			if (skip_uuids && text->count - first >= 5)
				skip_uuid(text);
		} else if (*at == '\n') {
			text->digits_in_lines += add_longest_run(text->words + first,
								 text->count - first, READ_LINES);
			add_longest_run(text->words + first, text->count - first, READ_COLUMNS);
			first = text->count;
			line++;
		}
	}
}

/* Returns how many digits @key has now, which may be more than it has room for. */
static size_t append(struct volume_key *key, size_t digits, const struct word *word)
{
	size_t i;

	for (i = 0; i < word->len && digits + i < 2 * sizeof(key->bytes); i++) {
		char *byte = &key->bytes[(digits + i) / 2];

		*byte = (u8)*byte << 4 | ((word->at[i] & 15) + 9 * in_range(word->at[i], 'a', 'f'));
	}
	return digits + word->len;
}

bool next_candidate(struct candidate *found, const struct key_text *text, size_t size,
		    size_t *cursor)
{
	enum reading reading = found->reading;
	size_t digits, i;

	while ((found->first = (*cursor)++) < text->count) {
		if (!text->words[found->first].is_in[reading])
			continue;
		digits = 0;
		for (i = found->first; i < text->count && (!size || digits < 2 * size); i++) {
			if (text->words[i].is_in[reading]) {
				digits = append(&found->key, digits, &text->words[i]);
				found->end = i + 1;
			}
			if (reading == READ_WORDS || (reading == READ_NEIGHBOURS && found->end <= i))
				break;
		}
		if (!size)
			*cursor = found->end;
		found->key.size = digits / 2;
		if (size ? digits == 2 * size : !(digits % 2) && digits <= 2 * MAX_VOLUME_KEY_SIZE)
			return true;
	}
	return false;
}
