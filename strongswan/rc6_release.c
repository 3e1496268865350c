// SPDX-License-Identifier: GPL-2.0
/*
 * Find out whether the daemon is the release that the plugin was built for.
 *
 * strongSwan's structures change from one release to the next, so in any other
 * the plugin would call the wrong methods. From 6.0.3 the loader compares the
 * versions. Before that, the libraries do not know their own version. Only the
 * daemon does, for its greeting, so look for ours among its constants.
 */

#include "rc6_plugin.h"

#include <ctype.h>
#include <link.h>

/* 5.9.1 is no match for 5.9.14, nor 6.0.1 for 6.0.1rc1. */
static bool continues_version(char c)
{
	return isalnum((unsigned char)c) || c == '.';
}

static bool has_version(const char *start, const char *end)
{
	const size_t length = strlen(VERSION);

	for (const char *at = start; (at = memmem(at, end - at, VERSION, length)); at++) {
		if ((at == start || !continues_version(at[-1])) &&
		    at + length < end && !continues_version(at[length]))
			return true;
	}
	return false;
}

/* The first object is the program itself, and returning nonzero stops there. */
static int search_program(struct dl_phdr_info *program, size_t size, void *result)
{
	bool *found = result;

	for (int i = 0; i < program->dlpi_phnum; i++) {
		const typeof(*program->dlpi_phdr) *segment = &program->dlpi_phdr[i];
		const char *start = (const char *)(program->dlpi_addr + segment->p_vaddr);

		if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R)
			*found |= has_version(start, start + segment->p_filesz);
	}
	return 1;
}

bool rc6_release_matches(void)
{
	bool found = false;

	dl_iterate_phdr(search_program, &found);
	return found;
}
