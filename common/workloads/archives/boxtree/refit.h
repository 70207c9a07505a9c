/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Fits a tree's scales to the members that it holds now. */
#pragma once

#include "tree.h"

#define CURVE_SAMPLES 16
#define MAX_KNOT_BITS 13
#define MEMBERS_PER_KNOT 4

static inline double sample_value(const struct tree *tree, const uint32_t *members,
				  unsigned int objective, uint64_t index, uint64_t samples)
{
	uint32_t position = (2 * index + 1) * tree->members.live / (2 * samples);

	return member_at(tree, members[position])->point[objective];
}

static inline void fit_curve(struct tree *tree, const uint32_t *members, unsigned int objective)
{
	size_t samples = tree->members.live < CURVE_SAMPLES ? tree->members.live : CURVE_SAMPLES;
	double sorted[CURVE_SAMPLES];
	size_t count = 0;

	for (size_t i = 0; i < samples; i++) {
		double value = sample_value(tree, members, objective, i, samples);
		size_t at;

		if (isinf(value))
			continue;
		for (at = count++; at && sorted[at - 1] > value; at--)
			sorted[at] = sorted[at - 1];
		sorted[at] = value;
	}
	tree->scales[objective] = fit_scale(sorted, count);
}

static inline int compare_values(const void *a, const void *b)
{
	double first = *(const double *)a, second = *(const double *)b;

	return (first > second) - (first < second);
}

/* Without memory for knots, the curves do alone. */
static inline void place_knots(struct tree *tree, const uint32_t *members)
{
	unsigned int bits = 1;
	size_t count;

	while (bits < MAX_KNOT_BITS && (uint32_t)MEMBERS_PER_KNOT << bits < tree->members.live)
		bits++;
	count = (size_t)1 << bits;
	tree->knot_bits = bits;
	tree->knots = malloc(objectives_of(tree) * count * sizeof(double));
	if (!tree->knots)
		return;
	for (unsigned int objective = 0; objective < objectives_of(tree); objective++) {
		double *knots = &tree->knots[objective * count];

		for (size_t i = 0; i < count; i++)
			knots[i] = sample_value(tree, members, objective, i, count);
		qsort(knots, count, sizeof(*knots), compare_values);
	}
}

/* @members lists them all. Every key in the tree is stale afterwards. */
static inline void refit_scales(struct tree *tree, const uint32_t *members, bool with_knots)
{
	for (unsigned int objective = 0; objective < objectives_of(tree); objective++)
		fit_curve(tree, members, objective);
	free(tree->knots);
	tree->knots = NULL;
	if (with_knots)
		place_knots(tree, members);
}
