// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* C++, since <charconv> is several times as fast as strtod() and printf(). */
extern "C" {
#include "user/population/sheet/decimal.h"
}

#include <charconv>
#include <glib.h>
#include <string.h>

#define MINUS_SIGN "\u2212"

static bool parse_plain(const char *text, size_t length, double *value)
{
	std::from_chars_result result = std::from_chars(text, text + length, *value);

	return result.ec == std::errc() && result.ptr == text + length;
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
	comma = mark == ',' ? strchr(copy, ',') : nullptr;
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
	return std::to_chars(text, text + DECIMAL_MAX_LENGTH, value).ptr;
}
