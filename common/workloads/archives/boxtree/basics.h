/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What every part of the box tree uses. With OBJECTIVES defined, its loops unroll; without, the
 * same source takes the number of objectives at run time.
 */
#pragma once

#include <math.h>
#include <pmcbench/costs.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define OBJECTIVES_LIMIT 64

/* Only for the stack: what is on the heap has one layout in every build. */
#ifdef OBJECTIVES
#define MAX_OBJECTIVES OBJECTIVES
#define objectives_of(owner) ((void)(owner), (unsigned int)OBJECTIVES)
#define UNROLLED _Pragma("GCC unroll 12")
#else
#define MAX_OBJECTIVES OBJECTIVES_LIMIT
#define objectives_of(owner) ((owner)->objectives)
#define UNROLLED _Pragma("GCC unroll 2")
#endif

#define INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline, unused))

#define CACHE_LINE 64

enum verdict {
	VERDICT_NO_MEMORY = -2,
	VERDICT_NOT_A_NUMBER = -1,
	VERDICT_REJECTED = 0,
	VERDICT_INSERTED = 1,
};

enum side {
	AT_MOST,
	AT_LEAST,
};

/* Is told of members, one at a time. */
struct listener {
	void (*call)(void *context, const double *point, void *payload);
	void *context;
};

INLINE void tell(const struct listener *listener, const double *point, void *payload)
{
	if (listener->call)
		listener->call(listener->context, point, payload);
}

INLINE bool nowhere_worse(const double *a, const double *b, unsigned int objectives)
{
	bool all = true;

	PMC_COUNT(comparisons, 1);
	UNROLLED
	for (unsigned int i = 0; i < objectives; i++)
		all &= a[i] <= b[i];
	return all;
}

INLINE uint64_t bits_of(const double *value)
{
	uint64_t bits;

	memcpy(&bits, value, sizeof(bits));
	return bits;
}

INLINE bool has_nan(const double *point, unsigned int objectives)
{
	bool any = false;

	UNROLLED
	for (unsigned int i = 0; i < objectives; i += 2)
		any |= isunordered(point[i], point[i + 1 < objectives ? i + 1 : i]);
	return any;
}

INLINE uint32_t lesser(uint32_t a, uint32_t b)
{
	return a < b ? a : b;
}

/* These two return @b if either is NaN. */
INLINE double least_of(double a, double b)
{
	return a < b ? a : b;
}

INLINE double greatest_of(double a, double b)
{
	return a > b ? a : b;
}

/* Clears the lowest set bit of @slots, and returns its number. */
INLINE unsigned int take_slot(uint64_t *slots)
{
	unsigned int slot = __builtin_ctzll(*slots);

	*slots &= *slots - 1;
	return slot;
}

INLINE unsigned int take_last_slot(uint64_t *slots)
{
	unsigned int slot = 63 - __builtin_clzll(*slots);

	*slots ^= UINT64_C(1) << slot;
	return slot;
}
