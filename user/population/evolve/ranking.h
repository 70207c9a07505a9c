/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Non-dominated sorting, crowding distance, and survival by the two (Deb et al., 2002). */
#pragma once

#include "user/base/cleanup.h"
#include "user/base/error.h"

#include <stdint.h>

struct ranking {
	size_t count, front_count;
	uint32_t *front;  /* of each point; 0 is dominated by none */
	double *crowding; /* of each point, after ranking_crowd(); infinite at a front's ends */

	unsigned int objectives;
	size_t words;		    /* in a set of points */
	struct keyed_point *sorted; /* by each objective in turn */
	struct keyed_point *spare;
	uint64_t *dominators, *members; /* sets: one for each point, one for each front */
	struct front_state *states;
};

/* For up to @capacity points. Memory is a quarter of its square, in bytes. */
struct ranking *ranking_new(size_t capacity, unsigned int objectives, GError **error);
void ranking_free(struct ranking *ranking);
DEFINE_OWNED(ranking)

/* Sorts @count rows of minimised objectives into fronts. Equal points share a front. */
void ranking_sort(struct ranking *ranking, const double *points, size_t count);

/* Works out ->crowding within each front. */
void ranking_crowd(struct ranking *ranking);

/* The indices of the best @wanted: whole fronts, then the least crowded. Crowds by itself. */
void ranking_select(struct ranking *ranking, size_t wanted, uint32_t *chosen);

static inline bool points_equal(const double *a, const double *b, unsigned int objectives)
{
	for (unsigned int i = 0; i < objectives; i++)
		if (a[i] != b[i])
			return false;
	return true;
}

/* Whether @a is nowhere worse than @b. */
static inline bool weakly_dominates(const double *a, const double *b, unsigned int objectives)
{
	bool worse = false;

	for (unsigned int i = 0; i < objectives; i++)
		worse |= a[i] > b[i];
	return !worse;
}
