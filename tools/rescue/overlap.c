// SPDX-License-Identifier: GPL-2.0
/* Whether two files or block devices share storage, by what sysfs says lies beneath each. */

#include <glob.h>
#include <limits.h>
#include <sys/sysmacros.h>

#include "rescue.h"

/* Only a loop in the stack of devices would be this deep. */
#define MAX_DEPTH	32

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

/* A loop device is only another name for its file, so two on one file are the same. */
static struct stat without_loops(struct stat node)
{
	char path[PATH_MAX];
	struct stat file;
	int depth;

	for (depth = 0; depth < MAX_DEPTH && S_ISBLK(node.st_mode); depth++) {
		if (!read_line(path, sysfs_path(&node, "loop/backing_file")) || stat(path, &file))
			break;
		node = file;
	}
	return node;
}

/* A file rests on its file system's device, a partition on its disk, a mapping on its parts. */
static bool rests_on(const struct stat *upper, const struct stat *base, int depth)
{
	struct stat node = without_loops(*upper), lower;
	bool found = false;
	glob_t parts;
	size_t i;

	if (is_same(&node, base) || depth == MAX_DEPTH)
		return true;
	if (S_ISREG(node.st_mode) || S_ISDIR(node.st_mode)) {
		lower = (struct stat){ .st_mode = S_IFBLK, .st_rdev = node.st_dev };
		return rests_on(&lower, base, depth + 1);
	}
	if (!S_ISBLK(node.st_mode))
		return false;
	if (!access(sysfs_path(&node, "partition"), F_OK))
		return read_device(&lower, sysfs_path(&node, "../dev")) &&
		       rests_on(&lower, base, depth + 1);
	if (glob(sysfs_path(&node, "slaves/*/dev"), 0, NULL, &parts))
		return false;
	for (i = 0; i < parts.gl_pathc && !found; i++)
		found = read_device(&lower, parts.gl_pathv[i]) && rests_on(&lower, base, depth + 1);
	globfree(&parts);
	return found;
}

bool overlaps(const struct stat *written, const struct stat *other)
{
	struct stat first = without_loops(*written), second = without_loops(*other);

	if (S_ISBLK(written->st_mode) && access(sysfs_path(written, "dev"), F_OK))
		die("cannot tell what lies beneath the output device; mount /sys");
	return rests_on(&first, &second, 0) || rests_on(&second, &first, 0);
}
