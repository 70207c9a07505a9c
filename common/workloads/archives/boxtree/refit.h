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

/* Merges two rising runs of @length each, from both ends at once and without a branch. */
static inline void merge_runs(double *to, const double *runs, size_t length)
{
	ptrdiff_t left = 0, right = length, left_last = length - 1, right_last = 2 * length - 1;

	for (size_t i = 0; i < length; i++) {
		bool left_is_least = runs[left] <= runs[right];
		bool right_is_greatest = runs[left_last] <= runs[right_last];

		to[i] = runs[left_is_least ? left : right];
		left += left_is_least;
		right += !left_is_least;
		to[2 * length - 1 - i] = runs[right_is_greatest ? right_last : left_last];
		right_last -= right_is_greatest;
		left_last -= !right_is_greatest;
	}
}

/* @count is a power of two. With qsort(), placing the knots took longer than all the rest. */
static inline void sort_values(double *values, double *spare, size_t count)
{
	for (size_t length = 1; length < count; length *= 2) {
		memcpy(spare, values, count * sizeof(*values));
		for (size_t first = 0; first < count; first += 2 * length)
			merge_runs(&values[first], &spare[first], length);
	}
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
	tree->knots = malloc((objectives_of(tree) + 1) * count * sizeof(double));
	if (!tree->knots)
		return;
	for (unsigned int objective = 0; objective < objectives_of(tree); objective++) {
		double *knots = &tree->knots[objective * count];

		for (size_t i = 0; i < count; i++)
			knots[i] = sample_value(tree, members, objective, i, count);
		sort_values(knots, knots + count, count);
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
