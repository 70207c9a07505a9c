/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The operators that make new real-valued solutions from old ones, always within bounds. */
#pragma once

#include "user/population/evolve/random.h"

struct bounds {
	size_t count; /* of variables */
	double *lower, *upper;
};

void vary_uniformly(struct random *random, const struct bounds *bounds, double *x);

/* Simulated binary crossover (Deb and Agrawal) of two solutions, in place. */
void vary_crossover(struct random *random, const struct bounds *bounds, double index, double *a,
		    double *b);

/* Polynomial mutation of each variable with probability @rate. */
void vary_mutate(struct random *random, const struct bounds *bounds, double rate, double index,
		 double *x);

/* A mutant of differential evolution: base + scale (plus - minus). */
struct mutant {
	const double *base, *plus, *minus;
	double scale;
};

/*
 * Replaces each variable of @x with the mutant's, with probability @rate, and always at least one.
 * One that would leave its bounds lands at random between the base and that bound.
 */
void vary_differentially(struct random *random, const struct bounds *bounds,
			 const struct mutant *mutant, double rate, double *x);

/* DE/rand/1: a mutant of three different rows of @solutions, none of them @target. */
struct mutant vary_pick_mutant(struct random *random, const struct bounds *bounds,
			       const double *solutions, size_t count, size_t target, double scale);
