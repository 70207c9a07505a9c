// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/base/suggest.h"

#include <glib.h>
#include <string.h>

static size_t edit_distance(const char *from, const char *to)
{
	size_t length = strlen(to);
	g_autofree size_t *row = g_new(size_t, length + 1);

	for (size_t j = 0; j <= length; j++)
		row[j] = j;
	for (; *from; from++) {
		size_t diagonal = row[0]++;

		for (size_t j = 1; j <= length; j++) {
			size_t changed =
				diagonal + (g_ascii_tolower(*from) != g_ascii_tolower(to[j - 1]));

			diagonal = row[j];
			row[j] = MIN(changed, MIN(row[j], row[j - 1]) + 1);
		}
	}
	return row[length];
}

void suggestion_offer(struct suggestion *suggestion, const char *name)
{
	size_t distance = edit_distance(suggestion->typed, name);
	size_t limit = suggestion->best ? suggestion->distance : strlen(name) / 4 + 2;

	if (distance < limit) {
		suggestion->best = g_intern_string(name);
		suggestion->distance = distance;
	}
}

const char *suggestion_text(const struct suggestion *suggestion)
{
	g_autofree char *text = nullptr;

	if (!suggestion->best)
		return "";
	text = g_strdup_printf("; did you mean '%s'?", suggestion->best);
	return g_intern_string(text);
}
