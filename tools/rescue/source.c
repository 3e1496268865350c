// SPDX-License-Identifier: GPL-2.0
/* Find the encrypted data, and read as much of it as the disk will give. */

#include <fcntl.h>

#include "rescue.h"

/* The largest unit that a disk may insist on being read in. */
#define MAX_DISK_BLOCK_SIZE	65536

/* Opens read-only, and never waits for a FIFO's writer. */
int open_input(const char *path)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK);
	struct stat info;

	if (fd < 0 || fstat(fd, &info))
		die_errno("cannot open %s", path);
	if (!S_ISREG(info.st_mode) && !S_ISBLK(info.st_mode))
		die("%s is neither a file nor a block device", path);
	posix_fadvise(fd, 0, 0, POSIX_FADV_SEQUENTIAL);
	return fd;
}

void locate_data(struct volume *volume, bool has_header_inside)
{
	struct layout *layout = &volume->layout;
	off_t end = lseek(volume->fd, 0, SEEK_END);
	u64 present;

	if (end < 0)
		die_errno("cannot find the size of %s", volume->path);
	present = (u64)end > layout->offset ? end - layout->offset : 0;
	if (has_header_inside && (!layout->offset || !present))
		die("%s is a header with no data; such a file goes after --header", volume->path);
	if (present < layout->sector_size)
		die("%s has no sector at the data offset, byte %" PRIu64, volume->path,
		    layout->offset);

	if (layout->size > present)
		warnx("warning: %s lacks the last %" PRIu64 " bytes that its header declares",
		      volume->path, layout->size - present);
	else if (layout->size && layout->size < present)
		warnx("warning: the header leaves out the last %" PRIu64 " bytes of %s",
		      present - layout->size, volume->path);
	else if (present % layout->sector_size)
		warnx("warning: the last %" PRIu64 " bytes of %s are no whole sector, and left out",
		      present % layout->sector_size, volume->path);
	layout->size = layout->size ?: round_down(present, layout->sector_size);
}

/*
 * The page cache fails a whole page, or more, for one bad sector. So go around
 * it, in the smallest unit that the disk takes. Returns as pread() does.
 */
static ssize_t read_one_block(int fd, u8 *data, size_t len, u64 offset)
{
	static _Alignas(MAX_DISK_BLOCK_SIZE) u8 block[MAX_DISK_BLOCK_SIZE];
	ssize_t count, before;
	size_t size;

	for (size = BASE_SECTOR_SIZE; size <= sizeof(block); size *= 2) {
		before = offset % size;
		count = pread(fd, block, size, offset - before);
		if (count < 0 && errno == EINVAL)
			continue;
		if (count <= before)
			return count < 0 ? -1 : 0;
		count = min_t(size_t, count - before, len);
		memcpy(data, block + before, count);
		return count;
	}
	return -1;
}

size_t read_data(const struct volume *volume, u8 *data, size_t len, u64 position)
{
	u64 offset = volume->layout.offset + position;
	/* After an error we stay careful, so that the cache does not read ahead into more. */
	static u64 careful_until;
	size_t done = 0;
	ssize_t count;

	while (done < len && !caught_signal()) {
		bool careful = offset + done < careful_until;

		/* A file system that has no direct I/O refuses this, and still reads. */
		fcntl(volume->fd, F_SETFL, careful ? O_DIRECT : 0);
		if (careful)
			count = read_one_block(volume->fd, data + done, len - done, offset + done);
		else
			count = pread(volume->fd, data + done, len - done, offset + done);

		if (count > 0) {
			done += count;
		} else if (count < 0 && !careful) {
			careful_until = offset + len;
		} else {
			/* A disk that is unplugged shrinks to nothing. */
			errno = count ? errno : ENXIO;
			return done;
		}
	}
	errno = EINTR;
	return done;
}
