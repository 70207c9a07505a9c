/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A whole archive: the cache of repeats, before the structure that suits its objectives. */
#pragma once

#include "insert.h"
#include "repeats.h"
#include "staircase.h"

#ifndef BOXTREE_CACHE
#define BOXTREE_CACHE 1
#endif

struct front {
	unsigned int objectives;
	struct listener on_removal;
	struct repeats *repeats;
	union {
		struct staircase stairs;
		struct tree tree;
	};
};

INLINE bool is_staircase(const struct front *front)
{
	return objectives_of(front) <= 2;
}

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
	if (is_staircase(front))
		return staircase_open(&front->stairs, objectives);
	return tree_open(&front->tree, objectives);
}

static inline void front_close(struct front *front)
{
	if (is_staircase(front))
		pool_release(&front->stairs.flights);
	else
		tree_close(&front->tree);
	free(front->repeats);
}

INLINE bool has_nan(const struct front *front, const double *point)
{
	bool any = false;

	UNROLLED
	for (unsigned int i = 0; i < objectives_of(front); i += 2)
		any |= isunordered(point[i], point[i + 1 < objectives_of(front) ? i + 1 : i]);
	return any;
}

OUT_OF_LINE enum verdict search_and_insert(struct front *front, const double *point, void *payload)
{
	if (has_nan(front, point))
		return VERDICT_NOT_A_NUMBER;
	if (is_staircase(front))
		return staircase_insert(&front->stairs, point, payload, &front->on_removal);
	return tree_insert(&front->tree, point, payload, &front->on_removal);
}

OUT_OF_LINE enum verdict insert_and_remember(struct front *front, const double *point,
					     void *payload, uint16_t *bucket)
{
	enum verdict verdict = search_and_insert(front, point, payload);

	if (verdict >= VERDICT_REJECTED)
		remember(front->repeats, bucket, point, objectives_of(front));
	return verdict;
}

INLINE enum verdict front_insert(struct front *front, const double *point, void *payload)
{
	uint16_t *bucket;

	if (!BOXTREE_CACHE || is_resting(front->repeats))
		return search_and_insert(front, point, payload);
	bucket = bucket_of(front->repeats, point, objectives_of(front));
	if (is_repeat(front->repeats, bucket, point, objectives_of(front)))
		return VERDICT_REJECTED;
	return insert_and_remember(front, point, payload, bucket);
}

/* No member covers a point with a NaN. */
static inline bool front_covers(const struct front *front, const double *point)
{
	struct probe probe;

	if (has_nan(front, point))
		return false;
	if (is_staircase(front))
		return staircase_covers(&front->stairs, point);
	aim_probe(&probe, &front->tree, point);
	return search((struct tree *)&front->tree, &probe, ONLY_ASK, NULL);
}

static inline size_t front_size(const struct front *front)
{
	return is_staircase(front) ? front->stairs.size : front->tree.members.live;
}

static inline void front_visit(const struct front *front, const struct listener *visitor)
{
	if (is_staircase(front))
		staircase_visit(&front->stairs, visitor);
	else
		tree_visit(&front->tree, visitor);
}
