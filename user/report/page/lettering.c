// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/page/lettering.h"

#include "user/base/text.h"

/* Long names often differ only at their end, so the middle goes. */
static char *shorten(const char *text, long longest)
{
	g_autofree char *printable = text_printable(text);
	long length = g_utf8_strlen(printable, -1);
	g_autofree char *start = nullptr;

	if (length <= longest)
		return g_steal_pointer(&printable);
	start = g_utf8_substring(printable, 0, longest / 2);
	return g_strconcat(start, "…",
			   g_utf8_offset_to_pointer(printable, length - longest / 2 + 1), nullptr);
}

/*
 * Within single quotes gnuplot runs no `command` and expands no @macro. Its SVG lets "&#x" through
 * as markup, which a word joiner prevents. The text of a tick is a format besides.
 */
const char *quoted(const char *text, long longest, bool is_tick)
{
	g_autofree char *shortened = shorten(text, longest);
	g_autoptr(GString) literal = g_string_new(shortened);

	g_string_replace(literal, "'", "’", 0);
	g_string_replace(literal, "&#", "&\u2060#", 0);
	if (is_tick)
		g_string_replace(literal, "%", "%%", 0);
	return interned("'%s'", literal->str);
}

int width_of(const char *text, long longest)
{
	g_autofree char *shortened = shorten(text, longest);

	return g_utf8_strlen(shortened, -1) * LETTER;
}
