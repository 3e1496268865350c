// SPDX-License-Identifier: GPL-2.0
/* Turn the signals that would kill us into a request to stop, which we can report. */

#include <signal.h>
#include <stdatomic.h>

#include "rescue.h"

static const int fatal_signals[] = {
	SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGALRM, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ,
};
static struct sigaction previous[COUNT_OF(fatal_signals)];
static atomic_int caught;

static void note_signal(int number)
{
	caught = number;
}

int caught_signal(void)
{
	return caught;
}

void catch_signals(void)
{
	/* Without SA_RESTART, a call that waits for a pipe or a terminal returns. */
	const struct sigaction action = { .sa_handler = note_signal };
	size_t i;

	for (i = 0; i < COUNT_OF(fatal_signals); i++) {
		sigaction(fatal_signals[i], NULL, &previous[i]);
		/* Under nohup, a hang-up must not stop us. */
		if (fatal_signals[i] != SIGHUP || previous[i].sa_handler != SIG_IGN)
			sigaction(fatal_signals[i], &action, NULL);
	}
}

void release_signals(void)
{
	size_t i;

	for (i = 0; i < COUNT_OF(fatal_signals); i++)
		sigaction(fatal_signals[i], &previous[i], NULL);
}
