/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A tree's life: its creation, its inserts, and when it is rebuilt. */
#pragma once

#include "grow.h"
#include "rebuild.h"
#include "search.h"

/* A small tree counts as this much larger, since a rebuild has a fixed cost too. */
#define REBUILD_OVERHEAD 32

/* What rebuilding costs for each member, in the work that it saves. */
#define INSERTS_PER_REBUILD 2
#define VISITS_PER_REBUILD 64
#define FALSE_ALARMS_PER_REBUILD 4

/* One rebuild forced by false alarms means stale scales; several mean that curves do not fit. */
#define CROWDING_STEP 3
#define CROWDING_FOR_KNOTS 4
#define MAX_CROWDING 12

static inline bool tree_open(struct tree *tree, unsigned int objectives)
{
	size_t rows = objectives * sizeof(union row);

	*tree = (struct tree){
		.objectives = objectives,
		.height = 1,
		.members.item_size = sizeof(struct member) + objectives * sizeof(double),
		.leaves.item_size = sizeof(struct block) + rows,
		.nodes.item_size = sizeof(struct block) + 2 * rows,
	};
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

INLINE bool is_crowded(const struct tree *tree)
{
	return tree->false_alarms > FALSE_ALARMS_PER_REBUILD * (rebuild_cost(tree) + tree->inserts);
}

INLINE bool is_worn(const struct tree *tree)
{
	return tree->inserts > INSERTS_PER_REBUILD * rebuild_cost(tree) ||
	       (tree->inserts > rebuild_cost(tree) / 4 &&
		tree->visits > VISITS_PER_REBUILD * (rebuild_cost(tree) + tree->inserts));
}

OUT_OF_LINE void renew(struct tree *tree)
{
	if (is_crowded(tree))
		tree->crowding += tree->crowding < MAX_CROWDING ? CROWDING_STEP : 0;
	else if (tree->crowding)
		tree->crowding--;
	rebuild(tree, tree->crowding >= CROWDING_FOR_KNOTS);
	tree->built_size = tree->members.live;
	tree->inserts = tree->visits = tree->false_alarms = 0;
}

INLINE enum verdict tree_insert(struct tree *tree, const double *point, void *payload,
				const struct listener *on_removal)
{
	struct probe probe;
	bool covered;

	if (!reserve_member(tree))
		return VERDICT_NO_MEMORY;
	aim_probe(&probe, tree, point);
	covered = search(tree, &probe, MAKE_ROOM, on_removal);
	if (!covered) {
		add_member(tree, &probe, payload);
		tree->inserts++;
	}
	tree->visits += probe.visits;
	tree->false_alarms += probe.false_alarms;
	if (is_crowded(tree) || is_worn(tree))
		renew(tree);
	return covered ? VERDICT_REJECTED : VERDICT_INSERTED;
}
