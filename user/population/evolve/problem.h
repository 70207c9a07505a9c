/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The standard test problems. Every objective is minimised. */
#pragma once

#include "user/base/error.h"
#include "user/population/evolve/variation.h"

#define MAX_VARIABLES 1000

struct problem {
	const struct suite *suite;
	unsigned int number; /* within the suite, from 1 */
	unsigned int objectives;
	struct bounds bounds;
	double alpha;	   /* DTLZ4's bias */
	size_t position;   /* WFG's k: how many of the variables place a point along the front */
	bool as_published; /* WFG: where pagmo departs from the paper, follow the paper */
};

struct suite {
	const char *name;
	const char *numbers; /* of its problems, a digit each */
	/* Fills in the sizes left at zero, and explains those that cannot be. */
	bool (*settle)(struct problem *problem, GError **error);
	/* Null when every variable lies in [0, 1]. */
	void (*bound)(const struct problem *problem, size_t variable, double *lower, double *upper);
	void (*evaluate)(const struct problem *problem, const double *x, double *f);
};

extern const struct suite dtlz_suite, zdt_suite, wfg_suite;

/* Makes @problem the one called @name, keeping the sizes and parameters that are not zero. */
bool problem_init(struct problem *problem, const char *name, GError **error);
void problem_clear(struct problem *problem);

/*
 * The product that shapes DTLZ's and WFG's fronts: objective i, from 0, is @scale times the first
 * M - 1 - i of @along, times the next of @across unless i is 0.
 */
void problem_shape(unsigned int objectives, double scale, const double *along, const double *across,
		   double *f);

/* Whether @typed is @name but for case and punctuation, as "NSGA-II" and "MOEA/D" are written. */
bool name_matches(const char *typed, const char *name);
