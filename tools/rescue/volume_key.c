// SPDX-License-Identifier: GPL-2.0
/* Get the volume key from a file that holds it in binary, or as hex somewhere in a text. */

#include <openssl/crypto.h>

#include "key_text.h"

/* cryptsetup makes a digest take an eighth of a second to check, so this is half a minute. */
#define MAX_CANDIDATES		256
/* PBKDF2 pads only a key that is shorter than a block of its hash. */
#define MAX_HASH_BLOCK_SIZE	128

static const size_t usual_rc6_key_sizes[] = { 16, 24, 32 };

struct search {
	const struct volume *volume;
	const char *name, *file;
	struct key_text text;
	/* The file's length, and the key's size or 0 if nothing tells it. */
	size_t len, size;
	/* The different candidates so far, of which the first @checked were wrong. */
	struct candidate *candidates;
	size_t count, checked;
	bool gave_up, had_right_size;
};

/* If no digest can confirm it, a candidate of an unusual size is likely a mistake. */
static bool fits(const struct search *search, size_t size)
{
	const struct layout *layout = &search->volume->layout;
	size_t i;

	if (search->size)
		return size == search->size;
	if (search->volume->header)
		return is_key_size(layout, size);
	for (i = 0; i < COUNT_OF(usual_rc6_key_sizes); i++)
		if (size == usual_rc6_key_sizes[i] * keys_in_volume_key(layout))
			return true;
	return false;
}

static bool is_known(const struct search *search, const struct volume_key *key)
{
	size_t i;

	for (i = 0; i < search->count; i++)
		if (search->candidates[i].key.size == key->size &&
		    !CRYPTO_memcmp(search->candidates[i].key.bytes, key->bytes, key->size))
			return true;
	return false;
}

/* Takes @size as next_candidate() does. If there are too many, it adds none. */
static void gather(struct search *search, enum reading reading, size_t size)
{
	struct candidate *found = &search->candidates[MAX_CANDIDATES];
	size_t cursor = 0, before = search->count;

	found->reading = reading;
	while (next_candidate(found, &search->text, size, &cursor)) {
		if (!fits(search, found->key.size) || is_known(search, &found->key))
			continue;
		if (search->count == MAX_CANDIDATES) {
			search->count = before;
			search->gave_up = true;
			return;
		}
		search->candidates[search->count++] = *found;
	}
}

static bool try_readings(struct search *search, struct volume_key *key, size_t size)
{
	enum reading reading;

	for (reading = 0; reading < READING_COUNT; reading++) {
		gather(search, reading, size);
		while (search->checked < search->count) {
			*key = search->candidates[search->checked++].key;
			if (is_key_of(search->volume->header, key))
				return true;
		}
	}
	return false;
}

/* Any guess is safe here, as the header's digest has the last word. */
static bool find_by_digest(struct search *search, struct volume_key *key)
{
	size_t keys = keys_in_volume_key(&search->volume->layout), i;

	if (try_readings(search, key, 0))
		return true;
	search->had_right_size = search->count;
	if (search->size)
		return try_readings(search, key, search->size);
	for (i = 0; i < COUNT_OF(usual_rc6_key_sizes); i++)
		if (try_readings(search, key, usual_rc6_key_sizes[i] * keys))
			return true;
	return false;
}

/*
 * The digest is PBKDF2, which pads a key with zeros and so cannot confirm its size. A key
 * of whole 64-bit words may end in a zero byte or two by chance. Any other key may have
 * been padded if it ends in zero, and may have lost zeros if it is just short of a word.
 */
static void refuse_unsure_size(const struct volume_key *key, const char *name)
{
	const char *end = key->bytes + key->size;

	if (key->size % 8 ? key->size % 8 >= 6 || !end[-1] : !(end[-1] | end[-2] | end[-3]))
		die("%s has the key, but zeros may have been added to its end or lost from it, and the header has no keyslot to tell its size; give the key as it was made, with --key-size",
		    name);
}

static void warn_of_typo(const struct search *search)
{
	const struct word *typo = find_typo(&search->text);

	if (typo)
		warnx("%s: in line %u, '%c' is no hex digit", search->name, typo->line, typo->stray);
}

/*
 * Without a header there is no digest to test a candidate against, so the text
 * must leave no doubt. Take the first way of reading it that finds any candidate,
 * and of those the longest. Refuse the text if any way of reading finds a different
 * candidate of that length or more, or if the one taken may be a part of the key.
 */
static bool find_without_digest(struct search *search, struct volume_key *key)
{
	const struct layout *layout = &search->volume->layout;
	const char *remedy = search->size ? "" : ", or give --key-size";
	const struct candidate *all = search->candidates, *best = all;
	const struct word *doubt;
	size_t likeliest = 0, rivals = 0, i;
	enum reading reading;

	for (reading = 0; reading < READING_COUNT; reading++) {
		gather(search, reading, 0);
		likeliest = likeliest ?: search->count;
	}
	if (!likeliest || search->gave_up)
		return false;
	for (i = 0; i < likeliest; i++)
		if (all[i].key.size > best->key.size)
			best = &all[i];
	for (i = 0; i < search->count; i++)
		rivals += &all[i] != best && all[i].key.size >= best->key.size;
	*key = best->key;
	doubt = find_doubt(&search->text, best, layout,
			   search->size || key->size == 32 * keys_in_volume_key(layout));
	if (!rivals && !doubt)
		return true;
	warn_of_typo(search);
	if (doubt)
		warnx("%s: no header can tell what in line %u is part of the key", search->name,
		      doubt->line);
	if (rivals)
		die("%s has several possible keys, and no header can tell which; keep only one%s",
		    search->name, remedy);
	errx(EXIT_WRONG_KEY, "wrong key: correct or remove that line%s", remedy);
}

/* A key of random bytes is hardly ever all ASCII, or mostly hex. */
static bool looks_binary(const struct search *search)
{
	u8 is_binary = 0;
	size_t i;

	for (i = 0; i < search->len; i++)
		is_binary |= search->file[i] & 0x80;
	return is_binary && search->text.digits_in_lines < search->len / 2;
}

static _Noreturn void refuse(const struct search *search)
{
	size_t size = search->size, len = search->len, digits = search->text.digits_in_lines;
	size_t trimmed = len - (len > 2 && search->file[len - 1] == '\n');
	const char *name = search->name;

	trimmed -= trimmed < len && !fits(search, trimmed) && search->file[len - 2] == '\r';
	if (looks_binary(search) && trimmed < len && fits(search, trimmed))
		errx(EXIT_WRONG_KEY,
		     "wrong key: %s has a newline after %zu bytes; add --keyfile-size %zu", name,
		     trimmed, trimmed);
	warn_of_typo(search);
	if (search->gave_up)
		warnx("%s has over %d possible keys, which is too many to try; cut it down", name,
		      MAX_CANDIDATES);
	else if (search->volume->header &&
		 (!size || search->had_right_size || (len == size && digits < len / 2)))
		errx(EXIT_WRONG_KEY, "wrong key: %s does not hold this volume's key", name);
	if (!size)
		errx(EXIT_WRONG_KEY,
		     "wrong key: %s has %zu bytes or %zu hex digits; an unusual size needs --key-size",
		     name, len, digits);
	errx(EXIT_WRONG_KEY, "wrong key: %s has %zu bytes or %zu hex digits; expected %zu or %zu",
	     name, len, digits, size, 2 * size);
}

void read_volume_key(struct volume_key *key, const struct volume *volume,
		     const struct options *options)
{
	const char *path = options->key_file.path, *dump;
	struct search search = { .volume = volume, .size = options->key_size };
	struct crypt_device *header = volume->header;

	search.name = strcmp(path, "-") ? path : "the input";
	search.file = read_secret(&options->key_file, &search.len);
	search.candidates = alloc_secret((MAX_CANDIDATES + 1) * sizeof(*search.candidates));
	parse_key_text(&search.text, search.file, search.len, !header);

	/* The output of luksDump states the size, and so shows if a whole line is missing. */
	dump = strstr(search.text.chars, "mk bits:");
	if (!search.size && header)
		search.size = crypt_get_volume_key_size(header);
	else if (!search.size && dump && is_key_size(&volume->layout, atoi(dump + 8) / 8))
		search.size = atoi(dump + 8) / 8;

	if (fits(&search, search.len) && (header || options->key_size || looks_binary(&search))) {
		key->size = search.len;
		memcpy(key->bytes, search.file, key->size);
	}
	if (!(header ? (key->size && is_key_of(header, key)) || find_by_digest(&search, key) :
		       key->size || find_without_digest(&search, key)))
		refuse(&search);
	if (header && !search.size && key->size <= MAX_HASH_BLOCK_SIZE)
		refuse_unsure_size(key, search.name);
}
