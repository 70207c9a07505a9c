// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* MOEA/D with differential evolution (Li and Zhang, 2009): grid weights, Tchebycheff distance. */
#include "user/population/evolve/optimiser.h"
#include "user/population/population.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_LEAST_SIZE 100
#define LEAST_WEIGHT 1e-4 /* stands in for 0, so that no objective is ignored */

/* Solution i is the best so far for subproblem i, which weights[i] defines. */
struct decomposition {
	double ideal[MAX_OBJECTIVES];
	size_t neighbour_count;
	double *weights;
	double *costs;	      /* of each solution in its own subproblem */
	uint32_t *neighbours; /* a row a subproblem, without itself */
	uint32_t *turns, *everyone;
	double storage[];
};

/* How many weight vectors have entries that are multiples of 1 / @divisions. */
static size_t grid_size(unsigned int objectives, size_t divisions)
{
	size_t size = 1;

	for (size_t i = 1; i <= divisions; i++)
		size = size * (objectives - 1 + i) / i;
	return size;
}

static size_t divisions_reaching(unsigned int objectives, size_t size)
{
	size_t divisions = 1;

	for (size_t reached = objectives; reached < size; divisions++)
		reached = reached * (objectives + divisions) / (divisions + 1);
	return divisions;
}

/* Every way to share @divisions among the objectives, in lexicographic order. */
static void list_grid(double *grid, size_t size, unsigned int objectives, size_t divisions)
{
	unsigned int last = objectives - 1;

	grid[last] = divisions;
	for (double *row = grid + objectives; row < grid + size * objectives; row += objectives) {
		unsigned int giver = last;
		double rest;

		memcpy(row, row - objectives, objectives * sizeof(double));
		while (!row[giver])
			giver--;
		rest = row[giver] - 1;
		row[giver] = 0;
		row[giver - 1]++;
		row[last] = rest;
	}
}

/* Keeps each row sorted by distance while the others are offered, nearest in the list first. */
static void find_neighbours(struct decomposition *state, size_t size, unsigned int objectives)
{
	size_t wanted = state->neighbour_count;
	g_autofree double *distances = g_new(double, wanted);

	for (size_t self = 0; self < size; self++) {
		uint32_t *row = state->neighbours + self * wanted;
		size_t found = 0;

		for (size_t step = 1; step < size; step++) {
			size_t other =
				(step % 2 ? self + (step + 1) / 2 : self + size - step / 2) % size;
			double distance = 0;
			size_t place;

			for (unsigned int i = 0; i < objectives; i++) {
				double gap = state->weights[self * objectives + i] -
					     state->weights[other * objectives + i];

				distance += gap * gap;
			}
			if (found == wanted && distance >= distances[wanted - 1])
				continue;
			place = found < wanted ? found++ : wanted - 1;
			for (; place && distances[place - 1] > distance; place--) {
				distances[place] = distances[place - 1];
				row[place] = row[place - 1];
			}
			distances[place] = distance;
			row[place] = other;
		}
	}
}

static inline double cost(const struct search *search, size_t subproblem, const double *f)
{
	const struct decomposition *state = search->state;
	const double *weights = state->weights + subproblem * search->problem.objectives;
	double worst = 0;

	for (unsigned int i = 0; i < search->problem.objectives; i++)
		worst = MAX(worst, weights[i] * (f[i] - state->ideal[i]));
	return worst;
}

static bool lower_ideal(struct search *search, const double *f)
{
	struct decomposition *state = search->state;
	bool moved = false;

	for (unsigned int i = 0; i < search->problem.objectives; i++) {
		moved |= f[i] < state->ideal[i];
		state->ideal[i] = MIN(state->ideal[i], f[i]);
	}
	return moved;
}

static void update_costs(struct search *search)
{
	struct decomposition *state = search->state;

	for (size_t i = 0; i < search->size; i++)
		state->costs[i] = cost(search, i, search_f(search, i));
}

/* The offspring stands just past the population. */
static inline bool try_offspring(struct search *search, size_t subproblem)
{
	struct decomposition *state = search->state;
	double offered = cost(search, subproblem, search_f(search, search->size));

	if (offered >= state->costs[subproblem])
		return false;
	state->costs[subproblem] = offered;
	search_copy(search, subproblem, search->size);
	return true;
}

static void make_offspring(struct search *search, size_t subproblem, uint32_t *pool,
			   size_t pool_size)
{
	const struct bounds *bounds = &search->problem.bounds;
	const double *parameters = search->parameters;
	struct mutant mutant = { search_x(search, subproblem), .scale = parameters[SCALE_FACTOR] };
	double *x = search_x(search, search->size);

	mutant.plus = search_x(search, random_take(&search->random, pool, 0, pool_size));
	mutant.minus = search_x(search, random_take(&search->random, pool, 1, pool_size));
	search_copy(search, search->size, subproblem);
	vary_differentially(&search->random, bounds, &mutant, parameters[CROSSOVER_RATE], x);
	vary_mutate(&search->random, bounds, parameters[MUTATION_RATE], parameters[MUTATION_INDEX],
		    x);
	search_evaluate(search, search->size);
}

static void improve(struct search *search, size_t subproblem)
{
	struct decomposition *state = search->state;
	bool local = random_real(&search->random) < search->parameters[LOCALITY];
	size_t pool_size = local ? state->neighbour_count : search->size;
	uint32_t *pool = local ? state->neighbours + subproblem * pool_size : state->everyone;
	size_t limit = search->parameters[REPLACEMENT_LIMIT], replaced;

	make_offspring(search, subproblem, pool, pool_size);
	if (lower_ideal(search, search_f(search, search->size)))
		update_costs(search);
	replaced = try_offspring(search, subproblem);
	for (size_t tried = 0; tried < pool_size && replaced < limit; tried++)
		replaced +=
			try_offspring(search, random_take(&search->random, pool, tried, pool_size));
}

/* Like pagmo's when called a generation at a time, it takes the ideal point from the living. */
static void step(struct search *search)
{
	struct decomposition *state = search->state;

	for (unsigned int i = 0; i < search->problem.objectives; i++)
		state->ideal[i] = INFINITY;
	for (size_t i = 0; i < search->size; i++)
		lower_ideal(search, search_f(search, i));
	update_costs(search);
	random_shuffle(&search->random, state->turns, search->size);
	for (size_t i = 0; i < search->size; i++)
		improve(search, state->turns[i]);
}

static bool start(struct search *search, GError **error)
{
	unsigned int objectives = search->problem.objectives;
	size_t size = search->size, neighbour_count = search->parameters[NEIGHBOURS];
	size_t divisions = divisions_reaching(objectives, size);
	size_t each = (objectives + 1) * sizeof(double) + (neighbour_count + 2) * sizeof(uint32_t);
	struct decomposition *state =
		allocate_array(1, sizeof(*state) + size * each, "MOEA/D's subproblems", error);

	if (!state)
		return false;
	search->state = state;
	state->neighbour_count = neighbour_count;
	state->weights = state->storage;
	state->costs = state->weights + size * objectives;
	state->turns = (uint32_t *)(state->costs + size);
	state->everyone = state->turns + size;
	state->neighbours = state->everyone + size;
	list_grid(state->weights, size, objectives, divisions);
	find_neighbours(state, size, objectives);
	for (size_t i = 0; i < size * objectives; i++)
		state->weights[i] =
			state->weights[i] ? state->weights[i] / divisions : LEAST_WEIGHT;
	for (size_t i = 0; i < size; i++)
		state->turns[i] = state->everyone[i] = i;
	return search_start(search, error);
}

static bool settle(struct search *search, GError **error)
{
	unsigned int objectives = search->problem.objectives;
	size_t neighbours = search->parameters[NEIGHBOURS], divisions, below, above;

	if (isnan(search->parameters[MUTATION_RATE]))
		search->parameters[MUTATION_RATE] = 1.0 / search->problem.bounds.count;
	divisions = divisions_reaching(
		objectives, MAX(neighbours + 1, search->size ? search->size : DEFAULT_LEAST_SIZE));
	below = grid_size(objectives, divisions - 1);
	above = grid_size(objectives, divisions);
	if (!search->size || search->size == above) {
		search->size = above;
		return true;
	}
	if (below <= neighbours || above > MAX_SEARCH_SIZE)
		return reject(
			error,
			"--population-size: MOEA/D needs a full grid of weights for %u objectives, with more points than its %zu neighbours; the nearest to %zu is %zu",
			objectives, neighbours, search->size, below <= neighbours ? above : below);
	return reject(
		error,
		"--population-size: MOEA/D needs a full grid of weights for %u objectives; the nearest to %zu are %zu and %zu",
		objectives, search->size, below, above);
}

static const struct parameter_default defaults[] = {
	{ NEIGHBOURS, 20 },	  { CROSSOVER_RATE, 1 },  { SCALE_FACTOR, 0.5 },
	{ MUTATION_RATE, NAN },	  { MUTATION_INDEX, 20 }, { LOCALITY, 0.9 },
	{ REPLACEMENT_LIMIT, 2 }, { PARAMETER_COUNT },
};

const struct optimiser moead_optimiser = {
	"moead", "MOEA/D", defaults, false, settle, start, step
};
