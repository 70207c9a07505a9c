/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Numbers as text, and users' text made harmless for each place where it lands. */
#pragma once

#include <glib.h>

/* Returned by value, so that "readable(x).text" can be an argument of printf(). */
struct numeral {
	char text[32];
};

/* For people: thousands grouped, at least three significant digits. NaN is "-". */
struct numeral readable(double value);
/* For programs: 15 significant digits, whole numbers in full. NaN is "". */
struct numeral exact(double value);

/* A formatted label that lasts as long as the program. */
const char *interned(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Each gives a string for the caller to free. */
char *text_printable(const char *text); /* valid UTF-8 on one line, without control characters */
char *text_csv(const char *text);	/* one field, which no spreadsheet takes for a formula */
char *text_latex(const char *text);
