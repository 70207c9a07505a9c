/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A large front, in the structure that suits it. */
#pragma once

#include "exact.h"
#include "insert.h"
#include "staircase.h"

/* Pools never shrink, so a crowd that has dwindled to this share of its peak moves to new ones. */
#define DWINDLED_SHARE 8
#define SMALLEST_DWINDLING 2048

struct crowd {
	unsigned int objectives;
	bool is_exact;
	size_t peak_size;
	union {
		struct staircase stairs;
		struct tree tree;
		struct exact_tree exact;
	};
	double ceiling[OBJECTIVES_LIMIT]; /* no member is worse anywhere; NaN while there is none */
};

INLINE bool is_staircase(const struct crowd *crowd)
{
	return objectives_of(crowd) <= 2; /* a front of one objective is always a handful */
}

/*
 * With the @blurred tree that it is to replace, it is exact. False without memory. Either way,
 * crowd_close() releases what it took.
 */
static inline bool crowd_open(struct crowd *crowd, unsigned int objectives,
			      const struct tree *blurred)
{
	crowd->objectives = objectives;
	crowd->is_exact = blurred;
	crowd->peak_size = 0;
	for (unsigned int i = 0; i < objectives; i++)
		crowd->ceiling[i] = NAN;
	if (is_staircase(crowd))
		return staircase_open(&crowd->stairs);
	if (blurred)
		return exact_open(&crowd->exact, objectives, blurred->scales);
	return tree_open(&crowd->tree, objectives_of(crowd));
}

static inline void crowd_close(struct crowd *crowd)
{
	if (is_staircase(crowd))
		pool_release(&crowd->stairs.flights);
	else if (crowd->is_exact)
		exact_close(&crowd->exact);
	else
		tree_close(&crowd->tree);
}

INLINE size_t crowd_size(const struct crowd *crowd)
{
	if (is_staircase(crowd))
		return crowd->stairs.size;
	return crowd->is_exact ? crowd->exact.size : crowd->tree.members.live;
}

INLINE enum verdict crowd_insert(struct crowd *crowd, const double *point, void *payload,
				 const struct listener *on_removal)
{
	enum verdict verdict;

	if (is_staircase(crowd))
		verdict = staircase_insert(&crowd->stairs, point, payload, on_removal);
	else if (crowd->is_exact)
		verdict = exact_insert(&crowd->exact, point, payload, on_removal);
	else
		verdict = tree_insert(&crowd->tree, point, payload, on_removal);
	if (verdict != VERDICT_INSERTED)
		return verdict;

	UNROLLED
	for (unsigned int i = 0; i < objectives_of(crowd); i++)
		crowd->ceiling[i] = greatest_of(crowd->ceiling[i], point[i]);
	if (crowd_size(crowd) > crowd->peak_size)
		crowd->peak_size = crowd_size(crowd);
	return verdict;
}

INLINE bool crowd_covers(const struct crowd *crowd, const double *point)
{
	if (is_staircase(crowd))
		return staircase_covers(&crowd->stairs, point);
	if (crowd->is_exact)
		return exact_covers(&crowd->exact, point);
	return tree_covers(&crowd->tree, point);
}

static inline void crowd_visit(const struct crowd *crowd, const struct listener *visitor)
{
	if (is_staircase(crowd))
		staircase_visit(&crowd->stairs, visitor);
	else if (crowd->is_exact)
		visit_crate(&crowd->exact, crowd->exact.height, crowd->exact.root, visitor);
	else
		tree_visit(&crowd->tree, visitor);
}

INLINE bool has_dwindled(const struct crowd *crowd)
{
	return crowd->peak_size > DWINDLED_SHARE * crowd_size(crowd) + SMALLEST_DWINDLING;
}

INLINE bool has_outgrown_keys(const struct crowd *crowd)
{
	return !is_staircase(crowd) && !crowd->is_exact && crowd->tree.setbacks >= MAX_SETBACKS;
}

/* After a move has failed, so that not every offer tries again. */
static inline void postpone_move(struct crowd *crowd)
{
	crowd->peak_size = crowd_size(crowd);
	if (has_outgrown_keys(crowd))
		crowd->tree.setbacks = 0;
}
