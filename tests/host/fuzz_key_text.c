// SPDX-License-Identifier: GPL-2.0
/*
 * Usage: fuzz_key_text SEED COUNT
 * Write random keys down in random styles, and rc6-rescue's parser must find them.
 * Then damage the texts, and it must stay inside its buffers.
 */

#include "../../tools/rescue/key_text.h"
#include "../lib/random.h"

#define PICK(choices)	((choices)[below(COUNT_OF(choices))])

static const char * const prefixes[] = { "", "", "0x", "0X", "\\x" };
static const char * const separators[] = { " ", ":", "-", ", ", "\t", "\", \"", "\xc2\xa0" };
static const char * const line_ends[] = { "\n", "\r\n", "\r", " \\\n", "\n\n" };
static const char * const margins[] = { "", "", "  ", "> ", "# ", "part one: ", "\e[32m" };
static const char * const other_text[] = {
	"", "MK dump:\t", "key=", "'", "Saved on 2024-03-01 for sda2: ", "a bad cafe ", "\xef\xbb\xbf",
	"\nUUID: 50f004c7-c64c-46b3-8096-65543c906b79\n", "0 4096 crypt rc6-xts-plain64 ",
};

static uint64_t state;

static size_t below(size_t limit)
{
	return random_next(&state) % limit;
}

static size_t write_down(char *text, const struct volume_key *key)
{
	const char *prefix = PICK(prefixes), *separator = PICK(separators);
	const char *line_end = PICK(line_ends), *margin = PICK(margins);
	const char *digits = below(2) ? "%02x" : "%02X";
	size_t per_word = 1 << below(8), per_line = 16 << below(4), i;
	char *end = stpcpy(text, PICK(other_text));

	for (i = 0; i < key->size; i++) {
		if (i && i % per_line == 0)
			end += sprintf(end, "%s%s%s", line_end, margin, prefix);
		else if (i % per_word == 0)
			end += sprintf(end, "%s%s", i ? separator : "", prefix);
		end += sprintf(end, digits, (u8)key->bytes[i]);
	}
	return end + sprintf(end, "%s%s", line_end, PICK(other_text)) - text;
}

static size_t damage(char *text, size_t len)
{
	static const char special[] = "\e[x0\r\n\0 ";
	size_t count;

	for (count = 1 << below(8); count; count--)
		text[below(len)] = below(2) ? (char)below(256) : PICK(special);
	return below(2) ? len : below(len);
}

static bool finds(const char *text, size_t len, const struct volume_key *key)
{
	/* The copy has no slack, so ASan sees a read past its end. */
	char *copy = memcpy(malloc(len), text, len);
	struct key_text_summary summary;
	struct key_text *parsed = parse_key_text(copy, len, &summary);
	struct volume_key candidate;
	enum reading reading;
	size_t cursor, size;
	bool found = false;

	for (reading = 0; reading < READING_COUNT; reading++)
		for (size = 0; size <= key->size; size += key->size)
			for (cursor = 0; next_candidate(&candidate, parsed, reading, size, &cursor);)
				found |= candidate.size == key->size &&
					 !memcmp(candidate.bytes, key->bytes, key->size);
	free_key_text(parsed);
	free(copy);
	return found;
}

int main(int argc, char **argv)
{
	static const size_t sizes[] = { 16, 24, 32, 48, 64, 128, 504 };
	struct volume_key key;
	char text[16384];
	size_t len;
	int count;

	if (argc != 3)
		errx(2, "usage: fuzz_key_text SEED COUNT");
	state = strtoull(argv[1], NULL, 10);
	for (count = atoi(argv[2]); count > 0; count--) {
		key.size = PICK(sizes);
		random_fill(&state, (u8 *)key.bytes, key.size);
		len = write_down(text, &key);
		if (!finds(text, len, &key))
			die("the key was not found in:\n%s", text);
		finds(text, damage(text, len), &key);
	}

	key.size = MAX_VOLUME_KEY_SIZE;
	memset(key.bytes, 0x11, key.size);
	memset(text, '1', sizeof(text));
	if (!finds(text, 2 * key.size, &key) || finds(text, 2 * key.size + 2, &key))
		die("the longest key was not found, or a longer word was taken for it");
	return 0;
}
