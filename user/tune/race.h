/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Runs one or more searches on a subject, and makes sure of the fronts that they find. */
#pragma once

#include "user/tune/search/attempt.h"

#define SEARCH_NAMES "guided|rs-gde3|nsga2|grid|random"
#define DEFAULT_BUDGET 150

/* One run of one search. */
struct entrant {
	const char *search; /* interned */
	search_method *method;
	size_t budget;

	struct attempt *attempt;
	GPtrArray *front; /* by medians */
	double thought;	  /* seconds that the search itself took */
};

struct race {
	size_t searches, runs;
	GArray *entrants;     /* run after run of the first search, then of the next */
	GPtrArray *evaluated; /* by any of them, each once */
	GPtrArray *front;     /* of those */
};

/* @list is of NAME or NAME:BUDGET, or null. A @budget of 0 is each search's own. */
struct race *race_new(const char *list, size_t budget, size_t runs, GError **error);
void race_free(struct race *race);
DEFINE_OWNED(race)

static inline struct entrant *race_entrant(const struct race *race, size_t search, size_t run)
{
	return &g_array_index(race->entrants, struct entrant, search * race->runs + run);
}

/* Run i has the seed @seed + i. Every member of every front ends with at least @readings. */
bool race_run(struct race *race, struct history *history, uint64_t seed, size_t readings,
	      struct observer *observer, GError **error);
