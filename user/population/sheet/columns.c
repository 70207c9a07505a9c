// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Columns as users name them in options and as messages name them back. */
#include "user/base/suggest.h"
#include "user/population/sheet/sheet.h"

#include <string.h>

#define LISTED_COLUMNS 40

char *sheet_column_label(const struct sheet *sheet, size_t column)
{
	const char *name = sheet->columns[column].name;

	return name ? g_strdup(name) : g_strdup_printf("%zu", column + 1);
}

char *sheet_list_columns(const struct sheet *sheet)
{
	GString *list = g_string_new(nullptr);

	for (size_t i = 0; i < MIN(sheet->column_count, LISTED_COLUMNS); i++) {
		const struct sheet_column *column = &sheet->columns[i];

		g_string_append_printf(list, "%s%zu", i ? ", " : "", i + 1);
		if (column->name)
			g_string_append_printf(list, " %s", column->name);
		if (column->is_padding || column->is_text)
			g_string_append(list,
					column->is_padding ? " (index or margin)" : " (text)");
	}
	if (sheet->column_count > LISTED_COLUMNS)
		g_string_append_printf(list, " and so on to %zu", sheet->column_count);
	return g_string_free(list, false);
}

static size_t count_named(const struct sheet *sheet, const char *name,
			  int (*compare)(const char *, const char *), size_t *column)
{
	size_t matches = 0;

	for (size_t i = 0; i < sheet->column_count; i++) {
		if (sheet->columns[i].name && !compare(sheet->columns[i].name, name)) {
			*column = i;
			matches++;
		}
	}
	return matches;
}

/* How many columns @word could mean. A number is a position even where pandas made it a name. */
static size_t find_column(const struct sheet *sheet, const char *word, size_t *column)
{
	uint64_t number;
	size_t matches;

	if (g_ascii_string_to_unsigned(word, 10, 0, sheet->column_count, &number, nullptr)) {
		*column = number - 1;
		return number > 0;
	}
	matches = count_named(sheet, word, strcmp, column);
	return matches ? matches : count_named(sheet, word, g_ascii_strcasecmp, column);
}

static bool find_range(const struct sheet *sheet, const char *word, size_t *first, size_t *last)
{
	for (const char *dash = strchr(word, '-'); dash; dash = strchr(dash + 1, '-')) {
		g_autofree char *from = g_strstrip(g_strndup(word, dash - word));
		g_autofree char *to = g_strstrip(g_strdup(dash + 1));

		if (find_column(sheet, from, first) == 1 && find_column(sheet, to, last) == 1)
			return *first <= *last;
	}
	return false;
}

static bool reject_unknown(const struct sheet *sheet, const char *word, GError **error)
{
	g_autofree char *columns = sheet_list_columns(sheet);
	struct suggestion suggestion = { word };

	for (size_t i = 0; i < sheet->column_count; i++)
		if (sheet->columns[i].name && !g_ascii_isdigit(*word))
			suggestion_offer(&suggestion, sheet->columns[i].name);
	return reject(error, "%s has no column '%s' (its columns are %s)%s", sheet->name, word,
		      columns, suggestion_text(&suggestion));
}

static bool select_word(const struct sheet *sheet, const char *word, GArray *selected, bool *taken,
			GError **error)
{
	size_t first = 0, matches = find_column(sheet, word, &first), last = first;

	if (matches > 1)
		return reject(error, "%s has %zu columns named '%s'; choose one by its number",
			      sheet->name, matches, word);
	if (!matches && !find_range(sheet, word, &first, &last))
		return reject_unknown(sheet, word, error);
	for (size_t column = first; column <= last; column++) {
		if (taken[column])
			return reject(error, "column %zu is listed twice", column + 1);
		taken[column] = true;
		g_array_append_val(selected, column);
	}
	return true;
}

GArray *sheet_select(const struct sheet *sheet, const char *list, GError **error)
{
	g_autoptr(GArray) selected = g_array_new(false, false, sizeof(size_t));
	g_autofree bool *taken = g_new0(bool, sheet->column_count);
	g_auto(GStrv) words = g_strsplit(list, ",", -1);

	if (!*words && !reject_unknown(sheet, list, error))
		return nullptr;
	for (char **word = words; *word; word++)
		if (!select_word(sheet, g_strstrip(*word), selected, taken, error))
			return nullptr;
	return g_steal_pointer(&selected);
}
