/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The only code that depends on the instruction set. Each version defines these
 * operations, where no lane of keys is negative unless it holds a truth:
 *
 *   lanes_min(), lanes_max(), lanes_add_saturating()   lane by lane
 *   lanes_least()      the least lane
 *   lanes_to_slots()   a bit for each of SLOTS truths, as comparisons give them
 *   truths_to_bits()   a bit for each lane of a comparison between reals
 *   count_at_most()    how many of STEPS rising doubles, padded with NaN, are at most a limit
 */
#pragma once

#include "basics.h"

#define SLOTS 64 /* in every leaf and node of a tree */
#define STEPS 32 /* in every leaf and node of a staircase */

#ifdef __AVX2__
#define VECTOR_BYTES 32
#define LANE_NUMBERS ((truths){ 0, 1, 2, 3 })
#else
#define VECTOR_BYTES 16
#define LANE_NUMBERS ((truths){ 0, 1 })
#endif
#define LANES (VECTOR_BYTES / 2)
#define REAL_LANES (VECTOR_BYTES / 8)

typedef int16_t lanes __attribute__((vector_size(VECTOR_BYTES), may_alias));
typedef double reals __attribute__((vector_size(VECTOR_BYTES), may_alias, aligned(8)));
typedef int64_t truths __attribute__((vector_size(VECTOR_BYTES)));

#ifdef __AVX2__
#include "lanes_avx2.h"
#else
#include "lanes_portable.h"
#endif

INLINE lanes lanes_of(int16_t key)
{
	return (lanes){ 0 } + key;
}

/* A bit for each of REAL_LANES points on that @side of @point. Their rows are @stride apart. */
INLINE uint64_t reals_on_side(const double *rows, size_t stride, enum side side,
			      const double *point, unsigned int objectives)
{
	truths all = ~(truths){ 0 };

	UNROLLED
	for (unsigned int i = 0; i < objectives; i++) {
		reals values = *(const reals *)&rows[i * stride];

		all &= side == AT_MOST ? values <= point[i] : values >= point[i];
	}
	return truths_to_bits(all);
}
