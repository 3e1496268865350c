// SPDX-License-Identifier: GPL-2.0
/* Decrypt what dm-crypt wrote, from stdin to stdout, with the oracle. */

#include <endian.h>

#include "oracle.h"

/* Whatever the sector size, dm-crypt's IVs count units of this. */
#define IV_UNIT	512

int main(int argc, char **argv)
{
	uint8_t sector[MAX_BYTES];
	struct bytes key;
	size_t size, got;
	uint64_t number;

	if (argc != 4 && argc != 5)
		errx(2, "usage: decrypt_sectors MODE HEX-KEY SECTOR-SIZE [FIRST-IV]");
	parse_hex(&key, argv[2]);
	size = strtoul(argv[3], NULL, 10);
	if (!size || size % IV_UNIT || size > sizeof(sector))
		errx(2, "bad sector size '%s'", argv[3]);
	number = argv[4] ? strtoull(argv[4], NULL, 10) : 0;

	while ((got = fread(sector, 1, size, stdin)) == size) {
		uint64_t plain64[2] = { htole64(number) };

		oracle_decrypt(argv[1], &key, (uint8_t *)plain64, sector, size);
		if (fwrite(sector, size, 1, stdout) != 1)
			err(1, "cannot write");
		number += size / IV_UNIT;
	}
	if (got || ferror(stdin))
		errx(1, "the input does not end with a whole sector");
	return !!fclose(stdout);
}
