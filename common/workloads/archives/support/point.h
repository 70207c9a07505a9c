/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The dominance tests that the classic archives share, so that only their structures differ. */
#pragma once

#include <emmintrin.h>
#include <pmcbench/archive.h>
#include <pmcbench/costs.h>
#include <stdlib.h>
#include <string.h>

#define POINT_BYTES (OBJECTIVES * sizeof(double))
#define ALL_OBJECTIVES (UINT64_MAX >> (64 - OBJECTIVES)) /* a bit for each */

/* A branch for each objective mispredicts, and none at all wastes work on many objectives. */
#define OBJECTIVES_PER_BRANCH 8

static inline bool nowhere_worse(const double *a, const double *b)
{
	__m128d worse = _mm_setzero_pd();

	if (OBJECTIVES % 2)
		worse = _mm_cmplt_sd(_mm_load_sd(&b[OBJECTIVES - 1]),
				     _mm_load_sd(&a[OBJECTIVES - 1]));
#pragma GCC unroll 8
	for (int i = 0; i + 1 < OBJECTIVES; i += 2) {
		if (i && i % OBJECTIVES_PER_BRANCH == 0 && _mm_movemask_pd(worse))
			return false;
		worse = _mm_or_pd(worse, _mm_cmplt_pd(_mm_loadu_pd(&b[i]), _mm_loadu_pd(&a[i])));
	}
	return !_mm_movemask_pd(worse);
}

/* Whether @a dominates or equals @b. */
static inline bool covers(const double *a, const double *b)
{
	PMC_COUNT(comparisons, 1);
	return nowhere_worse(a, b);
}

enum relation {
	INCOMPARABLE,
	MEMBER_COVERS,
	CANDIDATE_DOMINATES,
};

static inline enum relation compare(const double *member, const double *candidate)
{
	if (covers(member, candidate))
		return MEMBER_COVERS;
	return nowhere_worse(candidate, member) ? CANDIDATE_DOMINATES : INCOMPARABLE;
}

static inline double squared_distance(const double *a, const double *b)
{
	double sum = 0;

#pragma GCC unroll 8
	for (int i = 0; i < OBJECTIVES; i++)
		sum += (a[i] - b[i]) * (a[i] - b[i]);
	return sum;
}

/* Returns the end of the copy, where the next point of a packed array goes. */
static inline double *copy_points(double *to, const void *from, size_t count)
{
	memcpy(to, from, count * POINT_BYTES);
	return to + count * OBJECTIVES;
}

static inline double *copy_point(double *to, const double *from)
{
	return copy_points(to, from, 1);
}
