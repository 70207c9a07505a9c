/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A whole archive: the cache of repeats, before either a handful of members or a crowd. */
#pragma once

#include "crowd.h"
#include "handful.h"
#include "repeats.h"

#ifndef BOXTREE_CACHE
#define BOXTREE_CACHE 1
#endif

/* Far below a full handful, and for many offers, so that moves between the two are rare. */
#define SMALLEST_CROWD (HANDFUL / 4)
#define SMALL_OFFERS 128

/* A scan of fewer members costs less than a look in the cache. */
#define SMALLEST_CACHED 5

struct front {
	unsigned int objectives;
	bool is_crowd;
	unsigned int small_offers; /* made to a crowd below SMALLEST_CROWD */
	struct listener on_removal;
	struct repeats *repeats;
	struct handful few;
	struct crowd crowd;
};

/* False without memory. Either way, front_close() releases what it took. */
static inline bool front_open(struct front *front, unsigned int objectives)
{
	memset(front, 0, sizeof(*front));
	front->objectives = objectives;
	if (BOXTREE_CACHE) {
		front->repeats = repeats_create(objectives);
		if (!front->repeats)
			return false;
	}
	return handful_open(&front->few, objectives);
}

static inline void front_close(struct front *front)
{
	if (front->is_crowd)
		crowd_close(&front->crowd);
	free(front->few.columns);
	free(front->repeats);
}

static inline void keep_in_handful(void *few, const double *point, void *payload)
{
	handful_add(few, point, payload);
}

OUT_OF_LINE void become_handful(struct front *front)
{
	handful_clear(&front->few);
	crowd_visit(&front->crowd, &(struct listener){ keep_in_handful, &front->few });
	crowd_close(&front->crowd);
	front->is_crowd = false;
}

static void keep_in_crowd(void *front, const double *point, void *payload);

/* Moves the members to a new crowd. Without the memory for that, they stay. */
OUT_OF_LINE void move_crowd(struct front *front)
{
	struct crowd old = front->crowd;

	front->is_crowd = false;
	PMC_COUNT(reinsertions, crowd_size(&old));
	if (crowd_open(&front->crowd, objectives_of(front),
		       has_outgrown_keys(&old) ? &old.tree : NULL))
		crowd_visit(&old, &(struct listener){ keep_in_crowd, front });
	front->is_crowd = true;
	if (crowd_size(&front->crowd) == crowd_size(&old)) {
		crowd_close(&old);
		return;
	}
	crowd_close(&front->crowd);
	front->crowd = old;
	postpone_move(&front->crowd);
}

OUT_OF_LINE enum verdict search_crowd(struct front *front, const double *point, void *payload)
{
	enum verdict verdict;

	if (has_nan(point, objectives_of(front)))
		return VERDICT_NOT_A_NUMBER;
	verdict = crowd_insert(&front->crowd, point, payload, &front->on_removal);
	if (!front->is_crowd) /* it is still being filled */
		return verdict;
	if (crowd_size(&front->crowd) < SMALLEST_CROWD && ++front->small_offers % SMALL_OFFERS == 0)
		become_handful(front);
	else if (has_dwindled(&front->crowd) || has_outgrown_keys(&front->crowd))
		move_crowd(front);
	return verdict;
}

static void keep_in_crowd(void *front, const double *point, void *payload)
{
	search_crowd(front, point, payload);
}

/* Points worse than the whole front, such as an optimiser's penalties, need no search. */
OUT_OF_LINE enum verdict offer_to_crowd(struct front *front, const double *point, void *payload)
{
	if (nowhere_worse(front->crowd.ceiling, point, objectives_of(front)))
		return VERDICT_REJECTED;
	return search_crowd(front, point, payload);
}

/* Moves the full handful and one more point, which dominates none of them, into a crowd. */
OUT_OF_LINE enum verdict become_crowd(struct front *front, const double *point, void *payload)
{
	if (crowd_open(&front->crowd, objectives_of(front), NULL)) {
		handful_visit(&front->few, &(struct listener){ keep_in_crowd, front });
		search_crowd(front, point, payload);
		front->is_crowd = crowd_size(&front->crowd) > HANDFUL;
	}
	if (front->is_crowd)
		return VERDICT_INSERTED;
	crowd_close(&front->crowd);
	return VERDICT_NO_MEMORY;
}

OUT_OF_LINE enum verdict join_handful(struct front *front, const double *point, void *payload)
{
	if (has_nan(point, objectives_of(front)))
		return VERDICT_NOT_A_NUMBER;
	handful_prune(&front->few, point, &front->on_removal);
	if (front->few.size == HANDFUL)
		return become_crowd(front, point, payload);
	handful_add(&front->few, point, payload);
	return VERDICT_INSERTED;
}

INLINE enum verdict offer(struct front *front, const double *point, void *payload)
{
	if (front->is_crowd)
		return offer_to_crowd(front, point, payload);
	if (handful_covers(&front->few, point))
		return VERDICT_REJECTED;
	return join_handful(front, point, payload);
}

OUT_OF_LINE enum verdict offer_and_remember(struct front *front, const double *point, void *payload,
					    uint16_t *bucket)
{
	enum verdict verdict = offer(front, point, payload);

	if (verdict >= VERDICT_REJECTED)
		remember(front->repeats, bucket, point, objectives_of(front));
	return verdict;
}

INLINE enum verdict front_insert(struct front *front, const double *point, void *payload)
{
	uint16_t *bucket;

	/* Behind a crowd, the handful stays full. */
	if (!BOXTREE_CACHE || front->few.size < SMALLEST_CACHED || is_resting(front->repeats))
		return offer(front, point, payload);
	bucket = bucket_of(front->repeats, point, objectives_of(front));
	if (is_repeat(front->repeats, bucket, point, objectives_of(front)))
		return VERDICT_REJECTED;
	return offer_and_remember(front, point, payload, bucket);
}

/* No member covers a point with a NaN. */
static inline bool front_covers(const struct front *front, const double *point)
{
	if (!front->is_crowd)
		return handful_covers(&front->few, point);
	return !has_nan(point, objectives_of(front)) && crowd_covers(&front->crowd, point);
}

static inline size_t front_size(const struct front *front)
{
	return front->is_crowd ? crowd_size(&front->crowd) : front->few.size;
}

static inline void front_visit(const struct front *front, const struct listener *visitor)
{
	if (front->is_crowd)
		crowd_visit(&front->crowd, visitor);
	else
		handful_visit(&front->few, visitor);
}
