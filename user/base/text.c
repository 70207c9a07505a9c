// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/base/text.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define LARGEST_PLAIN 1e18
#define SIGNIFICANT_FROM 99.95 /* from here on, the whole part has three digits */
#define GROUP 3

struct numeral readable(double value)
{
	struct numeral numeral = { "-" }, digits;
	char *end = numeral.text + (value < 0);
	int length;

	if (isnan(value))
		return numeral;
	if (fabs(value) < SIGNIFICANT_FROM || fabs(value) >= LARGEST_PLAIN) {
		snprintf(numeral.text, sizeof(numeral.text),
			 value == trunc(value) ? "%.3g" : "%#.3g", value + 0.0);
		return numeral;
	}
	length = snprintf(digits.text, sizeof(digits.text), "%.0f", fabs(value));
	for (int i = 0; i < length; i++) {
		if (i && (length - i) % GROUP == 0)
			*end++ = ',';
		*end++ = digits.text[i];
	}
	return numeral;
}

struct numeral exact(double value)
{
	struct numeral numeral = { "" };
	bool whole = value == trunc(value) && fabs(value) < LARGEST_PLAIN;

	if (!isnan(value))
		snprintf(numeral.text, sizeof(numeral.text), whole ? "%.0f" : "%.15g", value + 0.0);
	return numeral;
}

const char *interned(const char *format, ...)
{
	g_autofree char *text = nullptr;
	va_list arguments;

	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return g_intern_string(text);
}

char *text_printable(const char *text)
{
	char *printable = g_utf8_make_valid(text, -1);

	for (char *c = printable; *c; c++)
		if (g_ascii_iscntrl(*c))
			*c = ' ';
	return printable;
}

char *text_csv(const char *text)
{
	GString *field = g_string_new(text);

	if (*text && strchr("=+-@\t\r", *text))
		g_string_prepend_c(field, '\'');
	if (strpbrk(text, "\",;\t\r\n")) {
		g_string_replace(field, "\"", "\"\"", 0);
		g_string_prepend_c(field, '"');
		g_string_append_c(field, '"');
	}
	return g_string_free(field, false);
}

char *text_latex(const char *text)
{
	static const char *const spelled[G_MAXUINT8 + 1] = {
		['\\'] = "\\textbackslash{}",
		['~'] = "\\textasciitilde{}",
		['^'] = "\\textasciicircum{}",
		['<'] = "\\textless{}",
		['>'] = "\\textgreater{}",
		['|'] = "\\textbar{}",
		['`'] = "\\textasciigrave{}",
		['['] = "{[}",
		['*'] = "{*}",
		['#'] = "\\#",
		['$'] = "\\$",
		['%'] = "\\%",
		['&'] = "\\&",
		['_'] = "\\_",
		['{'] = "\\{",
		['}'] = "\\}",
	};
	GString *escaped = g_string_new(nullptr);

	for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
		if (spelled[*c])
			g_string_append(escaped, spelled[*c]);
		else
			g_string_append_c(escaped, *c);
	}
	return g_string_free(escaped, false);
}
