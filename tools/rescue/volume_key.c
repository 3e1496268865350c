// SPDX-License-Identifier: GPL-2.0
/* Get the volume key from a file that holds it in binary or in hex. */

#include "rescue.h"

/* PBKDF2 pads only a key that is shorter than a block of its hash. */
#define MAX_HASH_BLOCK_SIZE	128

#define wrong_key(...)		errx(EXIT_WRONG_KEY, "wrong key: " __VA_ARGS__)

struct key_source {
	const struct volume *volume;
	const char *name, *file;
	/* The file's length, and the key's size or 0 if nothing tells it. */
	size_t len, size;
};

/* If no digest can confirm it, a key of an unusual size is likely a mistake. */
static bool fits(const struct key_source *source, size_t size)
{
	const struct layout *layout = &source->volume->layout;
	size_t keys = keys_in_volume_key(layout);

	if (source->size)
		return size == source->size;
	if (source->volume->header)
		return is_key_size(layout, size);
	return size == 16 * keys || size == 24 * keys || size == 32 * keys;
}

/* Takes the file's bytes as the key, and returns whether the header, if any, agrees. */
static bool try_binary(struct volume_key *key, const struct key_source *source)
{
	if (!fits(source, source->len))
		return false;
	key->size = source->len;
	memcpy(key->bytes, source->file, key->size);
	return !source->volume->header || is_key_of(source->volume->header, key);
}

/* @size is that of the key in @place. */
static _Noreturn void refuse(const struct key_source *source, const char *place, size_t size)
{
	if (fits(source, size))
		wrong_key("%s does not hold this volume's key", source->name);
	if (source->size)
		wrong_key("%s has %zu bytes of key%s; expected %zu", source->name, size, place,
			  source->size);
	wrong_key("%s has %zu bytes of key%s; an unusual size needs --key-size", source->name, size,
		  place);
}

static _Noreturn void refuse_binary(const struct key_source *source)
{
	size_t len = source->len;

	len -= len > 2 && source->file[len - 1] == '\n';
	len -= len < source->len && !fits(source, len) && source->file[len - 1] == '\r';
	if (len < source->len && fits(source, len))
		wrong_key("%s has a newline after %zu bytes; add --keyfile-size %zu", source->name,
			  len, len);
	refuse(source, "", source->len);
}

static void read_key(struct volume_key *key, struct key_source *source)
{
	struct crypt_device *header = source->volume->header;
	struct key_text text;
	char lines[64];

	/* Given a size or a digest, even a key that looks like text can be known for binary. */
	if ((header || source->size) && try_binary(key, source))
		return;
	text = parse_key_text(key, source->file, source->len);
	if (text.looks_binary) {
		if (header || !try_binary(key, source))
			refuse_binary(source);
		return;
	}
	if (text.flaw)
		wrong_key("line %u of %s has %s", text.last_line, source->name, text.flaw);

	if (!source->size && is_key_size(&source->volume->layout, text.stated_size))
		source->size = text.stated_size;
	snprintf(lines, sizeof(lines), text.first_line < text.last_line ? " in lines %u to %u" :
		 " in line %u", text.first_line, text.last_line);
	if (!fits(source, key->size) || (header && !is_key_of(header, key)))
		refuse(source, key->size ? lines : "", key->size);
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

void read_volume_key(struct volume_key *key, const struct volume *volume,
		     const struct options *options)
{
	struct key_source source = { .volume = volume, .size = options->key_size };
	const char *path = options->key_file.path;

	source.name = strcmp(path, "-") ? path : "the input";
	source.file = read_secret(&options->key_file, &source.len);
	if (!source.size && volume->header)
		source.size = crypt_get_volume_key_size(volume->header);
	read_key(key, &source);
	if (volume->header && !source.size && key->size <= MAX_HASH_BLOCK_SIZE)
		refuse_unsure_size(key, source.name);
}
