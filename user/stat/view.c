// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/view.h"

#include "user/base/text.h"
#include "user/results/json.h"

#include <math.h>

#define DEEPEST_INDENT 64

const struct stat_part stat_parts[] = {
	{ "cpus", "CPUs", "cpu", { "cpu" } },
	{ "threads", "Threads", "thread", { "thread", "name" } },
	{ "regions", "Regions", "region", { "region", "threads", "calls", "time" } },
	{ "thread_regions",
	  "Regions by thread",
	  "thread-region",
	  { "thread", "region", "calls", "time" } },
	{},
};

/* Every other ratio is a share. */
static bool is_per_cycle(const json_t *event)
{
	return !strcmp(json_text_at(event, "key"), "instructions");
}

static void add_ratio(struct table *table, const json_t *event)
{
	double ratio = json_figure_at(event, "ratio");

	if (isnan(ratio))
		table_cell(table, "%s", "");
	else if (is_per_cycle(event))
		table_cell(table, "%.2f per cycle", ratio);
	else
		table_cell(table, "%.2f%% of %s", 100 * ratio, json_text_at(event, "per"));
}

struct table *stat_totals_table(const json_t *result)
{
	bool multiplexed = json_is_true(json_object_get(result, "multiplexed"));
	bool repeated = json_figure_at(result, "runs") > 1;
	struct table *table = table_new(interned("event|>count|unit|ratio%s%s|>to open (us)",
						 multiplexed ? "|>raw|>counted (%)|>scaled by" : "",
						 repeated ? "|>pass" : ""));
	const json_t *event;
	size_t i;

	json_array_foreach(json_object_get(result, "events"), i, event) {
		table_cell(table, "%s", json_text_at(event, "event"));
		if (*json_text_at(event, "gap"))
			table_cell(table, "not counted");
		else
			table_number(table, json_figure_at(event, "count"));
		table_cell(table, "%s", json_text_at(event, "unit"));
		add_ratio(table, event);
		if (multiplexed) {
			double share = json_figure_at(event, "share");

			table_number(table, json_figure_at(event, "raw"));
			table_number(table, 100 * share);
			table_number(table, share ? 1 / share : NAN);
		}
		if (repeated)
			table_number(table, json_figure_at(event, "pass"));
		table_number(table, json_figure_at(event, "open_ns") / 1000);
	}
	return table;
}

static void add_label(struct table *table, const json_t *row, const char *label)
{
	const char *name = json_text_at(row, "name");

	if (!strcmp(label, "region"))
		table_cell(table, "%*s%s",
			   2 * (int)fmin(fmax(json_figure_at(row, "depth"), 0), DEEPEST_INDENT), "",
			   name);
	else if (!strcmp(label, "name"))
		table_cell(table, "%s", name);
	else if (!strcmp(label, "thread"))
		table_cell(table, "%.0f", json_figure_at(row, label));
	else
		table_number(table, json_figure_at(row, label));
}

/* The events that @rows have. */
static GPtrArray *list_columns(const json_t *result, const json_t *rows)
{
	GPtrArray *columns = g_ptr_array_new();
	json_t *event;
	size_t i;

	json_array_foreach(json_object_get(result, "events"), i, event)
		if (json_object_get(json_array_get(rows, 0), json_text_at(event, "event")))
			g_ptr_array_add(columns, event);
	return columns;
}

static void add_heading(struct table *table, const json_t *event)
{
	const char *name = json_text_at(event, "event"), *unit = json_text_at(event, "unit");

	table_column(table, *unit ? interned("%s (%s)", name, unit) : name, true);
	if (*json_text_at(event, "per"))
		table_column(table, is_per_cycle(event) ? "per cycle" : "%", true);
}

static void add_count(struct table *table, const json_t *row, const json_t *event)
{
	double count = json_figure_at(row, json_text_at(event, "event"));
	double ratio = count / json_figure_at(row, json_text_at(event, "per"));

	table_number(table, count);
	if (*json_text_at(event, "per"))
		table_number(table, isinf(ratio) ? NAN : ratio * (is_per_cycle(event) ? 1 : 100));
}

struct table *stat_part_table(const json_t *result, const struct stat_part *part)
{
	const json_t *rows = json_object_get(result, part->key), *row;
	g_autoptr(GPtrArray) columns = list_columns(result, rows);
	struct table *table = table_new("");
	size_t labels = 0, i;

	for (; labels < G_N_ELEMENTS(part->labels) && part->labels[labels]; labels++) {
		const char *label = part->labels[labels];

		table_column(table, strcmp(label, "time") ? label : "time (ns)",
			     strcmp(label, "region") != 0 && strcmp(label, "name") != 0);
	}
	for (i = 0; i < columns->len; i++)
		add_heading(table, columns->pdata[i]);
	json_array_foreach(rows, i, row) {
		for (size_t label = 0; label < labels; label++)
			add_label(table, row, part->labels[label]);
		for (size_t column = 0; column < columns->len; column++)
			add_count(table, row, columns->pdata[column]);
	}
	return table;
}

/* Null unless @event is the first with its gap. */
static char *describe_gap(const json_t *events, const json_t *event)
{
	const char *gap = json_text_at(event, "gap");
	g_autoptr(GString) names = g_string_new(nullptr);
	const json_t *other;
	size_t i;

	json_array_foreach(events, i, other) {
		if (strcmp(json_text_at(other, "gap"), gap) != 0)
			continue;
		if (!*gap || (!names->len && other != event))
			return nullptr;
		g_string_append_printf(names, "%s%s", names->len ? ", " : "",
				       json_text_at(other, "event"));
	}
	return g_strdup_printf("not counted: %s: %s", names->str, gap);
}

GPtrArray *stat_remarks(const json_t *result)
{
	const json_t *events = json_object_get(result, "events"), *value;
	GPtrArray *remarks = g_ptr_array_new_with_free_func(g_free);
	size_t i;

	json_array_foreach(events, i, value) {
		char *gap = describe_gap(events, value);

		if (gap)
			g_ptr_array_add(remarks, gap);
	}
	json_array_foreach(json_object_get(result, "warnings"), i, value)
		if (json_is_string(value))
			g_ptr_array_add(remarks, g_strdup(json_string_value(value)));
	return remarks;
}

const char *stat_overview(const json_t *result)
{
	const char *mode = json_text_at(result, "mode");
	double runs = json_figure_at(result, "runs");

	return interned("%s ms, %s mode%s", readable(json_figure_at(result, "time") / 1e6).text,
			strcmp(mode, "both") ? mode : "user and kernel",
			runs > 1 ? interned(", the first of %.0f runs", runs) : "");
}

static void print_tables(const json_t *result, FILE *stream)
{
	g_autofree char *subject = text_printable(json_text_at(result, "subject"));
	bool emulated =
		json_is_true(json_object_get(json_object_get(result, "machine"), "emulated"));
	OWNED(table) totals = stat_totals_table(result);

	fprintf(stream, "%s: %s%s\n", subject, stat_overview(result), emulated ? ", emulated" : "");
	if (table_rows(totals)) {
		fputc('\n', stream);
		table_print(totals, stream);
	}
	for (const struct stat_part *part = stat_parts; part->key; part++) {
		OWNED(table) table = stat_part_table(result, part);

		if (table_rows(table)) {
			fputc('\n', stream);
			table_print(table, stream);
		}
	}
}

/* @event may be null, for the elapsed time. */
static void add_csv_row(struct table *table, const char *scope, const json_t *row,
			const json_t *event, double count)
{
	const char *region = json_text_at(row, "region");
	bool is_total = !strcmp(scope, "total");

	table_cell(table, "%s", scope);
	table_number(table, json_figure_at(row, "cpu"));
	table_number(table, json_figure_at(row, "thread"));
	table_cell(table, "%s", *region ? region : json_text_at(row, "name"));
	table_number(table, json_figure_at(row, "calls"));
	table_cell(table, "%s", event ? json_text_at(event, "event") : "time");
	table_number(table, count);
	table_cell(table, "%s", event ? json_text_at(event, "unit") : "ns");
	table_number(table, is_total ? json_figure_at(event, "ratio")
				     : count / json_figure_at(row, json_text_at(event, "per")));
	table_number(table, is_total ? json_figure_at(event, "share") : NAN);
	table_number(table, is_total ? json_figure_at(event, "open_ns") : NAN);
}

static void add_csv_part(struct table *table, const json_t *result, const struct stat_part *part)
{
	const json_t *rows = json_object_get(result, part->key), *row;
	g_autoptr(GPtrArray) columns = list_columns(result, rows);
	size_t i;

	json_array_foreach(rows, i, row) {
		if (json_object_get(row, "time"))
			add_csv_row(table, part->scope, row, nullptr, json_figure_at(row, "time"));
		for (size_t column = 0; column < columns->len; column++)
			add_csv_row(
				table, part->scope, row, columns->pdata[column],
				json_figure_at(row, json_text_at(columns->pdata[column], "event")));
	}
}

static void print_csv(const json_t *result, FILE *stream)
{
	OWNED(table)
	table = table_new("scope|cpu|thread|name|calls|event|count|unit|ratio|share|open_ns");
	const json_t *event;
	size_t i;

	add_csv_row(table, "total", nullptr, nullptr, json_figure_at(result, "time"));
	json_array_foreach(json_object_get(result, "events"), i, event)
		add_csv_row(table, "total", nullptr, event, json_figure_at(event, "count"));
	for (const struct stat_part *part = stat_parts; part->key; part++)
		add_csv_part(table, result, part);
	table_print_csv(table, stream);
}

void stat_print(const json_t *result, enum summary_format format, FILE *stream)
{
	if (format == FORMAT_TABLE) {
		print_tables(result, stream);
	} else if (format == FORMAT_CSV) {
		print_csv(result, stream);
	} else {
		json_print(result, stream);
		fputc('\n', stream);
	}
}
