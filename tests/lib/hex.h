/* SPDX-License-Identifier: GPL-2.0 */
/* Byte strings in hexadecimal, where "-" is the empty one. */
#ifndef _RC6_TESTS_HEX_H
#define _RC6_TESTS_HEX_H

#include <err.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef MAX_BYTES
#define MAX_BYTES	16384
#endif

struct bytes {
	size_t len;
	uint8_t data[MAX_BYTES];
};

/* Returns more than 15 for anything but a hexadecimal digit. */
static inline unsigned int digit_value(unsigned char c)
{
	unsigned int decimal = c - '0', letter = (c | ('a' - 'A')) - 'a';

	return decimal < 10 ? decimal : letter < 6 ? letter + 10 : 16;
}

static inline bool try_parse_hex(struct bytes *out, const char *hex)
{
	size_t len = 0;

	for (hex += !strcmp(hex, "-"); *hex; hex += 2) {
		unsigned int high = digit_value(hex[0]), low = digit_value(hex[1]);

		if (high > 15 || low > 15 || len == MAX_BYTES)
			return false;
		out->data[len++] = high << 4 | low;
	}
	out->len = len;
	return true;
}

static inline void parse_hex(struct bytes *out, const char *hex)
{
	if (!try_parse_hex(out, hex))
		errx(2, "not up to %d bytes of hexadecimal: %.40s", MAX_BYTES, hex);
}

/* The next line of the input. Returns false at its end. */
static inline bool read_hex_line(struct bytes *out)
{
	static char line[2 * MAX_BYTES + 2];

	if (!fgets(line, sizeof(line), stdin))
		return false;
	line[strcspn(line, "\n")] = '\0';
	parse_hex(out, line);
	return true;
}

static inline void print_digits(const uint8_t *data, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		putchar_unlocked("0123456789abcdef"[data[i] >> 4]);
		putchar_unlocked("0123456789abcdef"[data[i] & 15]);
	}
}

/* Print a space, and then the string as a field. */
static inline void print_hex(const struct bytes *bytes)
{
	fputs(bytes->len ? " " : " -", stdout);
	print_digits(bytes->data, bytes->len);
}

#endif
