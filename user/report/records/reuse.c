// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/reuse/rows.h"
#include "user/model/reuse/tables.h"
#include "user/report/records.h"

#define DRAWN_INSTRUCTIONS 4

/* A curve a workload, from two columns of the table @name. */
static void add_curves(struct page *page, struct figure *figure, const json_t *data,
		       const char *name, const char *x, const char *y)
{
	const json_t *workload, *row;
	size_t i, j;

	json_array_foreach(json_object_get(data, "workloads"), i, workload) {
		json_auto_t *rows =
			rows_matching(json_object_get(data, name), workload, "workload");
		struct curve *curve =
			figure_curve(figure, json_text_at(workload, "workload"),
				     json_array_size(rows) > 1 ? MARK_LINE : MARK_POINTS,
				     page_colour(page, json_text_at(workload, "workload")));

		json_array_foreach(rows, j, row)
			curve_add(curve, json_figure_at(row, x), json_figure_at(row, y));
	}
}

static void draw_by_size(struct page *page, const json_t *data, const char *title, const char *key,
			 const char *unit, const char *caption)
{
	OWNED(figure)
	figure = figure_new(title, (struct axis){ "cache size (bytes)", SCALE_LOG2 },
			    (struct axis){ unit, SCALE_LOG });
	const json_t *machines = json_object_get(data, "machines"), *level;
	json_auto_t *levels = rows_matching(machines, json_array_get(machines, 0), "machine");
	size_t i;

	add_curves(page, figure, data, "curve", "bytes", key);
	json_array_foreach(levels, i, level)
		if (*json_text_at(level, "level") == 'L')
			figure_rule(figure, json_figure_at(level, "bytes"),
				    json_text_at(level, "level"));
	page_figure(page, figure, caption);
}

static void draw_timeline(struct page *page, const json_t *data)
{
	const char *level = json_text_at(json_array_get(json_object_get(data, "workloads"), 0),
					 "critical_level");
	OWNED(figure)
	figure = figure_new(interned("Simulated %s misses", level), (struct axis){ "operation" },
			    (struct axis){ "misses an operation" });

	add_curves(page, figure, data, "timeline", "first", level);
	page_figure(page, figure, "Means over equal spans of the input.");
}

static struct figure *distance_figure(const char *title)
{
	return figure_new(title, (struct axis){ "reuse distance + 1 (lines)", SCALE_LOG2 },
			  (struct axis){ "share" });
}

/* As steps, so that an empty bin shows as one. @rows may be of several workloads. */
static void add_histogram(struct curve *curve, const json_t *rows, const json_t *owner,
			  double total)
{
	json_auto_t *bins = rows_matching(rows, owner, "workload");
	const json_t *bin;
	size_t i;

	json_array_foreach(bins, i, bin) {
		double left = json_figure_at(bin, "from") + 1,
		       right = json_figure_at(bin, "to") + 2;
		double share = json_figure_at(bin, "count") / total;

		if (json_figure_at(json_array_get(bins, i - 1), "to") + 2 != left)
			curve_add(curve, left, 0);
		curve_add(curve, left, share);
		curve_add(curve, right, share);
		if (json_figure_at(json_array_get(bins, i + 1), "from") + 1 != right)
			curve_add(curve, right, 0);
	}
}

static void draw_distances(struct page *page, const json_t *data)
{
	OWNED(figure) figure = distance_figure("Reuse distances");
	const json_t *workload;
	size_t i;

	json_array_foreach(json_object_get(data, "workloads"), i, workload)
		add_histogram(figure_curve(figure, json_text_at(workload, "workload"), MARK_LINE,
					   page_colour(page, json_text_at(workload, "workload"))),
			      json_object_get(data, "histogram"), workload,
			      json_figure_at(workload, "accesses"));
	page_figure(page, figure, "How many other lines were touched since a line's last use.");
}

static void add_estimated(struct figure *figure, const json_t *data, const json_t *instruction,
			  size_t colour)
{
	json_auto_t *bins = rows_matching(json_object_get(data, "estimated_histograms"),
					  instruction, "address");

	if (instruction)
		add_histogram(
			figure_curve(figure,
				     interned("%s, estimated", json_text_at(instruction, "place")),
				     MARK_DASHED, colour),
			bins, instruction, json_figure_at(instruction, "samples"));
}

static void draw_instructions(struct page *page, const json_t *data, const json_t *workload)
{
	json_auto_t *exact_rows =
		rows_matching(json_object_get(data, "instructions"), workload, "workload");
	json_auto_t *sampled = rows_matching(json_object_get(data, "estimated_instructions"),
					     workload, "workload");
	OWNED(figure)
	figure = distance_figure(
		interned("%s: reuse distances by instruction", json_text_at(workload, "workload")));

	for (size_t i = 0; i < DRAWN_INSTRUCTIONS; i++) {
		const json_t *row = json_array_get(exact_rows, i);
		json_auto_t *bins = rows_matching(json_object_get(data, "instruction_histograms"),
						  row, "offset");
		json_auto_t *twins = rows_matching(sampled, row, "offset");

		if (!json_array_size(exact_rows))
			add_estimated(figure, data, json_array_get(sampled, i), i);
		if (!json_is_true(json_object_get(row, "critical")))
			continue;
		add_histogram(figure_curve(figure,
					   interned("%s at %.0f", json_text_at(row, "place"),
						    json_figure_at(row, "offset")),
					   MARK_LINE, i),
			      bins, row, json_figure_at(row, "accesses"));
		add_estimated(figure, data, json_array_get(twins, 0), i);
	}
	page_figure(
		page, figure,
		"Those that miss most. A solid line is exact; a dashed one is an estimate from samples.");
}

void report_reuse(struct page *page, const json_t *data)
{
	const json_t *workloads = json_object_get(data, "workloads"), *row;
	size_t i;

	json_array_foreach(json_object_get(data, "rankings"), i, row)
		if (json_is_true(json_object_get(row, "changed")))
			page_finding(page, "On %s, the ranking by %s misses changes to %s.",
				     json_text_at(row, "machine"), json_text_at(row, "level"),
				     json_text_at(row, "order"));
	draw_by_size(page, data, "Miss ratio", "ratio", "misses an access",
		     "The exact misses of a fully associative LRU cache of each size.");
	if (json_array_size(workloads) > 1)
		draw_by_size(
			page, data, "Misses by cache size", "per_operation", "misses an operation",
			"Where curves cross, which workload misses least depends on the machine.");
	draw_distances(page, data);
	draw_timeline(page, data);
	json_array_foreach(workloads ? workloads : json_object_get(data, "estimates"), i, row)
		draw_instructions(page, data, row);
	tables_show_findings(data, report_view, page);
}
