// SPDX-License-Identifier: GPL-2.0
/* Whether two files or block devices share storage, by what sysfs says lies beneath each. */

#include <glob.h>
#include <limits.h>
#include <sys/sysmacros.h>

#include "rescue.h"

/* Only a loop in the stack of devices would be this deep. */
#define MAX_DEPTH	32

/* @upper rests on the device @part, which starts @offset bytes into @base. */
struct layer {
	struct stat upper, base;
	dev_t part;
	u64 offset;
};

struct stack {
	struct layer *layers;
	size_t count;
};

static bool is_same(const struct stat *a, const struct stat *b)
{
	if (S_ISBLK(a->st_mode) || S_ISBLK(b->st_mode))
		return S_ISBLK(a->st_mode) && S_ISBLK(b->st_mode) && a->st_rdev == b->st_rdev;
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* The result lasts until the next call. */
static const char *sysfs_path(const struct stat *device, const char *name)
{
	static char path[64];

	snprintf(path, sizeof(path), "/sys/dev/block/%u:%u/%s", major(device->st_rdev),
		 minor(device->st_rdev), name);
	return path;
}

static bool read_line(char line[PATH_MAX], const char *path)
{
	FILE *file = fopen(path, "r");
	bool found = file && fgets(line, PATH_MAX, file);

	if (file)
		fclose(file);
	if (found)
		line[strcspn(line, "\n")] = 0;
	return found;
}

static bool read_device(struct stat *device, const char *path)
{
	unsigned int major, minor;
	char line[PATH_MAX];

	if (!read_line(line, path) || sscanf(line, "%u:%u", &major, &minor) != 2)
		return false;
	*device = (struct stat){ .st_mode = S_IFBLK, .st_rdev = makedev(major, minor) };
	return true;
}

static u64 read_number(const struct stat *device, const char *name)
{
	char line[PATH_MAX];

	if (!read_line(line, sysfs_path(device, name)))
		die("cannot read %s", sysfs_path(device, name));
	return strtoull(line, NULL, 10);
}

static bool has(const struct stat *node, const char *name)
{
	return S_ISBLK(node->st_mode) && !access(sysfs_path(node, name), F_OK);
}

/*
 * A loop device is only another name for its file, so two on one file are the same.
 * @offset becomes the byte of the result at which @node starts.
 */
static struct stat without_loops(struct stat node, u64 *offset)
{
	char path[PATH_MAX];
	struct stat file;
	int depth;

	*offset = 0;
	for (depth = 0; depth < MAX_DEPTH && S_ISBLK(node.st_mode); depth++) {
		if (!read_line(path, sysfs_path(&node, "loop/backing_file")) || stat(path, &file))
			break;
		*offset += read_number(&node, "loop/offset");
		node = file;
	}
	return node;
}

/* A file rests on its file system's device, a partition on its disk, a mapping on its parts. */
static void descend(struct stack *stack, const struct stat *upper, const struct stat *lower,
		    int depth)
{
	struct layer layer = { .upper = *upper, .part = lower->st_rdev };
	struct stat part;
	glob_t parts;
	size_t i;

	layer.base = without_loops(*lower, &layer.offset);
	stack->layers = reallocarray(stack->layers, stack->count + 1, sizeof(layer));
	if (!stack->layers)
		die_errno("cannot list the stack of devices");
	stack->layers[stack->count++] = layer;
	if (depth == MAX_DEPTH)
		die("the stack of devices is more than %d deep", MAX_DEPTH);

	if (S_ISREG(layer.base.st_mode) || S_ISDIR(layer.base.st_mode)) {
		part = (struct stat){ .st_mode = S_IFBLK, .st_rdev = layer.base.st_dev };
		descend(stack, &layer.base, &part, depth + 1);
	} else if (has(&layer.base, "partition")) {
		if (read_device(&part, sysfs_path(&layer.base, "../dev")))
			descend(stack, &layer.base, &part, depth + 1);
	} else if (has(&layer.base, "slaves") &&
		   !glob(sysfs_path(&layer.base, "slaves/*/dev"), 0, NULL, &parts)) {
		for (i = 0; i < parts.gl_pathc; i++)
			if (read_device(&part, parts.gl_pathv[i]))
				descend(stack, &layer.base, &part, depth + 1);
		globfree(&parts);
	}
}

static struct extents extents_of(const struct layer *layer)
{
	const struct stat *upper = &layer->upper;
	struct extents extents = {};

	if (has(upper, "partition"))
		add_extent(&extents, read_number(upper, "start"), read_number(upper, "size"));
	else if (has(upper, "dm"))
		add_mapped_extents(&extents, upper->st_rdev, layer->part);
	else if (S_ISBLK(upper->st_mode))
		add_extent(&extents, 0, ALL_SECTORS);
	return extents;
}

static u64 byte_of_base(const struct layer *layer, u64 sector)
{
	return layer->offset + sector * BASE_SECTOR_SIZE;
}

static bool starts_before_end(const struct layer *a, const struct extent *in_a,
			      const struct layer *b, const struct extent *in_b)
{
	return byte_of_base(a, in_a->start) < byte_of_base(b, in_b->start + in_b->length);
}

/* Two devices on one base can cover the same sectors, as a partition and kpartx's copy do. */
static bool siblings_meet(const struct layer *a, const struct layer *b)
{
	struct extents of_a = extents_of(a), of_b = extents_of(b);
	bool meet = false;
	size_t i, j;

	for (i = 0; i < of_a.count; i++)
		for (j = 0; j < of_b.count; j++)
			meet |= starts_before_end(a, &of_a.at[i], b, &of_b.at[j]) &&
				starts_before_end(b, &of_b.at[j], a, &of_a.at[i]);
	free(of_a.at);
	free(of_b.at);
	return meet;
}

bool overlaps(const struct stat *written, const struct stat *other)
{
	struct stack first = {}, second = {};
	bool found = false;
	size_t i, j;

	if (S_ISBLK(written->st_mode) && !has(written, "dev"))
		die("cannot tell what lies beneath the output device; mount /sys");
	descend(&first, written, written, 0);
	descend(&second, other, other, 0);
	for (i = 0; i < first.count && !found; i++) {
		for (j = 0; j < second.count && !found; j++) {
			const struct layer *a = &first.layers[i], *b = &second.layers[j];

			if (!is_same(&a->base, &b->base))
				continue;
			/* Layer 0 is a stack's own file or device: one lies on the other. */
			if (!i || !j)
				found = true;
			/*
			 * Compare sectors only if the output is a device. A new file gets
			 * free space, and reading the mappings' tables would need root.
			 */
			else if (S_ISBLK(written->st_mode) && !is_same(&a->upper, &b->upper))
				found = siblings_meet(a, b);
		}
	}
	free(first.layers);
	free(second.layers);
	return found;
}
