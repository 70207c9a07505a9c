// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/reuse/tables.h"

#include "user/base/text.h"
#include "user/model/reuse/rows.h"
#include "user/results/json.h"

#include <string.h>

#define PERCENT 100
#define PEAKS 3
#define SMALLEST_PEAK 0.01
#define MOST_ROWS 20 /* of instructions, for each workload */

struct display {
	const json_t *document;
	table_viewer *show;
	void *viewer;
};

static json_t *part(const struct display *display, const char *name)
{
	return json_object_get(display->document, name);
}

static void show_table(const struct display *display, const char *title, const struct table *table)
{
	if (table_rows(table))
		display->show(display->viewer, title, table);
}

static void add_text(struct table *table, const json_t *row, const char *key)
{
	table_cell(table, "%s", json_text_at(row, key));
}

/* Each heading, with "_" for a space, is also the key of its cells. */
static struct table *tabulate(const json_t *rows, const char *headings)
{
	g_auto(GStrv) keys = g_strsplit(headings, "|", -1);
	struct table *table = table_new(headings);
	const json_t *row;
	size_t i;

	json_array_foreach(rows, i, row) {
		for (char **key = keys; *key; key++) {
			if (**key == '>')
				table_number(table,
					     json_figure_at(row, g_strdelimit(*key + 1, " ", '_')));
			else
				add_text(table, row, *key);
		}
	}
	return table;
}

static struct table *totals_of(const json_t *document)
{
	struct table *table = table_new(">lines|>misses|>accesses");
	const json_t *misses;
	const char *lines;

	json_object_foreach(json_object_get(document, "misses"), lines, misses) {
		table_number(table, g_ascii_strtod(lines, nullptr));
		table_number(table, json_number_value(misses));
		table_number(table, json_figure_at(document, "accesses"));
	}
	return table;
}

struct table *tables_main(const json_t *document)
{
	const json_t *levels = json_object_get(document, "levels");
	const json_t *estimated = json_object_get(document, "estimated_instructions");

	if (levels)
		return tabulate(
			levels,
			"workload|machine|level|>misses|>per_operation|>compulsory|>capacity|>conflict|>write_backs");
	if (estimated)
		return tabulate(estimated, "object|address|place|>samples|>unpaired");
	return totals_of(document);
}

static const char *bytes_text(double bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB" };
	const double step = 1024;
	size_t unit = 0;

	for (; unit + 1 < G_N_ELEMENTS(units) && bytes >= step; unit++)
		bytes /= step;
	return interned("%s %s", readable(bytes).text, units[unit]);
}

static const char *shape_text(const json_t *shape)
{
	double entries = json_figure_at(shape, "entries"), ways = json_figure_at(shape, "ways");
	const char *level = json_text_at(shape, "level");

	return interned("%s %s, %s", level,
			*level == 'L' ? bytes_text(json_figure_at(shape, "bytes"))
				      : interned("%.0f entries", entries),
			ways == entries ? "fully associative" : interned("%.0f-way", ways));
}

static void show_machine(const struct display *display, const json_t *first)
{
	json_auto_t *shapes = rows_matching(part(display, "machines"), first, "machine");
	json_auto_t *rows = rows_matching(part(display, "levels"), first, "machine");
	const char *name = json_text_at(first, "machine");
	g_autoptr(GString) text = g_string_new(name);
	OWNED(table)
	table = tabulate(
		rows,
		"workload|level|>misses|>per operation|>compulsory|>capacity|>conflict|>write backs");
	const json_t *shape;
	size_t i;

	json_array_foreach(shapes, i, shape)
		g_string_append_printf(text, "%s %s", i ? ";" : ":", shape_text(shape));
	display->show(display->viewer, text->str, nullptr);
	show_table(display, interned("Simulated misses on %s", name), table);
}

static void show_rankings(const struct display *display)
{
	OWNED(table) table = table_new("machine|level|order|note");
	const json_t *row;
	size_t i;

	json_array_foreach(part(display, "rankings"), i, row) {
		add_text(table, row, "machine");
		add_text(table, row, "level");
		add_text(table, row, "order");
		table_cell(table, "%s",
			   json_is_true(json_object_get(row, "changed")) ? "changed" : "");
	}
	show_table(display, "Rankings, fewest misses an operation first", table);
}

static const char *range_text(const json_t *bin)
{
	double from = json_figure_at(bin, "from"), to = json_figure_at(bin, "to");

	return from == to ? interned("%.0f", from) : interned("%.0f-%.0f", from, to);
}

/* The fullest @bins, and the @others that are in none, as shares of @total. */
static void add_peaks(struct table *table, json_t *bins, double total, double others,
		      const char *others_name)
{
	g_autoptr(GString) text = g_string_new(nullptr);

	for (size_t peak = 0; peak < PEAKS; peak++) {
		size_t i, fullest = SIZE_MAX;
		double count = others;
		const json_t *bin;

		json_array_foreach(bins, i, bin) {
			if (json_figure_at(bin, "count") > count) {
				count = json_figure_at(bin, "count");
				fullest = i;
			}
		}
		if (!(count >= SMALLEST_PEAK * total))
			break;
		bin = json_array_get(bins, fullest);
		g_string_append_printf(text, "%s%s: %.0f%%", peak ? ", " : "",
				       bin ? range_text(bin) : others_name,
				       PERCENT * count / total);
		json_array_remove(bins, fullest);
		others = bin ? others : 0;
	}
	table_cell(table, "%s", text->str);
}

/* The rows of the table @name for the workload of @like, and with its @key. */
static json_t *rows_of(const struct display *display, const char *name, const json_t *like,
		       const char *key)
{
	json_auto_t *rows = rows_matching(part(display, name), like, key);

	return rows_matching(rows, like, "workload");
}

static void add_exact_peaks(struct table *table, const struct display *display,
			    const json_t *instruction)
{
	json_auto_t *bins = rows_of(display, "instruction_histograms", instruction, "offset");

	add_peaks(table, bins, json_figure_at(instruction, "accesses"),
		  json_figure_at(instruction, "first_touches"), "first touch");
}

static void show_critical(const struct display *display, const json_t *workload)
{
	json_auto_t *rows = rows_matching(part(display, "instructions"), workload, "workload");
	OWNED(table) table = table_new(">misses|>share|place|instruction|reuse distances");
	const char *level = json_text_at(workload, "critical_level");
	size_t i, critical = 0;
	const json_t *row;

	json_array_foreach(rows, i, row) {
		if (!json_is_true(json_object_get(row, "critical")) || ++critical > MOST_ROWS)
			continue;
		table_number(table, json_figure_at(row, level));
		table_cell(table, "%.1f%%", PERCENT * json_figure_at(row, "share"));
		add_text(table, row, "place");
		add_text(table, row, "instruction");
		add_exact_peaks(table, display, row);
	}
	show_table(display,
		   interned("%s: the instructions behind 90%% of %s misses%s",
			    json_text_at(workload, "workload"), level,
			    critical > MOST_ROWS
				    ? interned(" (the first %d of %zu)", MOST_ROWS, critical)
				    : ""),
		   table);
}

static void explain_estimate(const struct display *display, const json_t *estimate)
{
	static const char *const left_out[][2] = { { "without_address", "had no address" },
						   { "l1_hits", "hit L1" },
						   { "elsewhere", "fell outside the workload" },
						   { "lost", "more were lost by perf" } };
	g_autoptr(GString) text = g_string_new(nullptr);

	g_string_printf(text, "%s: %s samples of %s", json_text_at(estimate, "workload"),
			readable(json_figure_at(estimate, "samples")).text,
			json_text_at(estimate, "event"));
	for (size_t i = 0; i < G_N_ELEMENTS(left_out); i++)
		if (json_figure_at(estimate, left_out[i][0]) > 0)
			g_string_append_printf(
				text, "; %s %s",
				readable(json_figure_at(estimate, left_out[i][0])).text,
				left_out[i][1]);
	g_string_append_printf(
		text,
		". The estimate uses %s, of which %s follow another on the same line. Its clock is %s.",
		readable(json_figure_at(estimate, "used")).text,
		readable(json_figure_at(estimate, "paired")).text, json_text_at(estimate, "clock"));
	display->show(display->viewer, text->str, nullptr);
}

static void show_estimate(const struct display *display, const json_t *estimate)
{
	json_auto_t *rows =
		rows_matching(part(display, "estimated_instructions"), estimate, "workload");
	OWNED(table) table = table_new(">samples|place|estimated distances");
	const json_t *row;
	size_t i;

	if (part(display, "instructions"))
		table_column(table, "exact distances", false);
	for (i = 0; i < MOST_ROWS && (row = json_array_get(rows, i)); i++) {
		json_auto_t *at_address = rows_of(display, "estimated_histograms", row, "address");
		json_auto_t *bins = rows_matching(at_address, row, "object");
		json_auto_t *exact_rows = rows_of(display, "instructions", row, "offset");

		table_number(table, json_figure_at(row, "samples"));
		add_text(table, row, "place");
		add_peaks(table, bins, json_figure_at(row, "samples"),
			  json_figure_at(row, "unpaired"), "unpaired");
		if (part(display, "instructions"))
			add_exact_peaks(table, display, json_array_get(exact_rows, 0));
	}
	explain_estimate(display, estimate);
	show_table(display,
		   interned("%s: the most sampled instructions; an estimate, not a measurement",
			    json_text_at(estimate, "workload")),
		   table);
}

void tables_show_findings(const json_t *document, table_viewer *show, void *viewer)
{
	const struct display display = { document, show, viewer };
	OWNED(table)
	traces = tabulate(part(&display, "workloads"),
			  "workload|>operations|>accesses|>first touches|>distinct lines");
	const json_t *row;
	size_t i;

	show_table(&display, "Exact traces", traces);
	json_array_foreach(part(&display, "machines"), i, row)
		if (!strcmp(json_text_at(row, "level"), "L1"))
			show_machine(&display, row);
	show_rankings(&display);
	json_array_foreach(part(&display, "workloads"), i, row)
		show_critical(&display, row);
	json_array_foreach(part(&display, "estimates"), i, row)
		show_estimate(&display, row);
}

/* The row with the least @key above @floor, or null. */
static const json_t *next_row(const json_t *rows, const char *key, double floor)
{
	const json_t *row, *next = nullptr;
	size_t i;

	json_array_foreach(rows, i, row)
		if (json_figure_at(row, key) > floor &&
		    (!next || json_figure_at(row, key) < json_figure_at(next, key)))
			next = row;
	return next;
}

/* Adds a column a workload. */
static struct table *across_workloads(const struct display *display, const char *headings)
{
	struct table *table = table_new(headings);
	const json_t *workload;
	size_t i;

	json_array_foreach(part(display, "workloads"), i, workload)
		table_column(table, json_text_at(workload, "workload"), true);
	return table;
}

/* For each workload, the @value of its row of @name that has the @key of @like; else NaN. */
static void add_across(struct table *table, const struct display *display, const char *name,
		       const json_t *like, const char *key, const char *value)
{
	json_auto_t *rows = rows_matching(part(display, name), like, key);
	const json_t *workload;
	size_t i;

	json_array_foreach(part(display, "workloads"), i, workload) {
		json_auto_t *own = rows_matching(rows, workload, "workload");

		table_number(table, json_figure_at(json_array_get(own, 0), value));
	}
}

void tables_show_curves(const json_t *document, table_viewer *show, void *viewer)
{
	const struct display display = { document, show, viewer };
	OWNED(table) histogram = across_workloads(&display, ">distance");
	OWNED(table) curve = across_workloads(&display, ">lines|>size");
	OWNED(table) totals = totals_of(document);
	const json_t *row;

	for (double from = -1; (row = next_row(part(&display, "histogram"), "from", from));
	     from = json_figure_at(row, "from")) {
		table_cell(histogram, "%s", range_text(row));
		add_across(histogram, &display, "histogram", row, "from", "count");
	}
	show_table(&display, "Accesses by reuse distance, in lines", histogram);
	for (double lines = -1; (row = next_row(part(&display, "curve"), "lines", lines));
	     lines = json_figure_at(row, "lines")) {
		table_number(curve, json_figure_at(row, "lines"));
		table_cell(curve, "%s", bytes_text(json_figure_at(row, "bytes")));
		add_across(curve, &display, "curve", row, "lines", "ratio");
	}
	if (table_rows(totals))
		show_table(&display, "Misses in a fully associative cache", totals);
	else
		show_table(&display, "Misses an access in a fully associative cache", curve);
}
