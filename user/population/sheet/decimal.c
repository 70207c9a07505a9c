// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/sheet/decimal.h"

#include <glib.h>
#include <string.h>

#define MINUS_SIGN "\u2212"
#define FORMAT_GENERAL 3 /* std::chars_format::general */

/*
 * libstdc++'s std::from_chars and std::to_chars are several times as fast as strtod() and
 * printf(). They take and give plain C types, under names that the C++ ABI fixes.
 */
struct conversion {
	char *end;
	int error;
};

struct conversion from_chars(const char *first, const char *last, double *value,
			     int format) __asm__("_ZSt10from_charsPKcS0_RdSt12chars_format");
struct conversion to_chars(char *first, char *last, double value) __asm__("_ZSt8to_charsPcS_d");

static bool parse_plain(const char *text, size_t length, double *value)
{
	struct conversion result = from_chars(text, text + length, value, FORMAT_GENERAL);

	return !result.error && result.end == text + length;
}

/* What from_chars() leaves: a decimal comma, other signs, hexadecimal, overflow and underflow. */
static bool parse_respelled(const char *text, size_t length, char mark, double *value)
{
	char copy[1100]; /* holds any double printed in full */
	char *start = copy, *end, *comma;

	if (!length || length >= sizeof(copy))
		return false;
	memcpy(copy, text, length);
	copy[length] = '\0';
	comma = mark == ',' ? strchr(copy, ',') : NULL;
	if (comma && g_ascii_isdigit(comma[1]))
		*comma = '.';
	if (!strncmp(copy, MINUS_SIGN, strlen(MINUS_SIGN))) {
		start += strlen(MINUS_SIGN) - 1;
		*start = '-';
	}
	if (parse_plain(start, copy + length - start, value))
		return true;
	*value = g_ascii_strtod(start, &end);
	return end == copy + length;
}

bool decimal_parse(const char *text, size_t length, char mark, double *value)
{
	return (mark == '.' && parse_plain(text, length, value)) ||
	       parse_respelled(text, length, mark, value);
}

char *decimal_format(char *text, double value)
{
	return to_chars(text, text + DECIMAL_MAX_LENGTH, value).end;
}
