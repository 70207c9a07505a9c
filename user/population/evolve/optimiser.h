/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the optimisers share: their parameters, their solutions, and survival of the best. */
#pragma once

#include "user/population/evolve/problem.h"
#include "user/population/evolve/ranking.h"

#define MAX_SEARCH_SIZE 10000

enum parameter {
	CROSSOVER_RATE,
	CROSSOVER_INDEX,
	MUTATION_RATE,
	MUTATION_INDEX,
	SCALE_FACTOR,
	NEIGHBOURS,
	LOCALITY,
	REPLACEMENT_LIMIT,
	MEMORY_RATE,
	PITCH_MIN,
	PITCH_MAX,
	BANDWIDTH_MIN,
	BANDWIDTH_MAX,
	EVALUATIONS,
	THICKNESS,
	ALPHA,
	POSITION_VARIABLES,
	AS_PUBLISHED,
	PARAMETER_COUNT
};

/* A list of these ends with PARAMETER_COUNT. */
struct parameter_default {
	enum parameter parameter;
	double value; /* NAN leaves it to the optimiser */
};

/* Rows of variables, and the rows of objectives that they gave. */
struct solutions {
	double *x, *f;
};

struct search {
	const struct optimiser *optimiser;
	struct problem problem; /* only ->objectives is set for a stream */
	size_t size, generations;
	double parameters[PARAMETER_COUNT];
	struct random random;
	struct solutions now;  /* ->size of them, then room for as many offspring */
	struct solutions next; /* where survivors are gathered */
	struct ranking *ranking;
	uint32_t *survivors; /* where each of ->now stood in ->ranking */
	void *state;	     /* the optimiser's own; one allocation */
};

struct optimiser {
	const char *name, *title;
	const struct parameter_default *defaults;
	bool is_stream; /* draws points directly, with no problem */
	/* Chooses ->size if it is zero, and explains one that cannot be. */
	bool (*settle)(struct search *search, GError **error);
	bool (*start)(struct search *search, GError **error);
	/* Leaves the next generation in ->now. */
	void (*step)(struct search *search);
};

extern const struct optimiser nsga2_optimiser, moead_optimiser, ihs_optimiser, gde3_optimiser,
	sphere_optimiser;

static inline double *search_x(const struct search *search, size_t index)
{
	return search->now.x + index * search->problem.bounds.count;
}

static inline double *search_f(const struct search *search, size_t index)
{
	return search->now.f + index * search->problem.objectives;
}

/* Gives ->size its default, and refuses fewer than @least. */
bool search_settle_size(struct search *search, size_t least, GError **error);

/* Fills ->now with random solutions. The second also prepares for selection. */
bool search_start(struct search *search, GError **error);
bool search_start_ranked(struct search *search, GError **error);

void search_evaluate(struct search *search, size_t index);
void search_copy(struct search *search, size_t to, size_t from);

/* Lists in ->survivors the best ->size of the first @count solutions, best front first. */
void search_select(struct search *search, size_t count);
/* Selects, and keeps only the survivors. */
void search_survive(struct search *search, size_t count);

void search_clear(struct search *search);
