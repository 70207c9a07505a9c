// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/reuse/rows.h"

#include "user/model/locality/bins.h"
#include "user/results/json.h"

static void append(json_t *document, const char *table, json_t *row)
{
	if (!json_object_get(document, table))
		json_object_set_new(document, table, json_array());
	json_array_append_new(json_object_get(document, table), row);
}

json_t *rows_matching(const json_t *table, const json_t *like, const char *key)
{
	json_t *rows = json_array(), *row;
	size_t i;

	json_array_foreach(table, i, row)
		if (json_equal(json_object_get(row, key), json_object_get(like, key)))
			json_array_append(rows, row);
	return rows;
}

json_t *rows_add(json_t *document, const char *table, json_t *head)
{
	json_t *row = json_copy(head);

	append(document, table, row);
	return row;
}

void row_set_figure(json_t *row, const char *key, double value)
{
	json_object_set_new(row, key, json_figure(value));
}

void row_set_text(json_t *row, const char *key, const char *text)
{
	json_object_set_new(row, key, json_text(text));
}

json_t *row_new(const char *key, const char *text)
{
	return json_pack("{so}", key, json_text(text));
}

void rows_add_histogram(json_t *document, const char *table, json_t *head, const uint64_t *bins,
			enum bin_choice choice)
{
	for (size_t bin = 0, end; bins && bin < BINS; bin = end) {
		uint64_t count = 0;
		json_t *row;

		end = bin + (bin && choice == BINS_COARSE ? BINS_AN_OCTAVE : 1);
		for (size_t i = bin; i < end; i++)
			count += bins[i];
		if (!count)
			continue;
		row = rows_add(document, table, head);
		row_set_figure(row, "from", bin_start(bin));
		row_set_figure(row, "to", bin_start(end) - 1);
		row_set_figure(row, "count", count);
	}
}
