/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A front so small that a scan of its exact values beats any structure. */
#pragma once

#include "lanes.h"

#define HANDFUL 32

struct handful {
	unsigned int objectives;
	unsigned int size;
	uint64_t used;		    /* a bit for each slot */
	double (*columns)[HANDFUL]; /* one for each objective */
	void *payloads[HANDFUL];
};

static inline bool handful_open(struct handful *few, unsigned int objectives)
{
	*few = (struct handful){ .objectives = objectives,
				 .columns = calloc(objectives, sizeof(*few->columns)) };
	return few->columns;
}

static inline void handful_clear(struct handful *few)
{
	few->size = few->used = 0;
}

/* The members that are on that @side of @point in every objective. */
INLINE uint64_t members_on_side(const struct handful *few, enum side side, const double *point)
{
	uint64_t slots = 0;

	PMC_COUNT(comparisons, few->size);
	for (unsigned int first = 0; few->used >> first; first += REAL_LANES)
		slots |= reals_on_side(&few->columns[0][first], HANDFUL, side, point,
				       objectives_of(few))
			 << first;
	return slots & few->used;
}

INLINE bool handful_covers(const struct handful *few, const double *point)
{
	PMC_COUNT(visits, 1);
	return members_on_side(few, AT_MOST, point);
}

OUT_OF_LINE void tell_slots(const struct handful *few, uint64_t slots,
			    const struct listener *listener)
{
	double point[MAX_OBJECTIVES];

	while (slots) {
		unsigned int slot = take_slot(&slots);

		for (unsigned int i = 0; i < objectives_of(few); i++)
			point[i] = few->columns[i][slot];
		tell(listener, point, few->payloads[slot]);
	}
}

/* Removes the members that @point dominates; none may equal it. */
INLINE void handful_prune(struct handful *few, const double *point,
			  const struct listener *on_removal)
{
	uint64_t doomed = members_on_side(few, AT_LEAST, point);

	if (on_removal->call && doomed)
		tell_slots(few, doomed, on_removal);
	/* Predicting this frees the next insert from waiting for this one's scan. */
	if (__builtin_expect(doomed == few->used, false)) {
		handful_clear(few);
		return;
	}
	few->used ^= doomed;
	few->size -= __builtin_popcountll(doomed);
}

/* There must be room. It stores whole vectors, since a load would stall on a narrower store. */
INLINE void handful_add(struct handful *few, const double *point, void *payload)
{
	unsigned int slot = __builtin_ctzll(~few->used), lane = slot % REAL_LANES;
	truths is_lane = LANE_NUMBERS == lane;

	UNROLLED
	for (unsigned int i = 0; i < objectives_of(few); i++) {
		reals *values = (reals *)&few->columns[i][slot - lane];
		int64_t bits = bits_of(&point[i]);

		*values = (reals)((is_lane & bits) | (~is_lane & (truths)*values));
	}
	few->payloads[slot] = payload;
	few->used |= UINT64_C(1) << slot;
	few->size++;
}

static inline void handful_visit(const struct handful *few, const struct listener *visitor)
{
	tell_slots(few, few->used, visitor);
}
