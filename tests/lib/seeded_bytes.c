// SPDX-License-Identifier: GPL-2.0
/*
 * seeded_bytes raw|hex COUNT STATE-FILE
 *
 * Print bytes that depend on the text in STATE-FILE alone, and add a character
 * to that file. A shell cannot keep a generator's state across subshells.
 */

#include "hex.h"
#include "random.h"

int main(int argc, char **argv)
{
	static struct bytes chunk;
	uint64_t seed = 0;
	FILE *state;
	size_t left;
	char *end;
	int c;

	if (argc != 4 || (strcmp(argv[1], "raw") && strcmp(argv[1], "hex")))
		errx(2, "usage: seeded_bytes raw|hex COUNT STATE-FILE");
	left = strtoul(argv[2], &end, 10);
	if (end == argv[2] || *end)
		errx(2, "'%s' is no count", argv[2]);

	state = fopen(argv[3], "r+");
	if (!state)
		err(1, "%s", argv[3]);
	while ((c = getc(state)) != EOF)
		seed = random_next(&seed) + c;
	if (putc('.', state) == EOF || fclose(state))
		err(1, "%s", argv[3]);

	for (; left; left -= chunk.len) {
		chunk.len = left < MAX_BYTES ? left : MAX_BYTES;
		random_fill(&seed, chunk.data, chunk.len);
		if (!strcmp(argv[1], "hex"))
			print_digits(chunk.data, chunk.len);
		else
			fwrite(chunk.data, 1, chunk.len, stdout);
	}
	return ferror(stdout) || fclose(stdout);
}
