/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A tree's life: its creation, its inserts, and when it is rebuilt. */
#pragma once

#include "grow.h"
#include "rebuild.h"
#include "search.h"

/* A small tree counts as this much larger, since a rebuild has a fixed cost too. */
#define REBUILD_OVERHEAD 32

/* What rebuilding costs for each member, in the work that it saves. */
#define INSERTS_PER_REBUILD 3
#define VISITS_PER_REBUILD 64
#define FALSE_ALARMS_PER_REBUILD 4

/* Slow searches call for a rebuild only once this share of the tree is new. */
#define WORN_SHARE 4

/* Removals leave boxes as they are, so a tree with emptier leaves searches in vain. */
#define MIN_LEAF_FILL 12

/* One rebuild forced by false alarms means stale scales; several mean that curves do not fit. */
#define BLUR_STEP 3
#define BLUR_FOR_KNOTS 4
#define MAX_BLUR 12

/* So many false alarms an offer, despite knots, cost more than a search without keys. */
#define SETBACK_FALSE_ALARMS 6
#define MAX_SETBACKS 2

static inline bool tree_open(struct tree *tree, unsigned int objectives)
{
	*tree = (struct tree){ .objectives = objectives, .height = 1 };
	tree->members.item_size = member_size(tree);
	tree->leaves.item_size = block_size(tree, 0);
	tree->nodes.item_size = block_size(tree, 1);
	for (unsigned int i = 0; i < objectives; i++)
		tree->scales[i] = make_scale(0, 1);
	if (!reserve_member(tree))
		return false;

	/* An empty leaf has no box, so the first one gets a box at the centre. */
	tree->root = add_block(tree, 1);
	block_at(tree, 1, tree->root)->child[0] = add_block(tree, 0);
	for (unsigned int i = 0; i < 2 * objectives; i++)
		block_at(tree, 1, tree->root)->rows[i].key[0] = KEY_MIDDLE;
	return true;
}

static inline void tree_close(struct tree *tree)
{
	pool_release(&tree->members);
	pool_release(&tree->leaves);
	pool_release(&tree->nodes);
	free(tree->knots);
}

INLINE uint64_t rebuild_cost(const struct tree *tree)
{
	return (uint64_t)tree->built_size + REBUILD_OVERHEAD;
}

/* Whether the keys fail to tell too many members apart. */
INLINE bool is_blurred(const struct tree *tree)
{
	return tree->false_alarms > FALSE_ALARMS_PER_REBUILD * (rebuild_cost(tree) + tree->inserts);
}

INLINE bool is_hollow(const struct tree *tree)
{
	return tree->members.live < (uint64_t)MIN_LEAF_FILL * (tree->leaves.live - 1);
}

INLINE bool is_worn(const struct tree *tree)
{
	return tree->inserts > INSERTS_PER_REBUILD * rebuild_cost(tree) ||
	       (tree->inserts > rebuild_cost(tree) / WORN_SHARE &&
		tree->visits > VISITS_PER_REBUILD * (rebuild_cost(tree) + tree->inserts));
}

OUT_OF_LINE void renew(struct tree *tree)
{
	uint64_t offers = tree->inserts + tree->rejections;

	if (tree->knots && tree->false_alarms > SETBACK_FALSE_ALARMS * offers)
		tree->setbacks++;
	else
		tree->setbacks = 0;
	if (is_blurred(tree))
		tree->blur += tree->blur < MAX_BLUR ? BLUR_STEP : 0;
	else if (tree->blur)
		tree->blur--;
	rebuild(tree, tree->blur >= BLUR_FOR_KNOTS);
	tree->built_size = tree->members.live;
	tree->inserts = tree->rejections = tree->visits = tree->false_alarms = 0;
}

/* Books the work of an offer, and rebuilds the tree if that is due. */
INLINE enum verdict settle(struct tree *tree, const struct probe *probe, enum verdict verdict)
{
	tree->inserts += verdict == VERDICT_INSERTED;
	tree->rejections += verdict == VERDICT_REJECTED;
	tree->visits += probe->visits;
	tree->false_alarms += probe->false_alarms;
	if (verdict == VERDICT_INSERTED ? is_blurred(tree) || is_hollow(tree) || is_worn(tree)
					: probe->false_alarms && is_blurred(tree))
		renew(tree);
	return verdict;
}

INLINE enum verdict tree_insert(struct tree *tree, const double *point, void *payload,
				const struct listener *on_removal)
{
	struct probe probe;

	aim_probe(&probe, tree, point);
	/* While most offers fail, it pays to ask first. */
	if (tree->rejections > tree->inserts) {
		if (is_covered(tree, &probe))
			return settle(tree, &probe, VERDICT_REJECTED);
		probe.is_cleared = true;
	}
	if (!reserve_member(tree))
		return VERDICT_NO_MEMORY;
	if (!make_room(tree, &probe, on_removal))
		return settle(tree, &probe, VERDICT_REJECTED);
	add_member(tree, &probe, payload);
	return settle(tree, &probe, VERDICT_INSERTED);
}
