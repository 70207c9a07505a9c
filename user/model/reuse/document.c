// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/reuse/document.h"

#include "user/base/text.h"
#include "user/results/json.h"

#include <math.h>

const char *document_unique_name(const json_t *document, const char *name)
{
	const json_t *workloads = json_object_get(document, "workloads"), *row;
	size_t i;

	json_array_foreach(workloads, i, row)
		if (!g_strcmp0(json_string_value(json_object_get(row, "workload")), name))
			return interned("%s #%zu", name, json_array_size(workloads) + 1);
	return name;
}

char *document_name(const json_t *document)
{
	const json_t *rows = json_object_get(document, "workloads"), *row;
	GString *name = g_string_new(nullptr);
	size_t i;

	json_array_foreach(rows ? rows : json_object_get(document, "estimates"), i, row)
		g_string_append_printf(name, "%s%s", i ? ", " : "", json_text_at(row, "workload"));
	return g_string_free(name, false);
}

void document_add_machines(json_t *document, const GArray *machines)
{
	for (size_t i = 0; i < machines->len; i++) {
		const struct description *machine = &g_array_index(machines, struct description, i);
		json_auto_t *head = row_new("machine", machine->name);

		for (size_t level = 0; level < description_levels(machine); level++) {
			bool is_cache = level < machine->cache_count;
			const struct level *shape =
				is_cache ? &machine->caches[level]
					 : &machine->tlbs[level - machine->cache_count];
			uint64_t entries = is_cache ? shape->size / machine->line : shape->size;
			uint64_t unit = is_cache ? machine->line : machine->page;
			json_t *row = rows_add(document, "machines", head);

			row_set_text(row, "level", description_level_name(machine, level));
			row_set_figure(row, "bytes", entries * unit);
			row_set_figure(row, "entries", entries);
			row_set_figure(row, "ways", MIN(shape->ways, entries));
		}
	}
}

static void add_workload(json_t *document, json_t *head, const struct analysis *analysis,
			 const struct view *view)
{
	const struct profile *profile = analysis_profile(analysis, 0);
	const struct specimen *specimen = analysis->specimen;
	json_t *row = rows_add(document, "workloads", head);
	uint64_t bins[BINS] = {}, first_touches = profile->accesses;

	for (size_t distance = 0; distance < profile->reuses->len; distance++) {
		bins[bin_of(distance)] += g_array_index(profile->reuses, uint64_t, distance);
		first_touches -= g_array_index(profile->reuses, uint64_t, distance);
	}
	rows_add_histogram(document, "histogram", head, bins, view->bins);
	row_set_figure(row, "accesses", profile->accesses);
	row_set_figure(row, "first_touches", first_touches);
	row_set_figure(row, "distinct_lines", profile_distinct_lines(profile));
	row_set_figure(row, "line", profile->machine.line);
	if (!specimen)
		return;
	row_set_figure(row, "operations", specimen->operations);
	row_set_text(row, "critical_level", description_level_name(&profile->machine, view->level));
	row_set_text(row, "input", specimen->population ? specimen->population->name : nullptr);
	row_set_text(row, "compiler", specimen->image->compiler);
	row_set_text(row, "flags", specimen->image->flags);
	row_set_text(row, "image_hash", specimen->image->hash);
}

static double per_operation(const struct analysis *analysis, double total)
{
	return analysis->specimen ? total / analysis->specimen->operations : NAN;
}

static void add_levels(json_t *document, json_t *head, const struct analysis *analysis,
		       const struct profile *profile)
{
	for (size_t level = 0; level < description_levels(&profile->machine); level++) {
		const struct level_counts *counts = &profile->levels[level];
		json_t *row = rows_add(document, "levels", head);
		double misses = profile_misses(profile, level);

		row_set_text(row, "machine", profile->machine.name);
		row_set_text(row, "level", description_level_name(&profile->machine, level));
		row_set_figure(row, "misses", misses);
		row_set_figure(row, "per_operation", per_operation(analysis, misses));
		row_set_figure(row, "compulsory", counts->misses[MISS_COMPULSORY]);
		row_set_figure(row, "capacity", counts->misses[MISS_CAPACITY]);
		row_set_figure(row, "conflict", counts->misses[MISS_CONFLICT]);
		row_set_figure(row, "write_backs",
			       level < profile->machine.cache_count ? counts->write_backs : NAN);
	}
}

/* The sizes asked for, or else the start of each bin until one holds every line. */
static GArray *curve_sizes(const struct profile *profile, const struct view *view)
{
	GArray *sizes = g_array_new(false, false, sizeof(uint64_t));
	uint64_t size = 0;

	if (view->sizes)
		return g_array_append_vals(sizes, view->sizes->data, view->sizes->len);
	for (size_t bin = 1; size < profile_distinct_lines(profile);
	     bin += view->bins == BINS_COARSE ? BINS_AN_OCTAVE : 1) {
		if (bin_start(bin) == size)
			continue;
		size = bin_start(bin);
		g_array_append_val(sizes, size);
	}
	return sizes;
}

static uint64_t *curve_misses(const struct profile *profile, const GArray *sizes)
{
	uint64_t *misses = g_new(uint64_t, sizes->len);

	profile_miss_curve(profile, (uint64_t *)sizes->data, sizes->len, misses);
	return misses;
}

static void add_curve(json_t *document, json_t *head, const struct analysis *analysis,
		      const struct view *view)
{
	const struct profile *profile = analysis_profile(analysis, 0);
	g_autoptr(GArray) sizes = curve_sizes(profile, view);
	g_autofree uint64_t *misses = curve_misses(profile, sizes);

	for (size_t i = 0; i < sizes->len; i++) {
		json_t *row = rows_add(document, "curve", head);
		double lines = g_array_index(sizes, uint64_t, i);

		row_set_figure(row, "lines", lines);
		row_set_figure(row, "bytes", lines * profile->machine.line);
		row_set_figure(row, "misses", misses[i]);
		row_set_figure(row, "ratio", (double)misses[i] / profile->accesses);
		row_set_figure(row, "per_operation", per_operation(analysis, misses[i]));
	}
}

void document_add_totals(json_t *document, const struct profile *profile, const struct view *view)
{
	g_autoptr(GArray) sizes = curve_sizes(profile, view);
	g_autofree uint64_t *misses = curve_misses(profile, sizes);
	json_t *by_size = json_object();

	for (size_t i = 0; i < sizes->len; i++)
		row_set_figure(by_size, interned("%lu", g_array_index(sizes, uint64_t, i)),
			       misses[i]);
	row_set_figure(document, "accesses", profile->accesses);
	json_object_set_new(document, "misses", by_size);
}

static void add_timeline(json_t *document, json_t *head, const struct analysis *analysis)
{
	const struct description *machine = &analysis_profile(analysis, 0)->machine;

	for (uint64_t first = 0; first < analysis->specimen->operations; first += analysis->span) {
		double length = MIN(analysis->span, analysis->specimen->operations - first);
		const uint64_t *misses = analysis->timeline[first / analysis->span];
		json_t *row = rows_add(document, "timeline", head);

		row_set_figure(row, "first", first);
		row_set_figure(row, "operations", length);
		for (size_t level = 0; level < description_levels(machine); level++)
			row_set_figure(row, description_level_name(machine, level),
				       misses[level] / length);
	}
}

void document_add_analysis(json_t *document, const struct analysis *analysis,
			   const struct view *view)
{
	json_auto_t *head = row_new("workload", analysis->name);

	add_workload(document, head, analysis, view);
	for (size_t i = 0; i < analysis->profiles->len; i++)
		add_levels(document, head, analysis, analysis_profile(analysis, i));
	add_curve(document, head, analysis, view);
	if (!analysis->specimen)
		return;
	add_timeline(document, head, analysis);
	document_add_instructions(document, head, analysis, view);
}
