/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* How well a search did, in the measures of Gschwandtner, Durillo and Fahringer (2014). */
#pragma once

#include "user/tune/race.h"

/* Means over the runs, but for ->share. A measure that cannot be had is NaN. */
struct score {
	double evaluations;	/* N */
	double size;		/* |S| */
	double undominated;	/* |S|': the share of S that no other search's front dominates */
	double volume;		/* V(S), which is 1 for the ideal point */
	double share;		/* the median of V(S) over that of the best front */
	double seconds, joules; /* to solution */
};

/* Objectives are scaled from the ideal of @best, 0, to its nadir, 1. The reference is at 1.1. */
struct score score_search(const struct race *race, size_t search, const GPtrArray *best,
			  unsigned int goals);
