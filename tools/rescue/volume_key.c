// SPDX-License-Identifier: GPL-2.0
/* Get the volume key from a file that holds it in binary, or as hex somewhere in a text. */

#include <openssl/crypto.h>

#include "key_text.h"

/* cryptsetup makes a digest take an eighth of a second to check, so this is half a minute. */
#define MAX_CANDIDATES	256

static const size_t usual_rc6_key_sizes[] = { 16, 24, 32 };

struct search {
	const struct volume *volume;
	struct key_text *text;
	/* The key's size, or 0 if nothing tells it. */
	size_t size;
	struct volume_key *key;
	/* The different candidates so far, of which the first @checked were wrong. */
	struct volume_key *candidates;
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
		if (search->candidates[i].size == key->size &&
		    !CRYPTO_memcmp(search->candidates[i].bytes, key->bytes, key->size))
			return true;
	return false;
}

/* Takes @size as next_candidate() does. If there are too many, it adds none. */
static void gather(struct search *search, enum reading reading, size_t size)
{
	size_t cursor = 0, before = search->count;

	while (next_candidate(search->key, search->text, reading, size, &cursor)) {
		if (!fits(search, search->key->size) || is_known(search, search->key))
			continue;
		if (search->count == MAX_CANDIDATES) {
			search->count = before;
			search->gave_up = true;
			return;
		}
		search->candidates[search->count++] = *search->key;
	}
}

static bool try_readings(struct search *search, size_t size)
{
	enum reading reading;

	for (reading = 0; reading < READING_COUNT; reading++) {
		gather(search, reading, size);
		while (search->checked < search->count) {
			*search->key = search->candidates[search->checked++];
			if (is_key_of(search->volume->header, search->key))
				return true;
		}
	}
	return false;
}

/* Any guess is safe here, as the header's digest has the last word. */
static bool find_by_digest(struct search *search)
{
	size_t keys = keys_in_volume_key(&search->volume->layout), i;

	if (try_readings(search, 0))
		return true;
	search->had_right_size = search->count;
	if (search->size)
		return try_readings(search, search->size);
	for (i = 0; i < COUNT_OF(usual_rc6_key_sizes); i++)
		if (try_readings(search, usual_rc6_key_sizes[i] * keys))
			return true;
	return false;
}

/*
 * Without a header there is no digest to test a candidate against, so the text
 * must leave no doubt. Take the first way of reading it that finds any candidate,
 * and of those the longest. If any way of reading finds a different candidate of
 * that length or more, refuse the text.
 */
static bool find_without_digest(struct search *search, const char *name)
{
	size_t likeliest = 0, best = 0, i;
	enum reading reading;

	for (reading = 0; reading < READING_COUNT; reading++) {
		gather(search, reading, 0);
		likeliest = likeliest ?: search->count;
	}
	if (!likeliest || search->gave_up)
		return false;
	for (i = 0; i < likeliest; i++)
		if (search->candidates[i].size > search->candidates[best].size)
			best = i;
	for (i = 0; i < search->count; i++)
		if (i != best && search->candidates[i].size >= search->candidates[best].size)
			die("%s has several possible keys, and no header can tell which; %s", name,
			    search->size ? "keep only one" : "keep only one, or give --key-size");
	*search->key = search->candidates[best];
	return true;
}

/* A key of random bytes is hardly ever all ASCII, or mostly hex. */
static bool looks_binary(const char *file, size_t len, const struct key_text_summary *summary)
{
	u8 is_binary = 0;
	size_t i;

	for (i = 0; i < len; i++)
		is_binary |= file[i] & 0x80;
	return is_binary && summary->digits < len / 2;
}

static void take_binary(struct volume_key *key, const char *file, size_t len)
{
	memcpy(key->bytes, file, len);
	key->size = len;
}

static _Noreturn void refuse(const struct search *search, const char *name, size_t len,
			     const struct key_text_summary *summary)
{
	size_t size = search->size;

	if (search->gave_up)
		warnx("%s has over %d possible keys, which is too many to try; cut it down", name,
		      MAX_CANDIDATES);
	else if (search->volume->header &&
		 (!size || search->had_right_size || (len == size && summary->digits < len / 2)))
		errx(EXIT_WRONG_KEY, "wrong key: %s does not hold this volume's key", name);
	else if (summary->stray)
		warnx("%s: in line %zu a word was left out, as '%c' is no hex digit", name,
		      summary->stray_line, summary->stray);
	if (!size)
		errx(EXIT_WRONG_KEY,
		     "wrong key: %s has %zu bytes or %zu hex digits; an unusual size needs --key-size",
		     name, len, summary->digits);
	errx(EXIT_WRONG_KEY, "wrong key: %s has %zu bytes or %zu hex digits; expected %zu or %zu",
	     name, len, summary->digits, size, 2 * size);
}

static void free_text(int status, void *text)
{
	free_key_text(text);
}

void read_volume_key(struct volume_key *key, const struct volume *volume,
		     const struct options *options)
{
	const char *path = options->key_file.path;
	const char *name = strcmp(path, "-") ? path : "the input";
	struct search search = { .volume = volume, .key = key, .size = options->key_size };
	struct key_text_summary summary;
	size_t len;
	char *file = read_secret(&options->key_file, &len);

	search.candidates = alloc_secret(MAX_CANDIDATES * sizeof(*search.candidates));
	search.text = parse_key_text(file, len, &summary);
	on_exit(free_text, search.text);

	if (volume->header) {
		search.size = crypt_get_volume_key_size(volume->header);
		if (fits(&search, len)) {
			take_binary(key, file, len);
			if (is_key_of(volume->header, key))
				return;
		}
		if (find_by_digest(&search))
			return;
	} else if (fits(&search, len) && (search.size || looks_binary(file, len, &summary))) {
		take_binary(key, file, len);
		return;
	} else if (find_without_digest(&search, name)) {
		return;
	}
	refuse(&search, name, len, &summary);
}
