/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the surrogate believes about one objective: a Gaussian process over a warped copy of it.
 * The covariance is rational quadratic, in a distance that weighs each feature.
 */
#pragma once

#include "user/tune/search/features.h"

/* Of the level that all settings share, in units of the warped objective's variance. */
#define MODEL_BIAS 1

/* A logarithm of adjustable strength, then a shift and a scale to unit variance. */
struct warp {
	double origin, bend; /* log(1 + bend (y - origin)) / bend; a bend of 0 is straight */
	double mean, deviation;
};

/* Minus infinity for a value that is better than the warp thinks possible. */
double warp_apply(const struct warp *warp, double value);
double warp_undo(const struct warp *warp, double warped);

enum model_parameter {
	MODEL_AMPLITUDE,
	MODEL_NOISE,
	MODEL_WEIGHTS, /* one a feature */
};

/* Start with zeros. */
struct model {
	struct warp warp;
	double *parameters;
};

/*
 * Finds the most probable warp and parameters, starting from those it has. @values belong to the
 * first @count points of @features; those that are NaN are left out, and at least one is not.
 */
void model_fit(struct model *model, const struct features *features, const double *values,
	       size_t count);
void model_clear(struct model *model);

/* The correlation at a weighted distance is the square of this. */
static inline float model_closeness(float distance)
{
	return 1 / (1 + distance / 2);
}
