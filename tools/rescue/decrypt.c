// SPDX-License-Identifier: GPL-2.0
/* Decrypt a volume's sectors into a new file, a buffer at a time. */

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "rc6_modes.h"
#include "rescue.h"

#define MIB			(1 << 20)
#define BUFFER_SIZE		MIB
/* Seconds between progress reports that go to a log and not to a terminal. */
#define LOG_INTERVAL		10

struct xts_key {
	struct rc6_ctx data, tweak;
};

static atomic_bool interrupted;

static void note_signal(int number)
{
	interrupted = true;
}

static void decrypt_sectors(const struct xts_key *key, u8 *data, unsigned int len,
			    unsigned int sector_size, u64 position, enum rc6_backend backend)
{
	u8 tweak[RC6_BLOCK_SIZE];
	unsigned int at;

	for (at = 0; at < len; at += sector_size) {
		put_unaligned_le64((position + at) / BASE_SECTOR_SIZE, tweak);
		put_unaligned_le64(0, tweak + 8);
		rc6_encrypt_block(&key->tweak, tweak, tweak);
		rc6_decrypt_xts(&key->data, data + at, data + at, sector_size, tweak, backend);
	}
	memzero_explicit(tweak, sizeof(tweak));
}

static bool read_fully(const struct volume *volume, u8 *data, size_t len, u64 offset)
{
	ssize_t count;

	for (; len; len -= count, data += count, offset += count) {
		count = pread(volume->fd, data, len, offset);
		if (count <= 0) {
			warnx("cannot read %s at byte %" PRIu64 ": %s", volume->path, offset,
			      count ? strerror(errno) : "it has shrunk");
			return false;
		}
	}
	return true;
}

static bool write_fully(int fd, const char *path, const u8 *data, size_t len)
{
	ssize_t count;

	for (; len; len -= count, data += count) {
		count = write(fd, data, len);
		if (count < 0) {
			warn("cannot write %s", path);
			return false;
		}
	}
	return true;
}

/* Reserving the space makes a full disk an error now, and not hours from now. */
static int create_output(const char *path, u64 size)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);

	if (fd < 0)
		err(EXIT_FAILURE, "cannot create %s", path);
	if (fallocate(fd, FALLOC_FL_KEEP_SIZE, 0, size) &&
	    (errno == ENOSPC || errno == EDQUOT || errno == EFBIG)) {
		warn("no room for the %" PRIu64 " bytes of %s", size, path);
		unlink(path);
		exit(EXIT_FAILURE);
	}
	return fd;
}

static void show_progress(u64 done, u64 total)
{
	static time_t last;
	bool terminal = isatty(STDERR_FILENO);
	time_t now = time(NULL);

	if (done < total && now - last < (terminal ? 1 : LOG_INTERVAL))
		return;
	last = now;
	fprintf(stderr, "Decrypted %.1f of %.1f MiB (%d%%)%c", (double)done / MIB,
		(double)total / MIB, (int)(100.0 * done / total),
		terminal && done < total ? '\r' : '\n');
}

void decrypt_volume(const struct volume *volume, const struct volume_key *raw,
		    const char *output, bool quiet)
{
	struct xts_key *key = alloc_secret(sizeof(*key));
	u8 *buffer = alloc_secret(BUFFER_SIZE);
	unsigned int half = raw->size / 2, len;
	enum rc6_backend backend = rc6_best_backend();
	u64 done;
	int fd;

	if (raw->size % 2 || rc6_expand_key(&key->data, (const u8 *)raw->bytes, half) ||
	    rc6_expand_key(&key->tweak, (const u8 *)raw->bytes + half, half))
		errx(EXIT_FAILURE, "a volume key of %zu bytes is not two RC6 keys", raw->size);

	signal(SIGINT, note_signal);
	signal(SIGTERM, note_signal);
	signal(SIGXFSZ, SIG_IGN);
	fd = create_output(output, volume->data_size);
	posix_fadvise(volume->fd, 0, 0, POSIX_FADV_SEQUENTIAL);

	for (done = 0; done < volume->data_size && !interrupted; done += len) {
		if (!quiet)
			show_progress(done, volume->data_size);
		len = min_t(u64, volume->data_size - done, BUFFER_SIZE);
		if (!read_fully(volume, buffer, len, volume->data_offset + done))
			break;
		decrypt_sectors(key, buffer, len, volume->sector_size, done, backend);
		if (!write_fully(fd, output, buffer, len))
			break;
	}
	if (done < volume->data_size && ftruncate(fd, done))
		warn("cannot give back the space reserved for %s", output);
	if (fsync(fd) || close(fd))
		err(EXIT_FAILURE, "cannot write %s", output);
	/* What was rescued may be all that a dying disk gives, so it stays. */
	if (done < volume->data_size)
		errx(EXIT_FAILURE, "%s is incomplete: it has %" PRIu64 " of %" PRIu64 " bytes",
		     output, done, volume->data_size);
	if (!quiet)
		show_progress(done, volume->data_size);
}
