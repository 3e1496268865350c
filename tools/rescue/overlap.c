// SPDX-License-Identifier: GPL-2.0
/* Whether two files or block devices share storage, by what sysfs says lies beneath each. */

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <linux/loop.h>
#include <sys/ioctl.h>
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
	bool has_loop;
	/* A loop device whose file is known only by name, and a file system that names no disk. */
	dev_t unsure_loop, unsure_file_system;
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

static const char *read_line(const char *path)
{
	static char line[PATH_MAX];
	FILE *file = fopen(path, "r");

	if (!file || !fgets(line, sizeof(line), file))
		die("cannot read %s", path);
	fclose(file);
	line[strcspn(line, "\n")] = 0;
	return line;
}

static struct stat block_device(dev_t number)
{
	return (struct stat){ .st_mode = S_IFBLK, .st_rdev = number };
}

static struct stat read_device(const char *path)
{
	unsigned int major, minor;

	if (sscanf(read_line(path), "%u:%u", &major, &minor) != 2)
		die("cannot read %s", path);
	return block_device(makedev(major, minor));
}

static u64 read_number(const struct stat *device, const char *name)
{
	return strtoull(read_line(sysfs_path(device, name)), NULL, 10);
}

static bool has(const struct stat *node, const char *name)
{
	return S_ISBLK(node->st_mode) && !access(sysfs_path(node, name), F_OK);
}

/* The name that sysfs has for the file misleads once that is deleted or mounted over. */
static bool ask_loop_driver(const struct stat *loop, struct stat *file)
{
	char path[PATH_MAX], folder[PATH_MAX];
	struct loop_info64 info;
	struct stat node;
	bool is_known;
	int fd;

	snprintf(path, sizeof(path), "/dev/%s",
		 basename(realpath(sysfs_path(loop, ""), folder) ?: ""));
	fd = open(path, O_RDONLY);
	is_known = !fstat(fd, &node) && is_same(&node, loop) && !ioctl(fd, LOOP_GET_STATUS64, &info);
	close(fd);
	if (is_known && info.lo_rdevice)
		*file = block_device(info.lo_rdevice);
	else if (is_known)
		*file = (struct stat){ .st_mode = S_IFREG, .st_dev = info.lo_device,
				       .st_ino = info.lo_inode };
	return is_known;
}

/* A loop device is only another name for its file, so two on one file are the same. */
static struct layer layer_on(struct stack *stack, const struct stat *lower)
{
	struct layer layer = { .base = *lower, .part = lower->st_rdev };
	struct stat file;
	int depth;

	for (depth = 0; depth < MAX_DEPTH && has(&layer.base, "loop"); depth++) {
		stack->has_loop = true;
		if (!ask_loop_driver(&layer.base, &file)) {
			stack->unsure_loop = layer.base.st_rdev;
			if (stat(read_line(sysfs_path(&layer.base, "loop/backing_file")), &file))
				break;
		}
		layer.offset += read_number(&layer.base, "loop/offset");
		layer.base = file;
	}
	return layer;
}

/* A file rests on its file system's device, a partition on its disk, a mapping on its parts. */
static void descend(struct stack *stack, const struct stat *upper, struct stat lower, int depth)
{
	struct layer layer = layer_on(stack, &lower);
	const struct stat *base = &layer.base;
	glob_t parts;
	size_t i;

	layer.upper = *upper;
	stack->layers = reallocarray(stack->layers, stack->count + 1, sizeof(layer));
	if (!stack->layers)
		die_errno("cannot list the stack of devices");
	stack->layers[stack->count++] = layer;
	if (depth == MAX_DEPTH)
		die("the stack of devices is more than %d deep", MAX_DEPTH);

	if (S_ISREG(base->st_mode) || S_ISDIR(base->st_mode)) {
		descend(stack, base, block_device(base->st_dev), depth + 1);
	} else if (has(base, "partition")) {
		descend(stack, base, read_device(sysfs_path(base, "../dev")), depth + 1);
	} else if (has(base, "slaves") && !glob(sysfs_path(base, "slaves/*/dev"), 0, NULL, &parts)) {
		for (i = 0; i < parts.gl_pathc; i++)
			descend(stack, base, read_device(parts.gl_pathv[i]), depth + 1);
		globfree(&parts);
	} else if (S_ISBLK(base->st_mode) && !has(base, "dev")) {
		stack->unsure_file_system = base->st_rdev;
	}
}

static struct extents extents_of(const struct layer *layer, bool is_written)
{
	const struct stat *upper = &layer->upper;
	struct extents extents = {};

	if (has(upper, "partition"))
		add_extent(&extents, read_number(upper, "start"), read_number(upper, "size"));
	else if (has(upper, "dm"))
		add_mapped_extents(&extents, upper->st_rdev, layer->part, is_written);
	else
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
	struct extents of_a = extents_of(a, true), of_b = extents_of(b, false);
	bool meet = false;
	size_t i, j;

	for (i = 0; i < of_a.count; i++)
		for (j = 0; j < of_b.count; j++)
			meet |= of_a.at[i].is_thin != of_b.at[j].is_thin ||
				(starts_before_end(a, &of_a.at[i], b, &of_b.at[j]) &&
				 starts_before_end(b, &of_b.at[j], a, &of_a.at[i]));
	free(of_a.at);
	free(of_b.at);
	return meet;
}

/*
 * Overlays, FUSE, NFS and btrfs have device numbers with nothing known beneath. The kernel
 * keeps us from a disk that they use, but not from a loop device on that disk or their files.
 */
static void refuse_unknown(const struct stack *written, const struct stack *other)
{
	dev_t loop = written->unsure_loop ?: other->unsure_loop;

	if (loop)
		die("cannot tell which file loop device %u:%u uses; asking takes root and its node in /dev",
		    major(loop), minor(loop));
	if (written->has_loop && written->unsure_file_system != other->unsure_file_system)
		die("cannot tell whether the output's loop device shares storage with an input; write to a new file");
}

bool overlaps(const struct stat *written, const struct stat *other)
{
	struct stack first = {}, second = {};
	bool found = false;
	size_t i, j;

	if (S_ISBLK(written->st_mode) && !has(written, "dev"))
		die("cannot tell what lies beneath the output device; mount /sys");
	descend(&first, written, *written, 0);
	descend(&second, other, *other, 0);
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
			 * Two files of one file system never meet.
			 */
			else if (S_ISBLK(written->st_mode) && !is_same(&a->upper, &b->upper) &&
				 (S_ISBLK(a->upper.st_mode) || S_ISBLK(b->upper.st_mode)))
				found = siblings_meet(a, b);
		}
	}
	if (!found && S_ISBLK(written->st_mode) &&
	    (S_ISBLK(other->st_mode) || S_ISREG(other->st_mode)))
		refuse_unknown(&first, &second);
	free(first.layers);
	free(second.layers);
	return found;
}

void warn_if_open(const struct source *source)
{
	struct layer ours, theirs;
	struct stack unused = {};
	struct stat node;
	glob_t parts;
	size_t i;

	if (fstat(source->fd, &node) || glob("/sys/block/dm-*/slaves/*/dev", 0, NULL, &parts))
		return;
	ours = layer_on(&unused, &node);
	for (i = 0; i < parts.gl_pathc; i++) {
		node = read_device(parts.gl_pathv[i]);
		theirs = layer_on(&unused, &node);
		if (is_same(&ours.base, &theirs.base) && ours.offset == theirs.offset) {
			warnx("warning: %s is open; close it first, or the output may miss or mix recent writes",
			      source->path);
			break;
		}
	}
	globfree(&parts);
}
