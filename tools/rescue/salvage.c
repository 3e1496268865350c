// SPDX-License-Identifier: GPL-2.0
/* When libcryptsetup finds no header: mend a copy of it, or say what is there instead. */

#include <blkid/blkid.h>
#include <sys/mman.h>

#include "rescue.h"

/* The limits of LUKS2: one copy of the header, both copies, and those with all keyslots. */
#define MIN_HEADER_SIZE		16384
#define MAX_HEADERS_SIZE	(8 * MIB)
#define MAX_METADATA_SIZE	(136 * MIB)

/* Unreadable sectors become zeros. Returns whether there were none. */
static bool copy_range(struct source *source, int copy, u64 offset, u64 end)
{
	static u8 buffer[65536];
	bool is_whole = true;

	for (end = min_t(u64, end, min_t(u64, source->size, MAX_METADATA_SIZE)); offset < end;) {
		size_t wanted = min_t(u64, end - offset, sizeof(buffer));
		size_t len = read_source(source, buffer, wanted, offset);

		if (len < wanted && is_whole)
			warn("cannot read %s at byte %" PRIu64, source->path, offset + len);
		is_whole &= len == wanted;
		if (pwrite(copy, buffer, len, offset) != (ssize_t)len)
			die_errno("cannot copy the header of %s into memory", source->path);
		offset += len < wanted ? len + BASE_SECTOR_SIZE : len;
	}
	return is_whole;
}

/* wipefs and mkswap erase the magic of each header that they find, and leave its version. */
static void restore_magic(int copy, u64 offset, const char *magic)
{
	u8 start[8];

	if (pread(copy, start, sizeof(start), offset) == sizeof(start) &&
	    !memcmp(start, "\0\0\0\0\0\0\0", 7) && (start[7] == 1 || start[7] == 2) &&
	    pwrite(copy, magic, strlen(magic), offset) < 0)
		die_errno("cannot mend the header in memory");
}

/* Returns libblkid's name for what the source holds, such as "swap" or "gpt", or "". */
static const char *probe(const struct source *source, char *ignored)
{
	blkid_probe blkid = blkid_new_probe_from_filename(source->path);
	const char *value = "";
	static char found[64];

	if (blkid && !blkid_probe_enable_partitions(blkid, 1) &&
	    !blkid_probe_filter_superblocks_type(blkid, BLKID_FLTR_NOTIN,
						 (char *[]){ ignored, NULL }) &&
	    !blkid_do_fullprobe(blkid) && blkid_probe_lookup_value(blkid, "TYPE", &value, NULL))
		blkid_probe_lookup_value(blkid, "PTTYPE", &value, NULL);
	snprintf(found, sizeof(found), "%s", value);
	blkid_free_probe(blkid);
	return found;
}

/*
 * The library will not load one good header beside a foreign signature or a bad sector
 * unless it may repair the other. So it gets a copy in memory to repair.
 */
struct crypt_device *salvage_header(struct source *source)
{
	int copy = memfd_create("header", 0), slot;
	struct crypt_device *header;
	uint64_t offset, len;
	const char *type;
	char path[32];

	if (copy < 0 || ftruncate(copy, min_t(u64, source->size, MAX_METADATA_SIZE)))
		die_errno("cannot copy the header of %s into memory", source->path);
	source->has_bad_sectors = !copy_range(source, copy, 0, MAX_HEADERS_SIZE);
	restore_magic(copy, 0, "LUKS\xba\xbe");
	for (offset = MIN_HEADER_SIZE; offset < MAX_HEADERS_SIZE; offset *= 2)
		restore_magic(copy, offset, "SKUL\xba\xbe");
	snprintf(path, sizeof(path), "/proc/self/fd/%d", copy);
	if (crypt_init(&header, path))
		die("cannot mend the header of %s without /proc", source->path);
	/* This call ends in an error if no data follows the header, even after a repair. */
	crypt_repair(header, CRYPT_LUKS2, NULL);
	if (crypt_load(header, CRYPT_LUKS, NULL)) {
		crypt_free(header);
		close(copy);
		return NULL;
	}
	warnx("warning: %s has a damaged LUKS header, which was mended in memory", source->path);
	type = probe(source, "crypto_LUKS");
	if (*type)
		warnx("warning: %s was formatted as %s, which may have destroyed keyslots or data",
		      source->path, type);
	for (slot = 0; slot < MAX_KEYSLOTS; slot++)
		if (!crypt_keyslot_area(header, slot, &offset, &len) &&
		    !copy_range(source, copy, offset, offset + len))
			source->unreadable_keyslots |= 1U << slot;
	return header;
}

_Noreturn void refuse_headerless(const struct source *source, bool is_data)
{
	const char *path = source->path, *type = probe(source, NULL);

	if (source->has_bad_sectors)
		warnx("the header of %s may lie in unreadable sectors; try a copy made by ddrescue",
		      path);
	else if (!strcmp(type, "crypto_LUKS"))
		warnx("%s appears to be LUKS, but damaged or cut short; try cryptsetup repair on a copy",
		      path);
	else if (blkid_known_pttype(type))
		warnx("%s appears to have a %s partition table; name a partition, which for an image takes losetup --partscan",
		      path, type);
	else if (*type)
		warnx("%s appears to be %s; check its name, or mount or assemble it if the volume is inside",
		      path, type);
	else
		warnx("%s has no known signature; it may be a plain volume, have a detached header, or be an image to unpack first",
		      path);
	die("%s has no valid LUKS header%s", path, !is_data ? "" :
	    "; if it is the volume, give a header with --header, or the key and --cipher");
}
