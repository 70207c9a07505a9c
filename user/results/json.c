// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/json.h"

#include "user/base/text.h"

#include <float.h>
#include <glib.h>
#include <math.h>

json_t *json_figure(double value)
{
	if (!isfinite(value))
		return json_null();
	if (value == trunc(value) && fabs(value) < (double)G_MAXINT64)
		return json_integer(value);
	return json_real(value);
}

json_t *json_text(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : nullptr;

	return valid ? json_string(valid) : json_null();
}

void json_print(const json_t *value, FILE *stream)
{
	json_dumpf(value, stream, JSON_ENCODE_ANY | JSON_REAL_PRECISION(DBL_DIG));
}

double json_figure_at(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *json_text_at(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}

struct table *json_table(const json_t *rows, size_t labels)
{
	json_t *first = json_array_get(rows, 0);
	struct table *table = table_new("");
	const json_t *row, *value;
	const char *name;
	size_t i;

	json_object_foreach(first, name, value)
		table_column(table, name, !json_is_string(value));
	json_array_foreach(rows, i, row) {
		size_t column = 0;

		json_object_foreach(first, name, value) {
			const json_t *cell = json_object_get(row, name);

			if (column++ < labels && json_is_real(cell))
				table_cell(table, "%s", exact(json_real_value(cell)).text);
			else if (json_is_string(cell))
				table_cell(table, "%s", json_string_value(cell));
			else
				table_number(table, json_figure_at(row, name));
		}
	}
	return table;
}
