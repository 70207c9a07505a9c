/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A large front, in the structure that suits its number of objectives. */
#pragma once

#include "insert.h"
#include "staircase.h"

struct crowd {
	unsigned int objectives;
	union {
		struct staircase stairs;
		struct tree tree;
	};
};

INLINE bool is_staircase(const struct crowd *crowd)
{
	return objectives_of(crowd) <= 2; /* a front of one objective is always a handful */
}

/* False without memory. Either way, crowd_close() releases what it took. */
static inline bool crowd_open(struct crowd *crowd, unsigned int objectives)
{
	crowd->objectives = objectives;
	if (is_staircase(crowd))
		return staircase_open(&crowd->stairs);
	return tree_open(&crowd->tree, objectives_of(crowd));
}

static inline void crowd_close(struct crowd *crowd)
{
	if (is_staircase(crowd))
		pool_release(&crowd->stairs.flights);
	else
		tree_close(&crowd->tree);
}

INLINE enum verdict crowd_insert(struct crowd *crowd, const double *point, void *payload,
				 const struct listener *on_removal)
{
	if (is_staircase(crowd))
		return staircase_insert(&crowd->stairs, point, payload, on_removal);
	return tree_insert(&crowd->tree, point, payload, on_removal);
}

INLINE bool crowd_covers(const struct crowd *crowd, const double *point)
{
	if (is_staircase(crowd))
		return staircase_covers(&crowd->stairs, point);
	return tree_covers(&crowd->tree, point);
}

INLINE size_t crowd_size(const struct crowd *crowd)
{
	return is_staircase(crowd) ? crowd->stairs.size : crowd->tree.members.live;
}

static inline void crowd_visit(const struct crowd *crowd, const struct listener *visitor)
{
	if (is_staircase(crowd))
		staircase_visit(&crowd->stairs, visitor);
	else
		tree_visit(&crowd->tree, visitor);
}
