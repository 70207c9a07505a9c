/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The only code that depends on the instruction set. Each version defines `lanes`, a vector of
 * LANES keys, and these operations, where no lane is negative unless it holds a truth:
 *
 *   lanes_min(), lanes_max(), lanes_add_saturating()   lane by lane
 *   lanes_least()      the least lane
 *   lanes_to_slots()   a bit for each of SLOTS truths, as comparisons give them
 *   count_at_most()    how many of SLOTS rising doubles, padded with NaN, are at most a limit
 */
#pragma once

#include "basics.h"

#define SLOTS 32 /* in every leaf and node */

#ifdef __AVX2__
#include "lanes_avx2.h"
#else
#include "lanes_portable.h"
#endif

INLINE lanes lanes_of(int16_t key)
{
	return (lanes){ 0 } + key;
}
