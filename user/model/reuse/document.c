// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/reuse/document.h"

#include "user/base/text.h"
#include "user/results/json.h"

#include <math.h>

#define CRITICAL_SHARE 0.9

void document_append(json_t *document, const char *table, json_t *row)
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

char *document_name(const json_t *document)
{
	const json_t *rows = json_object_get(document, "workloads"), *row;
	GString *name = g_string_new(NULL);
	size_t i;

	json_array_foreach(rows ? rows : json_object_get(document, "estimates"), i, row)
		g_string_append_printf(name, "%s%s", i ? ", " : "", json_text_at(row, "workload"));
	return g_string_free(name, false);
}

/* A new row of @table that starts with the members of @head. */
static json_t *add_row(json_t *document, const char *table, json_t *head)
{
	json_t *row = json_copy(head);

	document_append(document, table, row);
	return row;
}

static void set_figure(json_t *row, const char *key, double value)
{
	json_object_set_new(row, key, json_figure(value));
}

static void set_text(json_t *row, const char *key, const char *text)
{
	json_object_set_new(row, key, json_text(text));
}

static json_t *head_of(const char *key, const char *text)
{
	return json_pack("{so}", key, json_text(text));
}

void document_add_machines(json_t *document, const GArray *machines)
{
	for (size_t i = 0; i < machines->len; i++) {
		const struct description *machine = &g_array_index(machines, struct description, i);
		json_auto_t *head = head_of("machine", machine->name);

		for (size_t level = 0; level < description_levels(machine); level++) {
			bool is_cache = level < machine->cache_count;
			const struct level *shape =
				is_cache ? &machine->caches[level]
					 : &machine->tlbs[level - machine->cache_count];
			uint64_t entries = is_cache ? shape->size / machine->line : shape->size;
			uint64_t unit = is_cache ? machine->line : machine->page;
			json_t *row = add_row(document, "machines", head);

			set_text(row, "level", description_level_name(machine, level));
			set_figure(row, "bytes", entries * unit);
			set_figure(row, "entries", entries);
			set_figure(row, "ways", MIN(shape->ways, entries));
		}
	}
}

/* A row for each bin that is not empty. @bins may be NULL. */
static void add_histogram(json_t *document, const char *table, json_t *head, const uint64_t *bins,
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
		row = add_row(document, table, head);
		set_figure(row, "from", bin_start(bin));
		set_figure(row, "to", bin_start(end) - 1);
		set_figure(row, "count", count);
	}
}

static void add_workload(json_t *document, json_t *head, const struct analysis *analysis,
			 const struct view *view)
{
	const struct profile *profile = analysis_profile(analysis, 0);
	const struct specimen *specimen = analysis->specimen;
	json_t *row = add_row(document, "workloads", head);
	uint64_t bins[BINS] = { 0 }, first_touches = profile->accesses;

	for (size_t distance = 0; distance < profile->reuses->len; distance++) {
		bins[bin_of(distance)] += g_array_index(profile->reuses, uint64_t, distance);
		first_touches -= g_array_index(profile->reuses, uint64_t, distance);
	}
	add_histogram(document, "histogram", head, bins, view->bins);
	set_figure(row, "accesses", profile->accesses);
	set_figure(row, "first_touches", first_touches);
	set_figure(row, "distinct_lines", profile_distinct_lines(profile));
	set_figure(row, "line", profile->machine.line);
	if (!specimen)
		return;
	set_figure(row, "operations", specimen->operations);
	set_text(row, "critical_level", description_level_name(&profile->machine, view->level));
	set_text(row, "input", specimen->population ? specimen->population->name : NULL);
	set_text(row, "compiler", specimen->image->compiler);
	set_text(row, "flags", specimen->image->flags);
	set_text(row, "image_hash", specimen->image->hash);
}

static void add_levels(json_t *document, json_t *head, const struct analysis *analysis,
		       const struct profile *profile)
{
	for (size_t level = 0; level < description_levels(&profile->machine); level++) {
		const struct level_counts *counts = &profile->levels[level];
		json_t *row = add_row(document, "levels", head);
		double misses = profile_misses(profile, level);

		set_text(row, "machine", profile->machine.name);
		set_text(row, "level", description_level_name(&profile->machine, level));
		set_figure(row, "misses", misses);
		set_figure(row, "per_operation",
			   analysis->specimen ? misses / analysis->specimen->operations : NAN);
		set_figure(row, "compulsory", counts->misses[MISS_COMPULSORY]);
		set_figure(row, "capacity", counts->misses[MISS_CAPACITY]);
		set_figure(row, "conflict", counts->misses[MISS_CONFLICT]);
		set_figure(row, "write_backs",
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

static void add_curve(json_t *document, json_t *head, const struct profile *profile,
		      const struct view *view)
{
	g_autoptr(GArray) sizes = curve_sizes(profile, view);
	g_autofree uint64_t *misses = curve_misses(profile, sizes);

	for (size_t i = 0; i < sizes->len; i++) {
		json_t *row = add_row(document, "curve", head);
		double lines = g_array_index(sizes, uint64_t, i);

		set_figure(row, "lines", lines);
		set_figure(row, "bytes", lines * profile->machine.line);
		set_figure(row, "misses", misses[i]);
		set_figure(row, "ratio", (double)misses[i] / profile->accesses);
	}
}

void document_add_totals(json_t *document, const struct profile *profile, const struct view *view)
{
	g_autoptr(GArray) sizes = curve_sizes(profile, view);
	g_autofree uint64_t *misses = curve_misses(profile, sizes);
	json_t *by_size = json_object();

	for (size_t i = 0; i < sizes->len; i++)
		set_figure(by_size, interned("%lu", g_array_index(sizes, uint64_t, i)), misses[i]);
	set_figure(document, "accesses", profile->accesses);
	json_object_set_new(document, "misses", by_size);
}

static void add_timeline(json_t *document, json_t *head, const struct analysis *analysis)
{
	const struct description *machine = &analysis_profile(analysis, 0)->machine;

	for (uint64_t first = 0; first < analysis->specimen->operations; first += analysis->span) {
		double length = MIN(analysis->span, analysis->specimen->operations - first);
		const uint64_t *misses = analysis->timeline[first / analysis->span];
		json_t *row = add_row(document, "timeline", head);

		set_figure(row, "first", first);
		set_figure(row, "operations", length);
		for (size_t level = 0; level < description_levels(machine); level++)
			set_figure(row, description_level_name(machine, level),
				   misses[level] / length);
	}
}

struct ranked {
	uint32_t offset;
	uint64_t misses, accesses;
	const struct instruction_counts *counts;
};

static int worst_first(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	if (a->misses != b->misses)
		return a->misses > b->misses ? -1 : 1;
	return (a->accesses < b->accesses) - (a->accesses > b->accesses);
}

static GArray *rank_instructions(const struct analysis *analysis, size_t level)
{
	const GPtrArray *all = analysis_profile(analysis, 0)->instructions;
	GArray *ranking = g_array_new(false, false, sizeof(struct ranked));

	for (size_t i = 0; i < all->len; i++) {
		const struct instruction_counts *counts = all->pdata[i];
		struct ranked entry;

		if (!counts)
			continue;
		entry = (struct ranked){ specimen_offset(analysis->specimen, i),
					 counts->misses[level], counts->first_touches, counts };
		for (size_t bin = 0; bin < BINS; bin++)
			entry.accesses += counts->reuses[bin];
		g_array_append_val(ranking, entry);
	}
	g_array_sort(ranking, worst_first);
	return ranking;
}

static void add_instructions(json_t *document, json_t *workload, const struct analysis *analysis,
			     const struct view *view)
{
	const struct profile *profile = analysis_profile(analysis, 0);
	const struct image *image = analysis->specimen->image;
	g_autoptr(GArray) ranking = rank_instructions(analysis, view->level);
	json_auto_t *head = json_copy(workload);
	double total = profile_misses(profile, view->level), explained = 0;

	if (ranking->len > MOST_INSTRUCTIONS)
		observer_notice(
			analysis->specimen->observer,
			"%s: of %u instructions that touch memory, the %d with most misses are listed",
			image->name, ranking->len, MOST_INSTRUCTIONS);
	for (size_t i = 0; i < MIN(ranking->len, MOST_INSTRUCTIONS); i++) {
		const struct ranked *entry = &g_array_index(ranking, struct ranked, i);
		g_autofree char *place = image_locate(image, entry->offset);
		json_t *row;

		set_figure(head, "offset", entry->offset);
		add_histogram(document, "instruction_histograms", head, entry->counts->reuses,
			      view->bins);
		row = add_row(document, "instructions", head);
		set_text(row, "place", place);
		set_text(
			row, "instruction",
			instruction_text(image_text(image), image->file->text_size, entry->offset));
		set_figure(row, "accesses", entry->accesses);
		set_figure(row, "first_touches", entry->counts->first_touches);
		for (size_t level = 0; level < description_levels(&profile->machine); level++)
			set_figure(row, description_level_name(&profile->machine, level),
				   entry->counts->misses[level]);
		set_figure(row, "share", entry->misses / total);
		json_object_set_new(row, "critical",
				    json_boolean(explained < CRITICAL_SHARE * total));
		explained += entry->misses;
	}
}

void document_add_analysis(json_t *document, const struct analysis *analysis,
			   const struct view *view)
{
	json_auto_t *head = head_of("workload", analysis->name);

	add_workload(document, head, analysis, view);
	for (size_t i = 0; i < analysis->profiles->len; i++)
		add_levels(document, head, analysis, analysis_profile(analysis, i));
	add_curve(document, head, analysis_profile(analysis, 0), view);
	if (!analysis->specimen)
		return;
	add_timeline(document, head, analysis);
	add_instructions(document, head, analysis, view);
}

void document_add_estimate(json_t *document, const char *workload, const struct estimate *estimate,
			   const struct view *view)
{
	const struct recording *recording = estimate->recording;
	json_auto_t *head = head_of("workload", workload);
	json_t *row = add_row(document, "estimates", head);

	set_text(row, "event", recording->event);
	set_text(row, "clock", recording->counter ? recording->counter : "the sum of the periods");
	set_figure(row, "samples", recording->samples->len + recording->without_address);
	set_figure(row, "without_address", recording->without_address);
	set_figure(row, "l1_hits", estimate->hits);
	set_figure(row, "elsewhere", estimate->elsewhere);
	set_figure(row, "used", estimate->used);
	set_figure(row, "paired", estimate->paired);
	set_figure(row, "lost", recording->lost);
	set_figure(row, "instructions", estimate->instructions->len);
	for (size_t i = 0; i < MIN(estimate->instructions->len, MOST_INSTRUCTIONS); i++) {
		const struct sampled_instruction *instruction = estimate->instructions->pdata[i];
		g_autofree char *place = estimate_locate(estimate, instruction);

		set_text(head, "address", interned("0x%lx", instruction->address));
		set_text(head, "object", instruction->object);
		add_histogram(document, "estimated_histograms", head, instruction->reuses,
			      view->bins);
		row = add_row(document, "estimated_instructions", head);
		set_figure(row, "offset", estimate->image ? instruction->address : NAN);
		set_text(row, "place", place);
		set_figure(row, "samples", instruction->samples);
		set_figure(row, "unpaired", instruction->unpaired);
	}
}
