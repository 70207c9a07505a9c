// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/analysis/phases.h"

#include <math.h>

/* Stands in for a cost of 0 or less, which has no logarithm but must still win. */
#define LEAST_COST 1e-6

/* An entrant's mean cost in one cell, in one run or repeat. */
struct trial {
	const struct entrant *entrant;
	double logarithm;
	bool exact;
};

static void unref_trials(void *trials)
{
	g_array_unref(trials);
}

static void cell_free(void *element)
{
	struct phase_cell *cell = element;

	g_ptr_array_unref(cell->contests);
	g_free(cell);
}

struct phases *phases_new(const struct scenario *scenario, const struct series *event)
{
	struct phases phases = { scenario, event, g_ptr_array_new_with_free_func(cell_free) };

	return g_memdup2(&phases, sizeof(phases));
}

void phases_free(struct phases *phases)
{
	g_ptr_array_unref(phases->cells);
	g_free(phases);
}

static struct phase_cell *cell_at(struct phases *phases, unsigned int objectives, size_t size_bin)
{
	struct phase_cell wanted = { objectives, size_bin };

	for_each(struct phase_cell, cell, phases->cells)
		if (cell->objectives == objectives && cell->size_bin == size_bin)
			return cell;
	wanted.contests = g_ptr_array_new_with_free_func(unref_trials);
	g_ptr_array_add(phases->cells, g_memdup2(&wanted, sizeof(wanted)));
	return phases->cells->pdata[phases->cells->len - 1];
}

/* The trials of the entrants that have a cost there. */
static GArray *trials_at(const struct scenario *scenario, struct track *const *costs,
			 size_t replicate, size_t bin)
{
	GArray *trials = g_array_new(false, false, sizeof(struct trial));

	for (unsigned int i = 0; i < scenario->entrants->len; i++) {
		double cost = replicate < costs[i]->replicates ? *track_at(costs[i], replicate, bin)
							       : NAN;
		struct trial trial = { scenario->entrants->pdata[i], log(fmax(cost, LEAST_COST)),
				       costs[i]->exact };

		if (isfinite(cost))
			g_array_append_val(trials, trial);
	}
	return trials;
}

void phases_add(struct phases *phases, const struct scenario *scenario, const GPtrArray *courses)
{
	g_autofree struct track **costs = g_new(struct track *, courses->len);

	for (unsigned int i = 0; i < courses->len; i++)
		costs[i] = course_cost_by_size(courses->pdata[i], PHASE_FACTOR);
	for (size_t bin = 0; bin < costs[0]->stages; bin++) {
		for (size_t replicate = 0; replicate < costs[0]->replicates; replicate++) {
			g_autoptr(GArray) trials = trials_at(scenario, costs, replicate, bin);

			if (trials->len > 1)
				g_ptr_array_add(
					cell_at(phases, scenario->run->objectives, bin)->contests,
					g_steal_pointer(&trials));
		}
	}
	for (unsigned int i = 0; i < courses->len; i++)
		track_free(costs[i]);
}

static const struct trial *trial_of(const GArray *trials, const struct entrant *entrant)
{
	for (unsigned int i = 0; i < trials->len; i++)
		if (g_array_index(trials, struct trial, i).entrant->label == entrant->label)
			return &g_array_index(trials, struct trial, i);
	return nullptr;
}

/* Over the contests in which both took part. */
static bool beats(const struct phase_cell *cell, const struct entrant *entrant,
		  const struct entrant *rival)
{
	g_autofree double *differences = g_new(double, cell->contests->len);
	bool exact = false;
	size_t count = 0;

	for_each(const GArray, trials, cell->contests) {
		const struct trial *ours = trial_of(trials, entrant);
		const struct trial *theirs = trial_of(trials, rival);

		if (ours && theirs) {
			differences[count++] = ours->logarithm - theirs->logarithm;
			exact = ours->exact;
		}
	}
	return finding_of(centre_of_repeats(differences, count, exact), log1p(NOISE_MARGIN)) ==
	       FINDING_CHEAPER;
}

const struct entrant *phase_winner(const struct phase_cell *cell)
{
	g_autoptr(GHashTable) labels = g_hash_table_new(nullptr, nullptr);
	g_autoptr(GPtrArray) field = g_ptr_array_new();

	for_each(const GArray, trials, cell->contests) {
		for (unsigned int i = 0; i < trials->len; i++) {
			const struct entrant *entrant =
				g_array_index(trials, struct trial, i).entrant;

			if (g_hash_table_add(labels, (void *)entrant->label))
				g_ptr_array_add(field, (void *)entrant);
		}
	}
	for_each(const struct entrant, entrant, field) {
		bool wins = true;

		for_each(const struct entrant, rival, field)
			wins = wins && (rival == entrant || beats(cell, entrant, rival));
		if (wins)
			return entrant;
	}
	return nullptr;
}
