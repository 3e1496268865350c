// SPDX-License-Identifier: GPL-2.0
/*
 * A text is cut into words of letters and digits, and the words that are hex
 * are strung together in several ways. Branches here depend on where the hex
 * digits stand, but not on their values.
 */

#include "key_text.h"

/* Fewer digits than this, beside other words, are taken for a date or the like. */
#define MIN_DIGITS_IN_LINE	16

/* A cell is a digit's value in its low four bits, and these. */
#define VALUE		0x0f
#define STARTS_WORD	0x10
#define STARTS_RUN	0x20

struct cells {
	u8 *at;
	size_t count;
};

struct key_text {
	struct cells readings[READING_COUNT];
};

struct parser {
	struct key_text *text;
	struct key_text_summary *summary;
	/* The words are gathered here, as READ_NEIGHBOURS has them. */
	struct cells *all;
	size_t line_number, line_start, word_start;
	bool word_has_prefix, run_is_broken;
	/* The first character of the word, and of the line, that is no hex digit. */
	char word_stray, line_stray;
};

/* All ones if @c is from @low to @high, and otherwise zero. */
static int range_mask(int c, int low, int high)
{
	return ((low - 1 - c) & (c - high - 1)) >> 8;
}

/* Returns -1 if @c is no hex digit. */
static int hex_value(u8 c)
{
	return (range_mask(c, '0', '9') & (c - '0' + 1)) +
	       (range_mask(c | 0x20, 'a', 'f') & ((c | 0x20) - 'a' + 11)) - 1;
}

static void end_word(struct parser *parser)
{
	struct cells *all = parser->all;
	u8 *word = all->at + parser->word_start;

	if (parser->word_stray) {
		all->count = parser->word_start;
		parser->run_is_broken = true;
		parser->line_stray = parser->line_stray ?: parser->word_stray;
	} else if (all->count > parser->word_start) {
		/* C prints the byte 05 as 0x5. */
		if (parser->word_has_prefix && all->count - parser->word_start == 1) {
			all->at[all->count++] = *word;
			*word = 0;
		}
		*word |= STARTS_WORD | (parser->run_is_broken ? STARTS_RUN : 0);
		parser->run_is_broken = false;
	}
	parser->word_start = all->count;
	parser->word_has_prefix = false;
	parser->word_stray = 0;
}

/* The x of "0x" or "\x" starts a word. Any other spoils it, like any letter after f. */
static void add_letter(struct parser *parser, char letter)
{
	struct cells *all = parser->all;
	bool is_first = all->count == parser->word_start;

	if (letter == 'x' && !parser->word_stray && (is_first || !all->at[all->count - 1])) {
		all->count -= !is_first;
		end_word(parser);
		parser->word_has_prefix = true;
	} else if (!parser->word_stray) {
		parser->word_stray = letter;
	}
}

static size_t word_length(const struct cells *cells, size_t start)
{
	size_t end = start + 1;

	while (end < cells->count && !(cells->at[end] & STARTS_WORD))
		end++;
	return end - start;
}

/* Add the line's longest run to a reading. A column's words are all of one length. */
static void add_longest_run(struct parser *parser, enum reading reading)
{
	struct cells *all = parser->all, *to = &parser->text->readings[reading];
	size_t at, len, previous_len = 0, start = 0, best = 0, best_len = 0;

	for (at = parser->line_start; at < all->count; at += len, previous_len = len) {
		len = word_length(all, at);
		if (!previous_len || all->at[at] & STARTS_RUN ||
		    (reading == READ_COLUMNS && len != previous_len))
			start = at;
		if (at + len - start > best_len) {
			best = start;
			best_len = at + len - start;
		}
	}
	if (best_len < MIN_DIGITS_IN_LINE &&
	    (parser->line_stray || best_len < all->count - parser->line_start))
		return;
	for (at = best; at < best + best_len; at++, to->count++)
		to->at[to->count] = (all->at[at] & ~STARTS_RUN) | (to->count ? 0 : STARTS_RUN);
}

static void end_line(struct parser *parser)
{
	struct key_text_summary *summary = parser->summary;

	end_word(parser);
	add_longest_run(parser, READ_LINES);
	add_longest_run(parser, READ_COLUMNS);
	parser->line_number++;
	if (!summary->stray && parser->line_stray &&
	    parser->all->count - parser->line_start >= MIN_DIGITS_IN_LINE) {
		summary->stray = parser->line_stray;
		summary->stray_line = parser->line_number;
	}
	parser->line_start = parser->all->count;
	parser->line_stray = 0;
}

/* Returns the index of the last character of the terminal code, such as a colour, at @at. */
static size_t skip_escape(const char *text, size_t len, size_t at)
{
	if (at + 1 == len || text[at + 1] != '[')
		return at;
	for (at += 2; at < len && text[at] >= ' ' && text[at] < '@'; at++)
		;
	return at;
}

/* Zero bytes count for nothing and other bytes outside ASCII as blanks, so UTF-16 works too. */
static void parse(struct parser *parser, const char *text, size_t len)
{
	bool after_return = false;
	size_t at;

	for (at = 0; at < len; at++) {
		u8 c = text[at];
		int value = hex_value(c);

		if (value >= 0)
			parser->all->at[parser->all->count++] = value;
		else if (!c)
			continue;
		else if (c == '\e')
			at = skip_escape(text, len, at);
		else if (range_mask(c | 0x20, 'a', 'z'))
			add_letter(parser, c | 0x20);
		else if (c == '\r' || (c == '\n' && !after_return))
			end_line(parser);
		else
			end_word(parser);
		after_return = c == '\r';
	}
	end_line(parser);
}

struct key_text *parse_key_text(const char *text, size_t len, struct key_text_summary *summary)
{
	struct key_text *parsed = crypt_safe_alloc(sizeof(*parsed));
	struct parser parser = { .text = parsed, .summary = summary, .run_is_broken = true };
	struct cells *words;
	size_t i;

	/* One cell a character is enough: "0x5" makes two cells, but has three characters. */
	for (i = 0; i < READING_COUNT; i++) {
		if (parsed)
			parsed->readings[i].at = crypt_safe_alloc(len + 1);
		if (!parsed || !parsed->readings[i].at)
			die("out of memory");
	}
	*summary = (struct key_text_summary){};
	parser.all = &parsed->readings[READ_NEIGHBOURS];
	parse(&parser, text, len);
	summary->digits = parsed->readings[READ_LINES].count;

	words = &parsed->readings[READ_WORDS];
	words->count = parser.all->count;
	for (i = 0; i < words->count; i++)
		words->at[i] = parser.all->at[i] | (parser.all->at[i] & STARTS_WORD ? STARTS_RUN : 0);
	return parsed;
}

void free_key_text(struct key_text *text)
{
	size_t i;

	for (i = 0; i < READING_COUNT; i++)
		crypt_safe_free(text->readings[i].at);
	crypt_safe_free(text);
}

/* How many digits the run has from @start on, counting no further than past @limit. */
static size_t rest_of_run(const struct cells *cells, size_t start, size_t limit)
{
	size_t len = 1;

	while (len <= limit && start + len < cells->count && !(cells->at[start + len] & STARTS_RUN))
		len++;
	return len;
}

bool next_candidate(struct volume_key *key, const struct key_text *text, enum reading reading,
		    size_t size, size_t *cursor)
{
	const struct cells *cells = &text->readings[reading];
	size_t limit = 2 * (size ?: sizeof(key->bytes)), i;

	while (*cursor < cells->count && limit <= 2 * sizeof(key->bytes)) {
		size_t start = (*cursor)++, digits;
		const u8 *at = cells->at + start;

		if (!(*at & (size ? STARTS_WORD : STARTS_RUN)))
			continue;
		digits = rest_of_run(cells, start, limit);
		if (size && digits > limit && at[limit] & STARTS_WORD)
			digits = limit;
		if (digits % 2 || digits > limit || (size && digits < limit))
			continue;
		key->size = digits / 2;
		for (i = 0; i < key->size; i++)
			key->bytes[i] = (at[2 * i] & VALUE) << 4 | (at[2 * i + 1] & VALUE);
		return true;
	}
	return false;
}
