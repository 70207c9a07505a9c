/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Finds a member that covers a point, and the members that a point dominates. A mispredicted
 * branch costs more than a scan, so the search lists many blocks and then scans them in one loop.
 */
#pragma once

#include "ask.h"

/* Few slots pass a scan, so listing this many unasked nearly always ends the loop at once. */
#define LISTED_PER_BRANCH 4
#define LEAVES_PER_BATCH 64

/* A node that a search has yet to visit. */
struct pending {
	uint32_t index, level;
};

/* Any child, if there are no @slots. */
INLINE uint32_t first_of(const struct block *node, uint64_t slots)
{
	return node->child[__builtin_ctzll(slots | UINT64_C(1) << (SLOTS - 1))];
}

/*
 * Returns how many it listed. It may write a few more, but at most SLOTS. Being volatile stops GCC
 * from packing the entries into a vector, which delays the first.
 */
INLINE size_t list_children(volatile uint32_t *list, const struct block *node, uint64_t slots)
{
	size_t count = __builtin_popcountll(slots);

	do {
#pragma GCC unroll 8
		for (int i = 0; i < LISTED_PER_BRANCH; i++) {
			*list++ = first_of(node, slots);
			slots &= slots - 1;
		}
	} while (slots);
	return count;
}

/* The leaf's box stays as it is: tightening it costs more than it saves before a rebuild. */
INLINE void prune_leaf(struct tree *tree, uint32_t index, struct probe *probe,
		       const struct listener *on_removal)
{
	struct block *leaf = visit(tree, 0, index, probe);
	uint64_t slots = scan(tree, leaf, 0, AT_LEAST, probe);

	while (slots) {
		unsigned int slot = take_slot(&slots);
		const struct member *member = member_at(tree, leaf->child[slot]);

		if (!nowhere_worse(probe->point, member->point, objectives_of(tree))) {
			probe->false_alarms++;
			continue;
		}
		tell(on_removal, member->point, member->payload);
		pool_give_back(&tree->members, leaf->child[slot]);
		vacate(tree, leaf, 0, UINT64_C(1) << slot);
	}
}

/* make_room() under the @count @nodes, which are just above the leaves. */
INLINE bool search_leaves(struct tree *tree, const uint32_t *nodes, size_t count,
			  struct probe *probe, const struct listener *on_removal)
{
	uint32_t lower[LEAVES_PER_BATCH + SLOTS], higher[LEAVES_PER_BATCH + SLOTS];

	for (const uint32_t *end = nodes + count; nodes < end;) {
		size_t lowers = 0, highers = 0;

		do {
			const struct block *node = visit(tree, 1, *nodes++, probe);
			uint64_t below = scan(tree, node, 1, AT_MOST, probe);
			uint64_t above = scan(tree, node, 1, AT_LEAST, probe);
			uint64_t around = below & above;

			if (!probe->is_cleared)
				lowers += list_children(&lower[lowers], node, below);
			highers += list_children(&higher[highers], node, above);
			/* NO_HOME is all ones, and the greatest. */
			probe->home = lesser(probe->home, first_of(node, around) | -!around);
		} while ((nodes < end) & (lowers + highers < LEAVES_PER_BATCH));

		for (size_t i = 0; i < lowers; i++)
			if (leaf_covers(tree, lower[i], probe))
				return false;
		for (size_t i = 0; i < highers; i++)
			prune_leaf(tree, higher[i], probe, on_removal);
	}
	return true;
}

/*
 * False when a member covers the probe's point. Otherwise removes the members that it dominates.
 * One walk serves both sides, since a point that is covered dominates no member.
 */
INLINE bool make_room(struct tree *tree, struct probe *probe, const struct listener *on_removal)
{
	struct pending stack[MAX_HEIGHT * SLOTS], at = { tree->root, tree->height };
	uint32_t nodes[SLOTS];

	for (unsigned int depth = 0;; at = stack[--depth]) {
		size_t count = 1;

		nodes[0] = at.index;
		if (at.level > 1) {
			const struct block *node = visit(tree, 1, at.index, probe);
			uint64_t slots = scan(tree, node, 1, AT_LEAST, probe);

			if (!probe->is_cleared)
				slots |= scan(tree, node, 1, AT_MOST, probe);
			count = list_children(nodes, node, slots);
		}
		if (at.level > 2) {
			while (count)
				stack[depth++] = (struct pending){ nodes[--count], at.level - 1 };
		} else if (!search_leaves(tree, nodes, count, probe, on_removal)) {
			return false;
		}
		if (!depth)
			return true;
	}
}
