// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Orders the workloads by their misses at each level of each machine. */
#include "user/model/reuse/document.h"
#include "user/results/json.h"

static int fewest_first(const void *left, const void *right)
{
	double a = json_figure_at(*(json_t *const *)left, "per_operation");
	double b = json_figure_at(*(json_t *const *)right, "per_operation");

	return (a > b) - (a < b);
}

/* Such as "list < array = quadtree1". */
static json_t *order_of(const json_t *rows)
{
	g_autoptr(GPtrArray) sorted = g_ptr_array_new();
	g_autoptr(GString) text = g_string_new(nullptr);
	json_t *row;
	size_t i;

	json_array_foreach(rows, i, row)
		g_ptr_array_add(sorted, row);
	g_ptr_array_sort(sorted, fewest_first);
	for (i = 0; i < sorted->len; i++) {
		if (i)
			g_string_append(text, fewest_first(&sorted->pdata[i - 1], &sorted->pdata[i])
						      ? " < "
						      : " = ");
		g_string_append(text, json_text_at(sorted->pdata[i], "workload"));
	}
	return json_string(text->str);
}

void document_add_rankings(json_t *document)
{
	json_t *level;
	size_t i;

	if (json_array_size(json_object_get(document, "workloads")) < 2)
		return;
	json_array_foreach(json_object_get(document, "machines"), i, level) {
		json_auto_t *on_machine =
			rows_matching(json_object_get(document, "levels"), level, "machine");
		json_auto_t *rows = rows_matching(on_machine, level, "level");
		json_auto_t *earlier =
			rows_matching(json_object_get(document, "rankings"), level, "level");
		json_t *order = order_of(rows);
		json_t *first = json_object_get(json_array_get(earlier, 0), "order");
		json_auto_t *row =
			json_pack("{sOsOsosb}", "machine", json_object_get(level, "machine"),
				  "level", json_object_get(level, "level"), "order", order,
				  "changed", first && !json_equal(first, order));

		rows_add(document, "rankings", row);
	}
}
