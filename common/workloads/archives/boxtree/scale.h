/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Maps one objective's values to 15-bit keys. The map never falls as the value rises, so a test
 * on keys misses no dominance, and a scale that fits badly costs time alone.
 */
#pragma once

#include "rows.h"

#define KEY_MIDDLE (1 << 14)
#define KEY_REACH (KEY_MIDDLE - 2)

/* A scale's width times KEY_REACH must be a normal number. */
#define MIN_WIDTH 1e-300
#define MAX_WIDTH 1e300

struct scale {
	double centre;
	double width; /* values within this distance of the centre get half of the keys */
	double reach_by_width;
};

static inline struct scale make_scale(double centre, double width)
{
	width = width < MIN_WIDTH ? MIN_WIDTH : width > MAX_WIDTH ? MAX_WIDTH : width;
	return (struct scale){ centre, width, KEY_REACH * width };
}

/*
 * An S-shaped curve, d / (width + |d|) for a distance d from the centre. It never runs out of keys
 * for an outlier or a front that has moved on. As written, d enters each rounded step only once,
 * which keeps the result monotone.
 */
INLINE int16_t curve_key(const struct scale *scale, double value)
{
	double distance = value - scale->centre;
	double offset = KEY_REACH - scale->reach_by_width / (scale->width + fabs(distance));

	return KEY_MIDDLE + (int)copysign(offset, distance);
}

/*
 * For values in several tight clusters, or of all magnitudes, which no one curve tells apart: the
 * mean of the curve's key and the value's rank among 2^@bits rising @knots.
 */
static inline int16_t ranked_key(int16_t key, const double *knots, unsigned int bits, double value)
{
	unsigned int rank = 0;

	for (unsigned int step = 1U << bits >> 1; step; step /= 2)
		rank += step * (knots[rank + step] <= value);
	return (key + 1) / 2 + rank * (KEY_MIDDLE >> bits);
}

/* Fits the middle of a sample, whose finite values are the @count in @sorted. */
static inline struct scale fit_scale(const double *sorted, size_t count)
{
	double width;

	if (!count)
		return make_scale(0, 1);
	width = sorted[count - 1 - count / 8] - sorted[count / 8];
	if (width == 0)
		width = sorted[count - 1] - sorted[0];
	return make_scale(sorted[count / 2], width == 0 ? 1 : width);
}
