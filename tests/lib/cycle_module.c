// SPDX-License-Identifier: GPL-2.0
/* Load and unload a module many times. Starting insmod for each costs far more. */

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define UNLOAD_TRIES	1000

int main(int argc, char **argv)
{
	int fd;

	if (argc != 4)
		errx(2, "usage: cycle_module FILE NAME COUNT");
	fd = open(argv[1], O_RDONLY);
	if (fd < 0)
		err(1, "%s", argv[1]);

	for (int cycle = 1; cycle <= atoi(argv[3]); cycle++) {
		if (syscall(SYS_finit_module, fd, "", 0))
			err(1, "cycle %d: cannot load %s", cycle, argv[1]);
		/* testmgr holds a new driver for a moment. */
		for (int tries = 1; syscall(SYS_delete_module, argv[2], O_NONBLOCK); tries++) {
			if (errno != EWOULDBLOCK || tries == UNLOAD_TRIES)
				err(1, "cycle %d: cannot unload %s", cycle, argv[2]);
			usleep(10000);
		}
	}
	return 0;
}
