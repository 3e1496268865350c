// SPDX-License-Identifier: GPL-2.0
/* Read a secret from a file, a pipe or a terminal, into memory that is wiped at exit. */

#include <fcntl.h>
#include <termios.h>

#include "rescue.h"

#define MAX_PASTE_SIZE	65536

static void free_secret(int status, void *secret)
{
	crypt_safe_free(secret);
}

static void *wipe_at_exit(void *secret)
{
	if (!secret || on_exit(free_secret, secret))
		die("out of memory");
	return secret;
}

void *alloc_secret(size_t size)
{
	return wipe_at_exit(crypt_safe_alloc(size));
}

static bool is_stdin(const struct key_file *file)
{
	return !file->path || !strcmp(file->path, "-");
}

/* Returns -1 if it is no terminal. Opening a FIFO to find out would upset its writer. */
static int open_terminal(const struct key_file *file)
{
	struct stat info;
	int fd = -1;

	if (is_stdin(file))
		fd = dup(STDIN_FILENO);
	else if (!stat(file->path, &info) && S_ISCHR(info.st_mode))
		fd = open(file->path, O_RDONLY | O_NOCTTY);
	if (fd < 0)
		return -1;
	if (!isatty(fd)) {
		close(fd);
		return -1;
	}
	if (file->offset || file->size)
		die("--keyfile-offset and --keyfile-size do not apply to a terminal");
	return fd;
}

bool is_terminal(const struct key_file *file)
{
	int fd = open_terminal(file);

	return fd >= 0 && !close(fd);
}

/*
 * Whatever we leave unread goes to the shell, and so into its history. So read
 * right up to Ctrl-D even if there is too much, and discard what came after.
 */
static char *read_paste(int fd, size_t *len)
{
	char *text = alloc_secret(2 * MAX_PASTE_SIZE);
	int screen = open("/dev/tty", O_WRONLY);
	struct termios before, unseen;
	ssize_t count;
	int error;

	if (tcgetattr(fd, &before))
		die_errno("cannot turn off the terminal's echo");
	unseen = before;
	unseen.c_lflag = (before.c_lflag | ICANON) & ~(ECHO | ECHONL);
	/* After Ctrl-Z, the shell would turn the echo back on. */
	unseen.c_cc[VSUSP] = _POSIX_VDISABLE;
	catch_signals();
	if (tcsetattr(fd, TCSANOW, &unseen))
		die_errno("cannot turn off the terminal's echo");
	dprintf(screen < 0 ? STDERR_FILENO : screen,
		"Paste the volume key, which will not show. Then press Enter and Ctrl-D.\n");
	close(screen);

	*len = 0;
	do {
		count = read(fd, text + *len, MAX_PASTE_SIZE);
		if (count > 0)
			*len = min_t(size_t, *len + count, MAX_PASTE_SIZE);
	} while (count > 0 && !caught_signal());
	error = errno;
	tcsetattr(fd, TCSAFLUSH, &before);
	release_signals();

	if (caught_signal())
		die("stopped by a signal: %s", strsignal(caught_signal()));
	if (count < 0)
		die("cannot read the terminal: %s", strerror(error));
	if (*len == MAX_PASTE_SIZE)
		die("%d KiB or more were pasted; paste only the key", MAX_PASTE_SIZE / 1024);
	return text;
}

char *read_secret(const struct key_file *file, size_t *len)
{
	const char *path = is_stdin(file) ? NULL : file->path;
	int terminal = open_terminal(file);
	char *secret;

	if (terminal >= 0)
		return read_paste(terminal, len);
	if (path && access(path, R_OK))
		die_errno("cannot read %s", path);
	/* As for cryptsetup, a line is the passphrase only if no key file was named. */
	if (crypt_keyfile_device_read(NULL, path, &secret, len, file->offset, file->size,
				      file->path ? 0 : CRYPT_KEYFILE_STOP_EOL))
		die("cannot read a key from %s", path ?: "standard input");
	return wipe_at_exit(secret);
}
