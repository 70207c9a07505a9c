/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Adds a member to the leaf nearest to it, and splits the full blocks on the way down. */
#pragma once

#include "tree.h"

#define ALL_SLOTS UINT64_MAX

static inline void find_centres(const struct tree *tree, struct block *block, unsigned int level,
				union row *centres)
{
	const union row *lows = block->rows, *highs = high_rows(tree, block, level);

	for (unsigned int i = 0; i < objectives_of(tree); i++)
		for (int p = 0; p < ROW_PARTS; p++)
			centres[i].part[p] =
				lows[i].part[p] + ((highs[i].part[p] - lows[i].part[p]) >> 1);
}

/* Moves half of the full child in @slot of @node to a new one. Returns the probe's half. */
OUT_OF_LINE unsigned int split_child(struct tree *tree, struct block *node, unsigned int level,
				     unsigned int slot, const struct probe *probe)
{
	struct pool *pool = level > 1 ? &tree->nodes : &tree->leaves;
	uint32_t twin_index = pool_take(pool);
	struct block *full = pool_item(pool, node->child[slot]),
		     *twin = pool_item(pool, twin_index);
	unsigned int twin_slot = __builtin_ctzll(~used_slots(node));
	union row centres[MAX_OBJECTIVES];
	unsigned int objective;
	uint64_t left = 0;
	struct cut cut;

	find_centres(tree, full, level - 1, centres);
	objective = widest_row(centres, objectives_of(tree));
	cut = find_cut(&centres[objective], 1, SLOTS / 2);
	for (unsigned int i = 0; i < SLOTS; i++)
		left |= (uint64_t)goes_left(&cut, centres[objective].key[i]) << i;

	memcpy(twin, full, pool->item_size);
	vacate(tree, full, level - 1, ~left);
	vacate(tree, twin, level - 1, left);
	adopt(tree, node, level, slot, node->child[slot]);
	adopt(tree, node, level, twin_slot, twin_index);
	return probe->keys[objective][0] < cut.key ? slot : twin_slot;
}

OUT_OF_LINE void raise_root(struct tree *tree)
{
	uint32_t root = add_block(tree, ++tree->height);

	adopt(tree, block_at(tree, tree->height, root), tree->height, 0, tree->root);
	tree->root = root;
}

/* Picks a child of @node that has room, and widens its box to take in the probe. */
INLINE struct block *descend(struct tree *tree, struct block *node, unsigned int level,
			     const struct probe *probe)
{
	union row *lows = node->rows, *highs = high_rows(tree, node, level);
	unsigned int slot;

	PMC_COUNT(visits, 1);
	slot = nearest_slot(lows, highs, probe->keys, objectives_of(tree));
	if (used_slots(block_at(tree, level - 1, node->child[slot])) == ALL_SLOTS)
		slot = split_child(tree, node, level, slot, probe);
	UNROLLED
	for (unsigned int i = 0; i < objectives_of(tree); i++) {
		int16_t key = probe->keys[i][0], low = lows[i].key[slot], high = highs[i].key[slot];

		lows[i].key[slot] = key < low ? key : low;
		highs[i].key[slot] = key > high ? key : high;
	}
	return block_at(tree, level - 1, node->child[slot]);
}

INLINE struct block *choose_leaf(struct tree *tree, const struct probe *probe)
{
	struct block *block;

	if (probe->home != NO_HOME && used_slots(block_at(tree, 0, probe->home)) != ALL_SLOTS)
		return block_at(tree, 0, probe->home);
	if (used_slots(block_at(tree, 1, tree->root)) == ALL_SLOTS)
		raise_root(tree);
	block = block_at(tree, 1, tree->root);
	for (unsigned int level = tree->height; level; level--)
		block = descend(tree, block, level, probe);
	return block;
}

/* Reserves all that add_member() may take. */
INLINE bool reserve_member(struct tree *tree)
{
	return pool_reserve(&tree->members, tree->members.live + 1) &&
	       pool_reserve(&tree->leaves, tree->leaves.live + 1) &&
	       pool_reserve(&tree->nodes, tree->nodes.live + tree->height + 1);
}

INLINE void add_member(struct tree *tree, const struct probe *probe, void *payload)
{
	uint32_t index = pool_take(&tree->members);
	struct member *member = member_at(tree, index);
	struct block *block = choose_leaf(tree, probe);
	unsigned int slot = __builtin_ctzll(~used_slots(block));

	block->child[slot] = index;
	member->payload = payload;
	UNROLLED
	for (unsigned int i = 0; i < objectives_of(tree); i++) {
		block->rows[i].key[slot] = probe->keys[i][0];
		member->point[i] = probe->point[i];
	}
}
