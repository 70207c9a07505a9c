/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Remembers recent offers, since an optimiser offers most of its population again each generation.
 * Members leave only when dominated, so whatever was offered once is covered for ever.
 */
#pragma once

#include "basics.h"

#define RECENT_POINTS 2048

/* Many more buckets than points, so that few collide. */
#define BUCKET_BITS 14

/* After a round of misses with too few hits to pay for it, the cache rests for some offers. */
#define MIN_HITS (RECENT_POINTS / 4)
#define REST_OFFERS (8 * RECENT_POINTS)

#define GOLDEN_RATIO_64 UINT64_C(0x9e3779b97f4a7c15)

struct repeats {
	uint32_t rest;
	uint32_t next; /* the oldest of ->recent, which is a ring */
	uint64_t hits;
	uint16_t buckets[1 << BUCKET_BITS]; /* indices into ->recent */
	double recent[];
};

/* NULL without memory. */
static inline struct repeats *repeats_create(unsigned int objectives)
{
	struct repeats *repeats =
		malloc(sizeof(*repeats) + (size_t)RECENT_POINTS * objectives * sizeof(double));

	if (!repeats)
		return NULL;
	memset(repeats, 0, sizeof(*repeats));
	/* Every bucket starts at the first point, and any member covers this one. */
	for (unsigned int i = 0; i < objectives; i++)
		repeats->recent[i] = INFINITY;
	return repeats;
}

INLINE uint16_t *bucket_of(struct repeats *repeats, const double *point, unsigned int objectives)
{
	uint64_t hash = 0;

	UNROLLED
	for (unsigned int i = 0; i < objectives; i++)
		hash = (hash << 13 | hash >> 51) + bits_of(&point[i]);
	/* Small integers have only their highest bits set, which a product alone would lose. */
	hash ^= hash >> 32;
	return &repeats->buckets[hash * GOLDEN_RATIO_64 >> (64 - BUCKET_BITS)];
}

INLINE bool is_resting(struct repeats *repeats)
{
	if (!repeats->rest)
		return false;
	repeats->rest--;
	return true;
}

/* The archive must have a member. */
INLINE bool is_repeat(struct repeats *repeats, const uint16_t *bucket, const double *point,
		      unsigned int objectives)
{
	const double *known = &repeats->recent[*bucket * objectives];
	uint64_t difference = 0;

	PMC_COUNT(comparisons, 1);
	UNROLLED
	for (unsigned int i = 0; i < objectives; i++)
		difference |= bits_of(&known[i]) ^ bits_of(&point[i]);
	if (difference)
		return false;
	repeats->hits++;
	return true;
}

INLINE void remember(struct repeats *repeats, uint16_t *bucket, const double *point,
		     unsigned int objectives)
{
	memcpy(&repeats->recent[repeats->next * objectives], point, objectives * sizeof(*point));
	*bucket = repeats->next++;
	if (repeats->next < RECENT_POINTS)
		return;
	repeats->rest = repeats->hits < MIN_HITS ? REST_OFFERS : 0;
	repeats->next = 0;
	repeats->hits = 0;
}
