/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Finds a member that covers a point, and the members that a point dominates. */
#pragma once

#include "tree.h"

/* The slots of a block whose boxes reach to each side of a probe. */
struct reach {
	uint32_t below, above;
};

/* A node that a search has yet to visit. */
struct pending {
	uint32_t index, level;
};

INLINE void count_visit(const struct block *block, struct probe *probe)
{
	(void)block;
	PMC_COUNT(visits, 1);
	PMC_COUNT(comparisons, __builtin_popcount(used_slots(block)));
	probe->visits++;
}

INLINE struct reach scan_node(const struct tree *tree, struct block *node, struct probe *probe)
{
	count_visit(node, probe);
	return (struct reach){
		slots_on_side(node->rows, AT_MOST, probe->keys, objectives_of(tree)),
		slots_on_side(high_rows(tree, node, 1), AT_LEAST, probe->keys, objectives_of(tree)),
	};
}

INLINE bool leaf_covers(const struct tree *tree, const struct block *leaf, struct probe *probe)
{
	uint32_t slots = slots_on_side(leaf->rows, AT_MOST, probe->keys, objectives_of(tree));

	count_visit(leaf, probe);
	while (slots) {
		const struct member *member = member_at(tree, leaf->child[take_slot(&slots)]);

		if (nowhere_worse(member->point, probe->point, objectives_of(tree)))
			return true;
		probe->false_alarms++;
	}
	return false;
}

/* The leaf's box stays as it is: tightening it costs more than it saves before a rebuild. */
INLINE void prune_leaf(struct tree *tree, struct block *leaf, struct probe *probe,
		       const struct listener *on_removal)
{
	uint32_t slots = slots_on_side(leaf->rows, AT_LEAST, probe->keys, objectives_of(tree));

	count_visit(leaf, probe);
	while (slots) {
		unsigned int slot = take_slot(&slots);
		const struct member *member = member_at(tree, leaf->child[slot]);

		if (!nowhere_worse(probe->point, member->point, objectives_of(tree))) {
			probe->false_alarms++;
			continue;
		}
		tell(on_removal, member->point, member->payload);
		pool_give_back(&tree->members, leaf->child[slot]);
		vacate(tree, leaf, 0, 1U << slot);
	}
}

/* search() for the leaves of one node. */
INLINE bool search_leaves(struct tree *tree, const struct block *node, struct reach reach,
			  struct probe *probe, const struct listener *on_removal)
{
	uint32_t around = reach.below & reach.above;
	uint32_t home = node->child[__builtin_ctz(around | 1U << (SLOTS - 1))];

	probe->home = around ? home : probe->home;
	while (reach.below)
		if (leaf_covers(tree, block_at(tree, 0, node->child[take_slot(&reach.below)]),
				probe))
			return true;
	while (reach.above)
		prune_leaf(tree, block_at(tree, 0, node->child[take_slot(&reach.above)]), probe,
			   on_removal);
	return false;
}

enum errand {
	ONLY_ASK,  /* changes nothing */
	MAKE_ROOM, /* removes the members that the point dominates */
};

/*
 * Whether a member covers the probe's point. One walk serves both sides: a point that is covered
 * dominates no member, so nothing has been removed when the answer is yes.
 */
INLINE bool search(struct tree *tree, struct probe *probe, enum errand errand,
		   const struct listener *on_removal)
{
	struct pending stack[MAX_HEIGHT * SLOTS], at = { tree->root, tree->height };

	for (unsigned int depth = 0;; at = stack[--depth]) {
		struct block *node = block_at(tree, 1, at.index);
		struct reach reach = scan_node(tree, node, probe);

		if (errand == ONLY_ASK)
			reach.above = 0;
		if (at.level > 1) {
			for (uint32_t slots = reach.below | reach.above; slots;)
				stack[depth++] = (struct pending){ node->child[take_slot(&slots)],
								   at.level - 1 };
		} else if (search_leaves(tree, node, reach, probe, on_removal)) {
			return true;
		}
		if (!depth)
			return false;
	}
}
