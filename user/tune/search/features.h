/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Settings as the surrogate sees them. A knob gives one feature for each way in which two of its
 * values may be alike, and the fit learns which of them matter.
 */
#pragma once

#include "user/tune/space.h"

/* For the few loops in which the search spends its time. Results do not depend on the width. */
#define VECTORISED [[gnu::target_clones("avx2", "default")]]

struct features {
	size_t count, points;
	float *values;	 /* [feature][point] */
	double *typical; /* [feature]: the weight that is expected before any evidence */
};

struct features *features_new(const struct space *space, const GPtrArray *configs);
void features_free(struct features *features);
DEFINE_OWNED(features)

static inline const float *feature_row(const struct features *features, size_t feature)
{
	return features->values + feature * features->points;
}

/* A smooth feature lies within [0, 1]. An identity is a whole number, so it gives 0 or 1. */
static inline float feature_distance(float a, float b)
{
	return MIN((a - b) * (a - b), 1.0F);
}
