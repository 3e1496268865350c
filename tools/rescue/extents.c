// SPDX-License-Identifier: GPL-2.0
/* Read a device-mapper table, to learn which sectors of an underlying device it covers. */

#include <libdevmapper.h>
#include <sys/sysmacros.h>

#include "rescue.h"

void add_extent(struct extents *extents, u64 start, u64 length)
{
	extents->at = reallocarray(extents->at, extents->count + 1, sizeof(*extents->at));
	if (!extents->at)
		die_errno("cannot list the sectors of a device");
	extents->at[extents->count++] = (struct extent){ .start = start, .length = length };
}

/* @stripes reads "MAJOR:MINOR START" for each stripe, and each is @length sectors long. */
static void add_stripes(struct extents *extents, const char *stripes, u64 length, dev_t part)
{
	unsigned int major, minor;
	u64 start;
	int used;

	while (sscanf(stripes, "%u:%u %" SCNu64 "%n", &major, &minor, &start, &used) == 3) {
		if (makedev(major, minor) == part)
			add_extent(extents, start, length);
		stripes += used;
	}
}

/*
 * A thin volume's table reads "POOL NUMBER [ORIGIN]", and a snapshot's "ORIGIN STORE ...".
 * Writing to either leaves its origin alone. Writing to an origin is not safe for its
 * snapshots, which are lost once their store is full.
 */
static void add_segment(struct extents *extents, const char *target, const char *params,
			u64 length, dev_t part, bool is_written)
{
	unsigned int major, minor, stripes, chunk, number;
	int used;

	if (!strcmp(target, "linear")) {
		add_stripes(extents, params, length, part);
	} else if (!strcmp(target, "striped") &&
		   sscanf(params, "%u %u%n", &stripes, &chunk, &used) == 2) {
		add_stripes(extents, params + used, length / stripes, part);
	} else if (!strcmp(target, "thin") &&
		   sscanf(params, "%u:%u %u", &major, &minor, &number) == 3) {
		if (makedev(major, minor) == part) {
			add_extent(extents, number, 1);
			extents->at[extents->count - 1].is_thin = true;
		} else if (!is_written) {
			add_extent(extents, 0, ALL_SECTORS);
		}
	} else if (is_written && !strcmp(target, "snapshot") &&
		   sscanf(params, "%*s %u:%u", &major, &minor) == 2) {
		if (makedev(major, minor) == part)
			add_extent(extents, 0, ALL_SECTORS);
	} else if (strcmp(target, "error") && strcmp(target, "zero")) {
		add_extent(extents, 0, ALL_SECTORS);
	}
}

void add_mapped_extents(struct extents *extents, dev_t mapping, dev_t part, bool is_written)
{
	struct dm_task *task = dm_task_create(DM_DEVICE_TABLE);
	char *target, *params;
	uint64_t start, length;
	void *next = NULL;

	/* A dm-crypt table can hold a key, so the library must wipe its copy. */
	if (!task || !dm_task_secure_data(task) ||
	    !dm_task_set_major_minor(task, major(mapping), minor(mapping), 0) || !dm_task_run(task))
		die("cannot tell which sectors device %u:%u covers; reading its table takes root",
		    major(mapping), minor(mapping));
	do {
		next = dm_get_next_target(task, next, &start, &length, &target, &params);
		if (target)
			add_segment(extents, target, params, length, part, is_written);
	} while (next);
	dm_task_destroy(task);
}
