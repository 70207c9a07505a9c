/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Bins of distances that grow by the fourth root of 2. Four of them make a bin that doubles. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define BINS_AN_OCTAVE 4
#define BINS (1 + 32 * BINS_AN_OCTAVE)

/* Bin 0 holds the distance 0, and bin k + 1 those from 2^(k/4) to just short of the next. */
static inline size_t bin_of(uint32_t distance)
{
	/* 2^31.25, 2^31.5 and 2^31.75, rounded down */
	const uint32_t quarter = 2553802833, half = 3037000499, three_quarters = 3611622602;
	unsigned int zeros = __builtin_clz(distance | 1);
	uint32_t scaled = distance << zeros;

	return (31 - zeros) * BINS_AN_OCTAVE + (scaled > 0) + (scaled > quarter) + (scaled > half) +
	       (scaled > three_quarters);
}

/* The least distance in @bin or a later one. */
static inline uint64_t bin_start(size_t bin)
{
	uint64_t low = 0, high = (uint64_t)UINT32_MAX + 1;

	while (low < high) {
		uint64_t middle = (low + high) / 2;

		if (bin_of(middle) < bin)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}
