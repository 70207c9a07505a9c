// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002). */
#include "user/population/evolve/optimiser.h"

#define BROOD 4 /* contestants that yield one pair of parents */
#define LEAST_SIZE 8

static size_t tournament(struct search *search, const uint32_t contestants[2])
{
	const struct ranking *ranking = search->ranking;
	size_t a = search->survivors[contestants[0]], b = search->survivors[contestants[1]];

	/* The contestants come in random order, so a tie needs no coin. */
	if (ranking->front[a] != ranking->front[b])
		return contestants[ranking->front[b] < ranking->front[a]];
	return contestants[ranking->crowding[b] > ranking->crowding[a]];
}

static void breed(struct search *search, const uint32_t contestants[BROOD], size_t first_child)
{
	const struct bounds *bounds = &search->problem.bounds;
	const double *parameters = search->parameters;

	search_copy(search, first_child, tournament(search, contestants));
	search_copy(search, first_child + 1, tournament(search, contestants + 2));
	if (random_real(&search->random) < parameters[CROSSOVER_RATE])
		vary_crossover(&search->random, bounds, parameters[CROSSOVER_INDEX],
			       search_x(search, first_child), search_x(search, first_child + 1));
	for (size_t child = first_child; child < first_child + 2; child++) {
		vary_mutate(&search->random, bounds, parameters[MUTATION_RATE],
			    parameters[MUTATION_INDEX], search_x(search, child));
		search_evaluate(search, child);
	}
}

/* Every solution enters exactly two tournaments. */
static void step(struct search *search)
{
	uint32_t *draw = search->state;

	for (size_t child = search->size; child < 2 * search->size;) {
		random_shuffle(&search->random, draw, search->size);
		for (size_t i = 0; i < search->size; i += BROOD, child += 2)
			breed(search, draw + i, child);
	}
	search_survive(search, 2 * search->size);
}

static bool start(struct search *search, GError **error)
{
	uint32_t *draw = search->state = g_new(uint32_t, search->size);

	for (size_t i = 0; i < search->size; i++)
		draw[i] = i;
	if (!search_start_ranked(search, error))
		return false;
	search_survive(search, search->size); /* ranks them for the first tournaments */
	return true;
}

static bool settle(struct search *search, GError **error)
{
	size_t below = search->size - search->size % BROOD;

	if (!search_settle_size(search, LEAST_SIZE, error))
		return false;
	if (search->size % BROOD)
		return reject(
			error,
			"--population-size: NSGA-II holds its tournaments in fours, so it needs a multiple of 4; the nearest to %zu are %zu and %zu",
			search->size, below, below + BROOD);
	return true;
}

static const struct parameter_default defaults[] = {
	{ CROSSOVER_RATE, 0.95 }, { CROSSOVER_INDEX, 10 }, { MUTATION_RATE, 0.01 },
	{ MUTATION_INDEX, 50 },	  { PARAMETER_COUNT },
};

const struct optimiser nsga2_optimiser = {
	"nsga2", "NSGA-II", defaults, false, settle, start, step
};
