// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/summary_table.h"

#include "user/base/text.h"
#include "user/results/verdict.h"

#include <math.h>

/* One run of a scenario. */
struct row {
	const char *label;
	const struct digest *digest;
};

struct rows {
	struct row *first, *end;
};

static void print_line(FILE *stream, const char *text)
{
	g_autofree char *printable = text_printable(text);

	fprintf(stream, "%s\n", printable);
}

static void print_table(const struct table *table, FILE *stream)
{
	if (table_rows(table)) {
		fputc('\n', stream);
		table_print(table, stream);
	}
}

static const char *row_label(const struct entrant *entrant, const struct measurement *run)
{
	const char *label = entrant->label;

	for (size_t i = 0; entrant->digests->len > 1 && i < run->setting_count; i++)
		if (setting_is_seed(run->settings[i].name))
			label = interned("%s, %s %s", label, run->settings[i].name,
					 run->settings[i].value);
	return label;
}

static void print_builds(const struct scenario *scenario, FILE *stream)
{
	bool alike = true;

	for_each(const struct entrant, entrant, scenario->entrants)
		alike &= measurement_build(entrant->run) == measurement_build(scenario->run);
	if (alike) {
		print_line(stream, measurement_build(scenario->run));
		return;
	}
	for_each(const struct entrant, entrant, scenario->entrants)
		print_line(stream,
			   interned("%s: %s", entrant->label, measurement_build(entrant->run)));
}

static void print_outcomes(struct rows rows, FILE *stream)
{
	OWNED(table) table = table_new("archive|>offered|>rejected|>inserted|>replaced|>size");

	for (const struct row *row = rows.first; row < rows.end; row++) {
		const uint64_t *outcomes = row->digest->outcomes;

		if (!row->digest->run->objectives)
			continue;
		table_cell(table, "%s", row->label);
		table_number(table, outcomes[OUTCOME_REJECTED] + outcomes[OUTCOME_INSERTED] +
					    outcomes[OUTCOME_REPLACED]);
		for (int outcome = 0; outcome < OUTCOMES; outcome++)
			table_number(table, outcomes[outcome]);
		table_number(table, row->digest->size);
	}
	print_table(table, stream);
}

static struct table *event_table_new(const struct measurement *run, const struct series *event,
				     bool has_copies)
{
	static const char *const figures[] = { "total", "mean", "min",	   "median",
					       "p99",	"max",	"overhead" };
	const char *heading = event->name;
	struct table *table = table_new("");

	if (event->unit && *event->unit)
		heading = interned("%s (%s)", heading, event->unit);
	if (run->machine.emulated)
		heading = interned("%s, emulated", heading);
	table_column(table, heading, false);
	for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
		table_column(table, figures[i], true);
	if (has_copies)
		table_column(table, "per_copy", true);
	table_column(table, "", false);
	return table;
}

static void add_event_row(struct table *table, const struct row *row, const char *event,
			  bool has_copies)
{
	const struct measurement *run = row->digest->run;
	const struct series *series = measurement_series(run, event);
	const struct statistics *figures = digest_statistics(row->digest, event);
	const double numbers[] = { series_is_level(series) ? NAN : figures->total,
				   figures->mean,
				   figures->min,
				   figures->median,
				   figures->p99,
				   figures->max,
				   series->overhead };

	table_cell(table, "%s", row->label);
	for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
		table_number(table, numbers[i]);
	if (has_copies)
		table_number(table, run->copies ? figures->median / run->copies : NAN);
	if (figures->gaps == run->sample_count)
		table_cell(table, "not counted");
	else if (figures->gaps)
		table_cell(table, "gaps: %zu, left out", figures->gaps);
	else
		table_cell(table, "%s", "");
}

static void print_event(struct rows rows, const struct series *event, FILE *stream)
{
	OWNED(table) table = nullptr;
	bool has_copies = false;

	for (const struct row *row = rows.first; row < rows.end; row++)
		has_copies |= row->digest->run->copies > 0;
	table = event_table_new(rows.first->digest->run, event, has_copies);
	for (const struct row *row = rows.first; row < rows.end; row++)
		if (measurement_series(row->digest->run, event->name))
			add_event_row(table, row, event->name, has_copies);
	print_table(table, stream);
}

static void print_events(struct rows rows, FILE *stream)
{
	g_autoptr(GHashTable) printed = g_hash_table_new(g_str_hash, g_str_equal);
	OWNED(table) energy = table_new("energy|>joules per replay");

	for (const struct row *row = rows.first; row < rows.end; row++) {
		const struct measurement *run = row->digest->run;

		for (size_t i = 0; i < run->series_count; i++)
			if (g_hash_table_add(printed, (void *)run->series[i].name))
				print_event(rows, &run->series[i], stream);
		if (!isnan(run->joules)) {
			table_cell(energy, "%s", row->label);
			table_number(energy, run->joules);
		}
	}
	print_table(energy, stream);
}

static struct histogram pooled_histogram(const struct verdict *verdict, size_t rank)
{
	struct histogram pooled = {};

	for_each(const struct digest, digest, verdict->standings[rank].entrant->digests) {
		if (deciding_series(digest->run) !=
		    measurement_series(digest->run, verdict->contest->event))
			continue;
		for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
			pooled.counts[bin] += digest->histogram.counts[bin];
	}
	return pooled;
}

static void print_ranking(const struct verdict *verdict, FILE *stream)
{
	g_autofree struct histogram *histograms = g_new(struct histogram, verdict->count);
	OWNED(table) table = verdict_table_new(verdict, "cost");
	struct bin_range range = { HISTOGRAM_BINS, 0 };

	for (size_t i = 0; i < verdict->count; i++) {
		histograms[i] = pooled_histogram(verdict, i);
		histogram_cover(&histograms[i], &range);
	}
	table_column(table,
		     interned("samples, %s to %s (log)",
			      readable(range.first ? floor(histogram_edge(range.first)) : 0).text,
			      readable(ceil(histogram_edge(range.end))).text),
		     false);
	for (size_t i = 0; i < verdict->count; i++) {
		g_autofree char *bars = histogram_text(&histograms[i], range);

		verdict_table_row(table, verdict, &verdict->standings[i]);
		table_cell(table, "%s", bars);
	}
	fprintf(stream, "\nCost in %s:\n", verdict_basis(verdict));
	table_print(table, stream);
}

static void print_verdict(const struct scenario *scenario, FILE *stream)
{
	OWNED(verdict) verdict = verdict_new(scenario, nullptr, nullptr);

	if (verdict->event)
		print_ranking(verdict, stream);
	if (scenario->entrants->len > 1) {
		fputc('\n', stream);
		print_line(stream, verdict->sentence);
	}
}

static void print_scenario(const struct scenario *scenario, FILE *stream)
{
	g_autoptr(GArray) array = g_array_new(false, false, sizeof(struct row));
	const struct measurement *run = scenario->run;
	struct rows rows;

	for_each(const struct entrant, entrant, scenario->entrants)
		for_each(const struct digest, digest, entrant->digests)
			g_array_append_vals(
				array, &(struct row){ row_label(entrant, digest->run), digest }, 1);
	rows.first = (void *)array->data;
	rows.end = rows.first + array->len;
	print_line(stream, scenario->machine);
	print_builds(scenario, stream);
	if (run->isolated)
		fprintf(stream, "The figures describe %zu repeats of %s %lu, with %s caches\n",
			run->repeats, sample_noun(run), run->first_operation,
			g_strcmp0(measurement_setting(run, "cache"), "cold") ? "warm" : "cold");
	else
		fprintf(stream, "A sample is one %s; repeats: %zu\n", sample_noun(run),
			run->repeats);
	print_outcomes(rows, stream);
	print_events(rows, stream);
	print_verdict(scenario, stream);
}

void summary_print_table(const GPtrArray *digests, FILE *stream)
{
	OWNED(study) study = study_new(digests);

	for_each(const struct scenario, scenario, study->scenarios) {
		if (scenario->number > 1)
			fputc('\n', stream);
		if (study->scenarios->len > 1)
			print_line(stream, interned("== %s ==", scenario_title(scenario)));
		print_scenario(scenario, stream);
	}
}
