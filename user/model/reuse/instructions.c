// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The tables of instructions, exact and estimated. */
#include "user/base/text.h"
#include "user/model/reuse/document.h"

#include <math.h>

#define CRITICAL_SHARE 0.9
#define MOST_INSTRUCTIONS 5000 /* that are listed for a workload */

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

static char **locate_leaders(const struct specimen *specimen, const GArray *ranking)
{
	size_t count = MIN(ranking->len, MOST_INSTRUCTIONS);
	g_autofree uint64_t *offsets = g_new(uint64_t, count);

	if (count < ranking->len)
		observer_notice(
			specimen->observer,
			"%s: of %u instructions that touch memory, the %zu with most misses are listed",
			specimen->image->name, ranking->len, count);
	for (size_t i = 0; i < count; i++)
		offsets[i] = g_array_index(ranking, struct ranked, i).offset;
	return image_locate_each(specimen->image, offsets, count);
}

void document_add_instructions(json_t *document, json_t *workload, const struct analysis *analysis,
			       const struct view *view)
{
	const struct profile *profile = analysis_profile(analysis, 0);
	const struct image *image = analysis->specimen->image;
	g_autoptr(GArray) ranking = rank_instructions(analysis, view->level);
	g_auto(GStrv) places = locate_leaders(analysis->specimen, ranking);
	json_auto_t *head = json_copy(workload);
	double total = profile_misses(profile, view->level), explained = 0;

	for (size_t i = 0; places[i]; i++) {
		const struct ranked *entry = &g_array_index(ranking, struct ranked, i);
		json_t *row;

		row_set_figure(head, "offset", entry->offset);
		rows_add_histogram(document, "instruction_histograms", head, entry->counts->reuses,
				   view->bins);
		row = rows_add(document, "instructions", head);
		row_set_text(row, "place", places[i]);
		row_set_text(
			row, "instruction",
			instruction_text(image_text(image), image->file->text_size, entry->offset));
		row_set_figure(row, "accesses", entry->accesses);
		row_set_figure(row, "first_touches", entry->counts->first_touches);
		for (size_t level = 0; level < description_levels(&profile->machine); level++)
			row_set_figure(row, description_level_name(&profile->machine, level),
				       entry->counts->misses[level]);
		row_set_figure(row, "share", entry->misses / total);
		json_object_set_new(row, "critical",
				    json_boolean(explained < CRITICAL_SHARE * total));
		explained += entry->misses;
	}
}

void document_add_estimate(json_t *document, const char *workload, const struct estimate *estimate,
			   const struct view *view)
{
	const struct recording *recording = estimate->recording;
	json_auto_t *head = row_new("workload", workload);
	json_t *row = rows_add(document, "estimates", head);

	row_set_text(row, "event", recording->event);
	row_set_text(row, "clock",
		     recording->counter ? recording->counter : "the sum of the periods");
	row_set_figure(row, "samples", recording->samples->len + recording->without_address);
	row_set_figure(row, "without_address", recording->without_address);
	row_set_figure(row, "l1_hits", estimate->hits);
	row_set_figure(row, "elsewhere", estimate->elsewhere);
	row_set_figure(row, "used", estimate->used);
	row_set_figure(row, "paired", estimate->paired);
	row_set_figure(row, "lost", recording->lost);
	row_set_figure(row, "instructions", estimate->instructions->len);
	for (size_t i = 0; i < MIN(estimate->instructions->len, MOST_INSTRUCTIONS); i++) {
		const struct sampled_instruction *instruction = estimate->instructions->pdata[i];
		g_autofree char *place = estimate_locate(estimate, instruction);

		row_set_text(head, "address", interned("0x%lx", instruction->address));
		row_set_text(head, "object", instruction->object);
		rows_add_histogram(document, "estimated_histograms", head, instruction->reuses,
				   view->bins);
		row = rows_add(document, "estimated_instructions", head);
		row_set_figure(row, "offset", estimate->image ? instruction->address : NAN);
		row_set_text(row, "place", place);
		row_set_figure(row, "samples", instruction->samples);
		row_set_figure(row, "unpaired", instruction->unpaired);
	}
}
