/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Looks for a member that covers a point, depth first: the quickest way when there is one. */
#pragma once

#include "tree.h"

/* The slots of a @block whose boxes reach to that @side of the probe. */
INLINE uint64_t scan(const struct tree *tree, const struct block *block, unsigned int level,
		     enum side side, const struct probe *probe)
{
	const union row *rows = block->rows + (level && side == AT_LEAST ? objectives_of(tree) : 0);

	PMC_COUNT(comparisons, __builtin_popcountll(used_slots(block)));
	return slots_on_side(rows, side, probe->keys, objectives_of(tree));
}

INLINE struct block *visit(const struct tree *tree, unsigned int level, uint32_t index,
			   struct probe *probe)
{
	PMC_COUNT(visits, 1);
	probe->visits++;
	return block_at(tree, level, index);
}

INLINE bool leaf_covers(const struct tree *tree, uint32_t index, struct probe *probe)
{
	const struct block *leaf = visit(tree, 0, index, probe);

	for (uint64_t slots = scan(tree, leaf, 0, AT_MOST, probe); slots;) {
		const struct member *member = member_at(tree, leaf->child[take_slot(&slots)]);

		if (nowhere_worse(member->point, probe->point, objectives_of(tree)))
			return true;
		probe->false_alarms++;
	}
	return false;
}

INLINE bool is_covered(const struct tree *tree, struct probe *probe)
{
	const struct block *nodes[MAX_HEIGHT + 1];
	uint64_t untried[MAX_HEIGHT + 1];
	uint32_t index = tree->root;

	for (unsigned int level = tree->height;; level--) {
		const struct block *node = visit(tree, 1, index, probe);
		uint64_t slots = scan(tree, node, 1, AT_MOST, probe);

		while (level == 1 && slots)
			if (leaf_covers(tree, node->child[take_slot(&slots)], probe))
				return true;
		while (!slots) {
			if (level++ == tree->height)
				return false;
			node = nodes[level];
			slots = untried[level];
		}
		index = node->child[take_slot(&slots)];
		nodes[level] = node;
		untried[level] = slots;
	}
}

INLINE bool tree_covers(const struct tree *tree, const double *point)
{
	struct probe probe;

	aim_probe(&probe, tree, point);
	return is_covered(tree, &probe);
}
