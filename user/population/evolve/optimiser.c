// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/evolve/optimiser.h"

#include <string.h>

#define DEFAULT_SIZE 100

bool search_settle_size(struct search *search, size_t least, GError **error)
{
	if (!search->size)
		search->size = DEFAULT_SIZE;
	if (search->size < least)
		return reject(error, "--population-size: %s needs at least %zu, not %zu",
			      search->optimiser->title, least, search->size);
	return true;
}

static bool allocate_solutions(const struct search *search, struct solutions *solutions,
			       GError **error)
{
	size_t rows = 2 * search->size, variables = search->problem.bounds.count;

	solutions->x = allocate_array(rows * (variables + search->problem.objectives),
				      sizeof(double), "the optimiser's solutions", error);
	if (solutions->x)
		solutions->f = solutions->x + rows * variables;
	return solutions->x;
}

bool search_start(struct search *search, GError **error)
{
	if (!allocate_solutions(search, &search->now, error))
		return false;
	for (size_t i = 0; !search->optimiser->is_stream && i < search->size; i++) {
		vary_uniformly(&search->random, &search->problem.bounds, search_x(search, i));
		search_evaluate(search, i);
	}
	return true;
}

bool search_start_ranked(struct search *search, GError **error)
{
	if (!search_start(search, error) || !allocate_solutions(search, &search->next, error))
		return false;
	search->survivors = g_new(uint32_t, search->size);
	search->ranking = ranking_new(2 * search->size, search->problem.objectives, error);
	return search->ranking;
}

void search_evaluate(struct search *search, size_t index)
{
	search->problem.suite->evaluate(&search->problem, search_x(search, index),
					search_f(search, index));
}

static void copy_into(const struct search *search, const struct solutions *target, size_t to,
		      size_t from)
{
	size_t variables = search->problem.bounds.count, objectives = search->problem.objectives;

	memcpy(target->x + to * variables, search_x(search, from), variables * sizeof(double));
	memcpy(target->f + to * objectives, search_f(search, from), objectives * sizeof(double));
}

void search_copy(struct search *search, size_t to, size_t from)
{
	copy_into(search, &search->now, to, from);
}

void search_select(struct search *search, size_t count)
{
	ranking_sort(search->ranking, search->now.f, count);
	ranking_select(search->ranking, search->size, search->survivors);
}

void search_survive(struct search *search, size_t count)
{
	struct solutions gathered = search->next;

	search_select(search, count);
	for (size_t i = 0; i < search->size; i++)
		copy_into(search, &gathered, i, search->survivors[i]);
	search->next = search->now;
	search->now = gathered;
}

void search_clear(struct search *search)
{
	problem_clear(&search->problem);
	g_clear_pointer(&search->ranking, ranking_free);
	g_free(search->now.x);
	g_free(search->next.x);
	g_free(search->survivors);
	g_free(search->state);
}
