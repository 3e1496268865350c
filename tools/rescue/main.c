// SPDX-License-Identifier: GPL-2.0
/* rc6-rescue: decrypt a LUKS volume that uses RC6, without the kernel's help. */

#include <getopt.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>

#include "rescue.h"

static const char usage[] =
	"Usage: rc6-rescue [OPTION]... SOURCE OUTPUT\n"
	"Decrypt SOURCE, a LUKS device or image that uses rc6-xts-plain64, to the new\n"
	"file OUTPUT. Asks for the passphrase unless a key is given. SOURCE is only read.\n"
	"\n"
	"  -d, --key-file FILE         read the passphrase from FILE (LUKS2 only)\n"
	"      --volume-key-file FILE  read the volume key from FILE, binary or hex\n"
	"      --header FILE           use a detached header or a header backup\n"
	"  -q, --quiet                 show no progress\n"
	"  -h, --help                  show this text\n"
	"\n"
	"A key FILE of - is standard input. Exits with 2 for a wrong key or passphrase,\n"
	"and with 1 for any other failure.\n";

static const struct option options[] = {
	{ "key-file", required_argument, NULL, 'd' },
	{ "volume-key-file", required_argument, NULL, 'K' },
	{ "master-key-file", required_argument, NULL, 'K' },
	{ "header", required_argument, NULL, 'H' },
	{ "quiet", no_argument, NULL, 'q' },
	{ "help", no_argument, NULL, 'h' },
	{}
};

int main(int argc, char **argv)
{
	const char *passphrase_file = NULL, *volume_key_file = NULL, *header = NULL, *output;
	struct volume_key *key;
	struct volume volume;
	struct stat existing;
	bool quiet = false;
	int option;

	while ((option = getopt_long(argc, argv, "d:qh", options, NULL)) != -1) {
		switch (option) {
		case 'd':
			passphrase_file = optarg;
			break;
		case 'K':
			volume_key_file = optarg;
			break;
		case 'H':
			header = optarg;
			break;
		case 'q':
			quiet = true;
			break;
		case 'h':
			fputs(usage, stdout);
			return EXIT_SUCCESS;
		default:
			errx(EXIT_FAILURE, "see rc6-rescue --help");
		}
	}
	if (argc - optind != 2)
		errx(EXIT_FAILURE, "expected SOURCE and OUTPUT; see rc6-rescue --help");
	if (passphrase_file && volume_key_file)
		errx(EXIT_FAILURE, "give --key-file or --volume-key-file, not both");

	/* Refuse an existing output before the user types anything. O_EXCL enforces it later. */
	output = argv[optind + 1];
	if (!lstat(output, &existing))
		errx(EXIT_FAILURE, "%s exists and will not be overwritten; name a new file",
		     output);
	if (!strcmp(output, "-"))
		errx(EXIT_FAILURE, "OUTPUT must be a new file, not standard output");

	/* A core dump would hold the key. */
	prctl(PR_SET_DUMPABLE, 0);

	open_volume(&volume, argv[optind], header);
	key = alloc_secret(sizeof(*key));
	if (volume_key_file)
		read_volume_key(key, volume.header, volume_key_file);
	else
		unlock_volume_key(key, volume.header, passphrase_file);
	decrypt_volume(&volume, key, output, quiet);
	crypt_free(volume.header);
	return EXIT_SUCCESS;
}
