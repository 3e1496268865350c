// SPDX-License-Identifier: GPL-2.0
/* Look for signs that a key was mistyped or misread, for when no digest can confirm it. */

#include "key_text.h"

/*
 * This many unused hex digits in a row may be a lost piece of the key. A piece whose loss leaves
 * another usual key size has 16 digits or more, and damage may have taken a few of those.
 */
#define MIN_PIECE	12

static bool is_used(const struct key_text *text, const struct candidate *chosen, size_t i)
{
	return i >= chosen->first && i < chosen->end && text->words[i].is_in[chosen->reading];
}

/* About three characters in four are hex digits, or the letter O typed for a zero. */
static bool is_nearly_hex(const struct word *word)
{
	return word->len - word->hex - word->letter_o <= (word->len + 3) / 4;
}

static bool is_hex_of_length(const struct key_text *text, size_t i, unsigned int len)
{
	return i < text->count && !text->words[i].stray && text->words[i].len == len;
}

/*
 * Is word @i mistyped hex, and not prose? A long word is if it is nearly hex. A short one, such
 * as the "4g" in "1f 4g 7a", must also stand between two hex words of its own length. One such
 * neighbour is enough if the word's only flaw is the letter O.
 */
static bool is_typo(const struct key_text *text, size_t i)
{
	const struct word *word = &text->words[i];
	int alike = is_hex_of_length(text, i - 1, word->len) +
		    is_hex_of_length(text, i + 1, word->len);

	return word->stray && word->len > 1 && is_nearly_hex(word) &&
	       (word->len >= MIN_PIECE || alike + (word->hex + word->letter_o == word->len) >= 2);
}

const struct word *find_typo(const struct key_text *text)
{
	size_t i;

	for (i = 0; i < text->count; i++)
		if (is_typo(text, i))
			return &text->words[i];
	return NULL;
}

/* A hex dump starts each line with an offset, such as 00000010. */
static bool is_offset(const struct word *word)
{
	return word->len >= 6 && word->len <= 8 && !strncmp(word->at, "00000", word->len - 3);
}

/*
 * We read 0x5 as the byte 05, but it may have lost its second digit. That is likely if the text
 * writes other bytes with a leading zero, or if a garbled character follows it.
 */
static const struct word *find_half_byte(const struct key_text *text,
					 const struct candidate *chosen)
{
	const struct word *word, *padded = NULL;
	bool has_leading_zeros = false;

	for (word = text->words + chosen->first; word < text->words + chosen->end; word++) {
		if (!word->is_in[chosen->reading])
			continue;
		/* In UTF-8, the bytes from 0xc3 to 0xdf start the letters of other alphabets. */
		if (word->is_padded && (word->at[2] == '?' || (u8)(word->at[2] - 0xc3) <= 0x1c))
			return word;
		has_leading_zeros |= !word->is_padded & (word->at[0] == '0');
		padded = word->is_padded ? word : padded;
	}
	return has_leading_zeros ? padded : NULL;
}

/*
 * A key that has lost a mistyped word can still have the right length, if line numbers or offsets
 * were read as its digits. So look for a typo next to the key's words, and for lines of the key
 * that start with an offset or a number.
 */
static const struct word *find_filler(const struct key_text *text, const struct candidate *chosen)
{
	size_t i, numbered = 0;

	for (i = chosen->first; i < chosen->end; i++) {
		const struct word *word = &text->words[i];

		if (!is_used(text, chosen, i))
			continue;
		if (i && is_typo(text, i - 1) && word[-1].len == word->len)
			return word - 1;
		/* The text to the right of a hex dump's columns can look like a typo. */
		if (chosen->reading != READ_COLUMNS && i + 1 < text->count &&
		    is_typo(text, i + 1) && word[1].len == word->len)
			return word + 1;
		if (is_used(text, chosen, i - 1) && word[-1].line == word->line)
			continue;
		numbered += is_used(text, chosen, i + 1) && word[1].line == word->line &&
			    word[1].len != word->len && word->decimal == word->len;
		if (is_offset(word) || numbered > 1)
			return word;
	}
	return NULL;
}

/*
 * Count the digits in each row of nearly hex words that @chosen leaves out. A row that reaches
 * the limit may be a piece of the key.
 *
 * The limit is higher for a decimal row, which is more likely a date or a size. It is higher
 * too if @size_is_sure and the row is decimal or does not touch the key: then a checksum or a
 * salt with half as many digits as the key is allowed.
 */
const struct word *find_doubt(const struct key_text *text, const struct candidate *chosen,
			      const struct layout *layout, bool size_is_sure)
{
	size_t first, end, digits, limit;
	bool is_decimal;

	for (first = 0; first < text->count; first = end + 1) {
		digits = 0;
		is_decimal = true;
		for (end = first; end < text->count && !is_used(text, chosen, end) &&
		     is_nearly_hex(&text->words[end]); end++) {
			const struct word *word = &text->words[end];

			/* Neither words such as "for" nor the offsets of a hex dump count. */
			if ((word->len < 6 && word->stray && !is_typo(text, end)) || is_offset(word))
				continue;
			digits += word->hex + word->letter_o;
			is_decimal &= word->decimal == word->len;
		}
		if (size_is_sure && (is_decimal || end < chosen->first || first > chosen->end))
			limit = chosen->key.size + MIN_PIECE / 2;
		else
			limit = is_decimal ? 15 * keys_in_volume_key(layout) : MIN_PIECE;
		if (digits >= limit)
			return &text->words[first];
	}
	return find_filler(text, chosen) ?: find_half_byte(text, chosen);
}
