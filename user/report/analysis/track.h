/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A quantity along a run, stage by stage, once for each seed or repeat. */
#pragma once

#include "user/results/comparison.h"

struct track {
	size_t replicates, stages;
	bool exact;	/* measuring it again would give the same values */
	double *values; /* [replicate][stage]; NaN where there is none */
};

/* Full of NaN. */
struct track *track_new(size_t replicates, size_t stages);
void track_free(struct track *track);
DEFINE_OWNED(track)

static inline double *track_at(const struct track *track, size_t replicate, size_t stage)
{
	return &track->values[replicate * track->stages + stage];
}

/* Copies the values of @stage to @values, leaving out NaN, and counts them. */
size_t track_column(const struct track *track, size_t stage, double *values);

/* The median and the quartiles, across the replicates. */
struct interval track_quartiles(const struct track *track, size_t stage);

/* @a over @b, as far as both go. */
struct track *track_ratio(const struct track *a, const struct track *b);
