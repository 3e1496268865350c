/* SPDX-License-Identifier: GPL-2.0 */
/* The steps of rc6-rescue. Each explains a failure and exits; none returns one. */
#ifndef _RC6_RESCUE_H
#define _RC6_RESCUE_H

#include <err.h>
#include <libcryptsetup.h>
#include <stdlib.h>

#include "rc6.h"

/* cryptsetup exits with the same status for a wrong key. */
#define EXIT_WRONG_KEY		2

/* The unit of LUKS offsets and of plain64 IVs, whatever the sector size. */
#define BASE_SECTOR_SIZE	512

#define MAX_VOLUME_KEY_SIZE	(2 * RC6_MAX_KEY_SIZE)

struct volume {
	const char *path;
	int fd;
	struct crypt_device *header;
	unsigned int sector_size;
	u64 data_offset;
	u64 data_size;
};

struct volume_key {
	size_t size;
	char bytes[MAX_VOLUME_KEY_SIZE];
};

/* @header_path is NULL if the header is on the volume. */
void open_volume(struct volume *volume, const char *path, const char *header_path);

/* Both check the key against the header. A @path of "-" is standard input. */
void read_volume_key(struct volume_key *key, struct crypt_device *header, const char *path);
/* Asks for the passphrase if @path is NULL. */
void unlock_volume_key(struct volume_key *key, struct crypt_device *header, const char *path);

void decrypt_volume(const struct volume *volume, const struct volume_key *key,
		    const char *output, bool quiet);

/* Zeroed memory that is wiped when this program exits. */
void *alloc_secret(size_t size);

#endif /* _RC6_RESCUE_H */
