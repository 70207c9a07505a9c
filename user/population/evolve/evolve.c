// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/evolve/evolve.h"

#include "user/population/arrange.h"
#include "user/population/evolve/parameters.h"

#include <string.h>

#define DEFAULT_PROBLEM "dtlz1"
#define DEFAULT_GENERATIONS 100
#define DEFAULT_SEED 1

static const struct optimiser *const optimisers[] = { &nsga2_optimiser, &moead_optimiser,
						      &ihs_optimiser, &gde3_optimiser,
						      &sphere_optimiser };

/* Small enough to count insert by insert on an emulated processor. */
static const struct evolution built_in = { "nsga2", "dtlz1", .size = 40, .generations = 25 };

static bool find_optimiser(struct search *search, const char *name, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(optimisers); i++) {
		if (name_matches(name, optimisers[i]->name) ||
		    name_matches(name, optimisers[i]->title)) {
			search->optimiser = optimisers[i];
			return true;
		}
	}
	return reject(error, "unknown optimiser '%s'; there are nsga2, moead, ihs, gde3 and sphere",
		      name);
}

static bool choose_problem(struct search *search, const struct evolution *evolution, GError **error)
{
	const char *name = evolution->problem ? evolution->problem : DEFAULT_PROBLEM;

	if (!parameters_apply(search, name, evolution->parameters, error))
		return false;
	search->problem = (struct problem){ .objectives = evolution->objectives,
					    .bounds.count = evolution->variables,
					    .alpha = search->parameters[ALPHA],
					    .position = search->parameters[POSITION_VARIABLES],
					    .as_published = search->parameters[AS_PUBLISHED] };
	if (!search->optimiser->is_stream)
		return problem_init(&search->problem, name, error);
	if (evolution->variables ||
	    (evolution->problem && !name_matches(name, search->optimiser->name)))
		return reject(error, "%s draws its points directly; drop --problem and --variables",
			      search->optimiser->title);
	return true;
}

static uint64_t seed_of(const struct evolution *evolution)
{
	return evolution->seed.given ? evolution->seed.value : DEFAULT_SEED;
}

static bool configure(struct search *search, const struct evolution *evolution, GError **error)
{
	search->size = evolution->size;
	search->generations = evolution->generations ? evolution->generations : DEFAULT_GENERATIONS;
	search->random = random_seeded(seed_of(evolution));
	if (!find_optimiser(search, evolution->optimiser, error) ||
	    !choose_problem(search, evolution, error))
		return false;
	if (!search->optimiser->is_stream && search->size > MAX_SEARCH_SIZE)
		return reject(error, "--population-size: %zu is past the limit of %d", search->size,
			      MAX_SEARCH_SIZE);
	if (!search->optimiser->settle(search, error))
		return false;
	if (search->size * search->generations > MAX_POINTS)
		return reject(error, "%zu generations of %zu are past the limit of %d points",
			      search->generations, search->size, MAX_POINTS);
	return true;
}

bool evolve_check(const struct evolution *evolution, GError **error)
{
	struct search search [[gnu::cleanup(search_clear)]] = {};

	return !evolution->optimiser || configure(&search, evolution, error);
}

static bool record_generations(struct search *search, struct population *population,
			       bool separate_archives, struct observer *observer, GError **error)
{
	size_t generation_bytes = search->size * population->objectives * sizeof(double);

	population->count = search->size * search->generations;
	population->points =
		allocate_array(search->generations, generation_bytes, "the points", error);
	if (!population->points)
		return false;
	population->generations = allocate_array(search->generations, sizeof(struct generation),
						 "the generations", error);
	if (!population->generations || !search->optimiser->start(search, error))
		return false;
	for (size_t i = 0; i < search->generations; i++) {
		if (!observer_progress(observer, "evolving", (double)i / search->generations,
				       error))
			return false;
		search->optimiser->step(search);
		memcpy((char *)population->points + i * generation_bytes, search->now.f,
		       generation_bytes);
		arrange_add_generation(population, search->size, !i || separate_archives);
	}
	return true;
}

bool evolve_load(struct population *population, const struct population_source *source,
		 GString *note, struct observer *observer, GError **error)
{
	const struct evolution *evolution =
		source->evolution.optimiser ? &source->evolution : &built_in;
	struct search search [[gnu::cleanup(search_clear)]] = {};
	const struct problem *problem = &search.problem;
	bool separate_archives = source->blocks == BLOCKS_RUNS;

	if (!configure(&search, evolution, error))
		return false;
	population->objectives = problem->objectives;
	if (search.optimiser->is_stream) {
		population->name = g_strdup(search.optimiser->title);
	} else {
		population->name = g_strdup_printf("%s on %s%u", search.optimiser->title,
						   problem->suite->name, problem->number);
		g_string_append_printf(note, "%zu variables; ", problem->bounds.count);
	}
	g_string_append_printf(note, "seed %lu; %zu generations of %zu%s", seed_of(evolution),
			       search.generations, search.size,
			       separate_archives ? " taken as separate runs" : "");
	return record_generations(&search, population, separate_archives, observer, error);
}
