// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * NSGA-II and RS-GDE3, on the optimisers that also make populations. A knob of n levels is a real
 * variable from 0 to n, rounded down.
 */
#include "user/population/evolve/optimiser.h"
#include "user/tune/search/attempt.h"

#define GDE3_SIZE 30
#define GDE3_PATIENCE 5	   /* generations in which the front does not improve */
#define NSGA2_SIZE 32	   /* the nearest multiple of four */
#define NSGA2_PATIENCE 100 /* generations that bring no new setting */
#define INFEASIBLE 1e300   /* finite, for the sake of crowding distances */

struct evolution {
	struct search search;
	struct attempt *attempt;
	struct config *config;
	double lower[MAX_KNOBS], upper[MAX_KNOBS];
	bool started;
};

static const struct evaluation *evaluate_solution(struct evolution *evolution, double *x)
{
	struct attempt *attempt = evolution->attempt;
	struct config *config = evolution->config;

	for (size_t i = 0; i < config->count; i++) {
		x[i] = CLAMP(x[i], evolution->lower[i], evolution->upper[i]);
		config->level[i] = MIN(x[i], space_levels(attempt->space, i) - 1);
	}
	if (attempt_is_over(attempt))
		return nullptr;
	if (!evolution->started && space_draw(attempt->space, &attempt->random, config))
		for (size_t i = 0; i < config->count; i++)
			x[i] = config->level[i] + random_real(&attempt->random);
	return space_repair(attempt->space, config) ? attempt_evaluate(attempt, config) : nullptr;
}

/* @x lies in the evolution's own population, so it may be moved into the box. */
static void evaluate(const struct problem *problem, const double *x, double *f)
{
	struct evolution *evolution =
		(struct evolution *)((char *)problem - offsetof(struct evolution, search.problem));
	const struct evaluation *evaluation = evaluate_solution(evolution, (double *)x);

	for (unsigned int i = 0; i < problem->objectives; i++)
		f[i] = evaluation && !failed_at_first(evaluation) ? evaluation->first[i]
								  : INFEASIBLE;
}

static void evolution_clear(struct evolution *evolution)
{
	evolution->search.problem.bounds = (struct bounds){};
	search_clear(&evolution->search);
	g_free(evolution->config);
}

/* The caller has chosen the optimiser, its size and its parameters. */
static bool evolution_start(struct evolution *evolution, struct attempt *attempt)
{
	static const struct suite suite = { "tuning", .evaluate = evaluate };
	struct search *search = &evolution->search;
	size_t knobs = attempt->space->knobs->len;

	evolution->attempt = attempt;
	evolution->config = config_new(knobs);
	for (size_t i = 0; i < knobs; i++)
		evolution->upper[i] = space_levels(attempt->space, i);
	search->random = random_seeded(random_bits(&attempt->random));
	search->problem = (struct problem){
		.suite = &suite,
		.objectives = attempt->goals,
		.bounds = { knobs, evolution->lower, evolution->upper },
	};
	evolution->started = search->optimiser->start(search, &attempt->error);
	return evolution->started;
}

static bool is_dominated(const struct search *search, size_t member)
{
	for (size_t i = 0; i < search->size; i++)
		if (point_dominates(search_f(search, i), search_f(search, member),
				    search->problem.objectives))
			return true;
	return false;
}

/*
 * The rough-set step: along each knob, the box reaches from the population's non-dominated members
 * out to the nearest dominated one, or to the knob's end where there is none.
 */
static void reduce_space(struct evolution *evolution)
{
	const struct search *search = &evolution->search;

	for (size_t knob = 0; knob < evolution->config->count; knob++) {
		double lower = 0, upper = space_levels(evolution->attempt->space, knob);
		double least = upper, most = lower;

		for (size_t i = 0; i < search->size; i++) {
			if (!is_dominated(search, i)) {
				least = MIN(least, search_x(search, i)[knob]);
				most = MAX(most, search_x(search, i)[knob]);
			}
		}
		for (size_t i = 0; i < search->size; i++) {
			double x = search_x(search, i)[knob];

			if (x < least)
				lower = MAX(lower, x);
			if (x > most)
				upper = MIN(upper, x);
		}
		evolution->lower[knob] = lower;
		evolution->upper[knob] = upper;
	}
}

void search_rs_gde3(struct attempt *attempt)
{
	struct evolution evolution [[gnu::cleanup(evolution_clear)]] = {
		.search = { .optimiser = &gde3_optimiser,
			    .size = GDE3_SIZE,
			    .parameters = { [CROSSOVER_RATE] = 0.5, [SCALE_FACTOR] = 0.5 } },
	};

	if (!evolution_start(&evolution, attempt))
		return;
	for (size_t idle = 0; idle < GDE3_PATIENCE && !attempt_is_over(attempt);) {
		size_t before = attempt->improvements;

		reduce_space(&evolution);
		gde3_optimiser.step(&evolution.search);
		idle = attempt->improvements > before ? 0 : idle + 1;
	}
}

/* With the parameters of Deb et al., 2002. */
void search_nsga2(struct attempt *attempt)
{
	struct evolution evolution [[gnu::cleanup(evolution_clear)]] = {
		.search = { .optimiser = &nsga2_optimiser,
			    .size = NSGA2_SIZE,
			    .parameters = { [CROSSOVER_RATE] = 0.9,
					    [CROSSOVER_INDEX] = 20,
					    [MUTATION_RATE] = 1.0 / attempt->space->knobs->len,
					    [MUTATION_INDEX] = 20 } },
	};

	if (!evolution_start(&evolution, attempt))
		return;
	for (size_t idle = 0; idle < NSGA2_PATIENCE && !attempt_is_over(attempt);) {
		size_t before = attempt->evaluations->len;

		nsga2_optimiser.step(&evolution.search);
		idle = attempt->evaluations->len > before ? 0 : idle + 1;
	}
}
