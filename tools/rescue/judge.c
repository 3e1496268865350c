// SPDX-License-Identifier: GPL-2.0
/*
 * Refuse to write an output whose sample shows a wrong key or layout.
 *
 * The share of noise proves nothing, since sectors that were never written give noise under
 * the right key too. But a wrong key gives nothing else. A mistake that spares some of the data
 * shows when another layout does better or, in CBC, in the first block of each sector.
 */

#include "sample.h"

/* Fewer units than this may look wrong by chance. */
#define MIN_WITNESSES	4
/* A unit on the border between two kinds must not count for a change of one or two bytes. */
#define MIN_MORE_PAIRS	32

struct trial {
	const struct volume *volume;
	const struct volume_key *key;
	struct sample *sample;
	/* How the sample looks with the layout that we were given. */
	struct look looks[UNITS];
	/* The best other layout, and the number of units that it improves. */
	struct layout rival;
	unsigned int rival_gains;
};

static bool is_better(struct look a, struct look b)
{
	return a.kind > b.kind && a.pairs >= b.pairs + MIN_MORE_PAIRS;
}

static void try_rival(struct trial *trial, const struct layout *rival)
{
	unsigned int gains = 0, losses = 0, unit;
	struct look looks[UNITS];

	decrypt_sample(trial->sample, rival, trial->key, looks);
	for (unit = 0; unit < UNITS; unit++) {
		gains += is_better(looks[unit], trial->looks[unit]);
		losses += is_better(trial->looks[unit], looks[unit]);
	}
	if (gains >= MIN_WITNESSES && gains > 2 * losses && gains > trial->rival_gains) {
		trial->rival = *rival;
		trial->rival_gains = gains;
	}
}

static void try_rivals(struct trial *trial)
{
	struct layout rival = trial->volume->layout;

	for (rival.iv = 0; rival.iv < IV_KIND_COUNT; rival.iv++)
		try_rival(trial, &rival);
	rival = trial->volume->layout;
	for (rival.sector_size = BASE_SECTOR_SIZE; rival.sector_size <= MAX_SECTOR_SIZE;
	     rival.sector_size *= 2) {
		rival.iv_large_sectors = false;
		try_rival(trial, &rival);
		rival.iv_large_sectors = true;
		try_rival(trial, &rival);
	}
}

static bool is_all_noise(const struct trial *trial)
{
	size_t unit;

	for (unit = 0; unit < UNITS; unit++)
		if (trial->looks[unit].kind != NOISE)
			return false;
	return true;
}

/* In CBC, a wrong ESSIV turns the first block of every sector into noise, and spares the rest. */
static bool sectors_start_with_noise(const struct trial *trial)
{
	unsigned int spoilt = 0, sound = 0;
	size_t unit;

	for (unit = 0; unit < UNITS; unit += trial->volume->layout.sector_size / UNIT_SIZE) {
		spoilt += trial->looks[unit].kind == NOISE_AT_START;
		sound += trial->looks[unit].kind > NOISE_AT_START;
	}
	return spoilt > sound;
}

/*
 * A wrong plain IV changes only a few bits: a sector of zeros starts with the XOR of our IV
 * and the true one. So look for such sectors that agree on the distance between the two.
 */
static bool zeros_show_other_ivs(const struct trial *trial)
{
	static const u8 zeros[UNIT_SIZE - sizeof(u64)];
	unsigned int spoilt = 0, sound = 0;
	u64 iv, distance, previous = 0;
	size_t at;

	for (at = 0; at < UNITS * UNIT_SIZE; at += trial->volume->layout.sector_size) {
		const u8 *plain = trial->sample->plain + at;

		if (trial->looks[at / UNIT_SIZE].kind == NOISE ||
		    memcmp(plain + sizeof(u64), zeros, sizeof(zeros)))
			continue;
		iv = iv_number(&trial->volume->layout,
			       trial->sample->positions[at / PIECE_SIZE] + at % PIECE_SIZE);
		distance = (iv ^ get_unaligned_le64(plain)) - iv;
		spoilt += distance && distance == previous;
		sound += !distance;
		previous = distance;
	}
	return spoilt >= MIN_WITNESSES && spoilt > 4 * sound;
}

/*
 * In text, those changed bits make characters that occur nowhere but at the start of a sector.
 * The magic numbers of a new file system do that too, so data with zero bytes is not judged.
 */
static bool sectors_start_with_strange_bytes(const struct trial *trial)
{
	unsigned int at_start[256] = {}, strange = 0;
	bool occurs_elsewhere[256] = {};
	size_t at, value;

	for (at = 0; at < UNITS * UNIT_SIZE; at++) {
		if (trial->looks[at / UNIT_SIZE].kind == NOISE)
			continue;
		if (at % trial->volume->layout.sector_size >= sizeof(u64))
			occurs_elsewhere[trial->sample->plain[at]] = true;
		else
			at_start[trial->sample->plain[at]]++;
	}
	for (value = 0; value < 256; value++)
		strange += occurs_elsewhere[value] ? 0 : at_start[value];
	return !occurs_elsewhere[0] && strange >= MIN_WITNESSES;
}

static bool has_wrong_cbc_ivs(const struct trial *trial)
{
	const struct layout *layout = &trial->volume->layout;

	if (layout->chaining != CHAIN_CBC)
		return false;
	return sectors_start_with_noise(trial) ||
	       (layout->iv != IV_ESSIV &&
		(zeros_show_other_ivs(trial) || sectors_start_with_strange_bytes(trial)));
}

static void refuse_wrong_data(struct trial *trial)
{
	const char *stale = trial->volume->header ?
			    "the header may be another volume's, or out of date" : NULL;
	const struct layout *rival = &trial->rival;
	/* This comes first, because each rival overwrites the sample's plain text. */
	bool has_wrong_ivs = has_wrong_cbc_ivs(trial);

	try_rivals(trial);
	if (trial->rival_gains)
		warnx("some of the output would be wrong: the data fits --cipher %s --sector-size %" PRIu64 " %s --iv-large-sectors",
		      cipher_name(rival), rival->sector_size,
		      rival->iv_large_sectors ? "with" : "without");
	else if (is_all_noise(trial))
		warnx("the output would be noise: %s",
		      stale ?: "the key, --cipher, --offset or --skip may be wrong");
	else if (has_wrong_ivs)
		warnx("the start of each sector would be wrong: %s",
		      stale ?: "--offset, --skip or the IV in --cipher may be wrong");
	else
		return;
	if (trial->sample->has_bad_sectors)
		warnx("some of the sample could not be read, and was not judged");
	die("nothing was written; if the volume really holds such data, add --force");
}

void judge_volume(struct volume *volume, const struct volume_key *key, bool force)
{
	struct trial trial = { .volume = volume, .key = key, .sample = read_sample(volume) };

	decrypt_sample(trial.sample, &volume->layout, key, trial.looks);
	volume->contents_size = size_of_contents(trial.sample);
	if (!force)
		refuse_wrong_data(&trial);
}
