/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Exact and fast conversion between doubles and decimal text. */
#pragma once

#include <stddef.h>

#define DECIMAL_MAX_LENGTH 24 /* "-2.2250738585072014e-308" */

/* Reads all of @text to the value that strtod() gives. @mark is the decimal point or comma. */
bool decimal_parse(const char *text, size_t length, char mark, double *value);

/* Writes the shortest text that reads back as @value, with no terminator. Gives its end. */
char *decimal_format(char *text, double value);
