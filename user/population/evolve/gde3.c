// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* GDE3, generalised differential evolution (Kukkonen and Lampinen, 2005). */
#include "user/population/evolve/optimiser.h"

#define LEAST_SIZE 4 /* a target and three others */

/* A trial replaces a target that it is nowhere worse than; where neither wins, both stay. */
static void step(struct search *search)
{
	const struct bounds *bounds = &search->problem.bounds;
	size_t size = search->size, count = size;
	unsigned int objectives = search->problem.objectives;

	for (size_t target = 0; target < size; target++) {
		struct mutant mutant =
			vary_pick_mutant(&search->random, bounds, search->now.x, size, target,
					 search->parameters[SCALE_FACTOR]);

		search_copy(search, size + target, target);
		vary_differentially(&search->random, bounds, &mutant,
				    search->parameters[CROSSOVER_RATE],
				    search_x(search, size + target));
		search_evaluate(search, size + target);
	}
	for (size_t target = 0, trial = size; target < size; target++, trial++) {
		if (weakly_dominates(search_f(search, trial), search_f(search, target),
				     objectives)) {
			search_copy(search, target, trial);
		} else if (!weakly_dominates(search_f(search, target), search_f(search, trial),
					     objectives)) {
			if (count != trial)
				search_copy(search, count, trial);
			count++;
		}
	}
	search_survive(search, count);
}

static bool settle(struct search *search, GError **error)
{
	return search_settle_size(search, LEAST_SIZE, error);
}

static const struct parameter_default defaults[] = {
	{ CROSSOVER_RATE, 0.5 },
	{ SCALE_FACTOR, 0.5 },
	{ PARAMETER_COUNT },
};

const struct optimiser gde3_optimiser = { "gde3", "GDE3", defaults,
					  false,  settle, search_start_ranked,
					  step };
