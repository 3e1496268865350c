/* SPDX-License-Identifier: GPL-2.0 */
/* KTAP output for a program of one source file. */
#ifndef _RC6_TESTS_KTAP_H
#define _RC6_TESTS_KTAP_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

static int ktap_count, ktap_failures;

static inline void ktap_start(void)
{
	setlinebuf(stdout);
	puts("KTAP version 1");
}

static inline void ktap_result(bool ok, const char *format, ...)
{
	va_list args;

	ktap_failures += !ok;
	printf("%s %d ", ok ? "ok" : "not ok", ++ktap_count);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
}

/* Returns the exit status. */
static inline int ktap_finish(void)
{
	printf("1..%d\n", ktap_count);
	return ktap_failures || !ktap_count;
}

#endif /* _RC6_TESTS_KTAP_H */
