/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Pareto fronts of evaluations, and the box that they span. */
#pragma once

#include "user/population/evolve/ranking.h"
#include "user/tune/history.h"

/* Which figures of an evaluation to go by. */
enum basis {
	BY_FIRST,
	BY_MEDIAN,
};

static inline const double *evaluation_point(const struct evaluation *evaluation, enum basis basis)
{
	return basis == BY_FIRST ? evaluation->first : evaluation->median;
}

static inline bool point_dominates(const double *a, const double *b, unsigned int goals)
{
	return weakly_dominates(a, b, goals) && !points_equal(a, b, goals);
}

struct front {
	enum basis basis;
	GPtrArray *members; /* in the order in which they came */
	struct pmc_boxtree *archive;
};

struct front *front_new(unsigned int goals, enum basis basis);
void front_free(struct front *front);
DEFINE_OWNED(front)

/* Adds @offer unless it failed or a member is nowhere worse, and drops those that it dominates. */
bool front_offer(struct front *front, struct evaluation *offer);

/* The members by their medians, and sorted by them. Of equal points it keeps the earliest. */
GPtrArray *front_of(const GPtrArray *evaluations, unsigned int goals);

/* How far past the nadir a hypervolume's reference point lies, as a share of the extent. */
#define REFERENCE_MARGIN 0.1

struct extent {
	double ideal[MAX_GOALS], nadir[MAX_GOALS];
};

void extent_widen(struct extent *extent, const double *point, unsigned int goals);
struct extent front_extent(const GPtrArray *front, unsigned int goals, enum basis basis);
/* 0 at the ideal and 1 at the nadir. Where those meet, in units of their magnitude. */
double extent_scale(const struct extent *extent, unsigned int goal, double value);
