/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The tree for three or more objectives. A leaf holds its members' keys, and a node the box around
 * each child's keys. Searches run on keys, and read exact values only to confirm a find.
 */
#pragma once

#include "pool.h"
#include "scale.h"

/* A node under the root has at least SLOTS / 2 children, and a pool at most 2^31 items. */
#define MAX_HEIGHT 8

struct member {
	void *payload;
	double point[];
};

/*
 * A leaf or a node. A leaf is level 0, and has a row for each objective. A node has a row for each
 * low corner, then one for each high corner. A vacant slot has KEY_TOP as its first low key and
 * KEY_BOTTOM as its second high key, so that it fails a test on either side.
 */
struct block {
	uint32_t child[SLOTS]; /* a member's index in a leaf, else a block's */
	union row rows[];
};

struct tree {
	unsigned int objectives;
	unsigned int height; /* the root's level, at least 1 */
	uint32_t root;
	struct pool members, leaves, nodes; /* blocks are given back only by a rebuild */

	double *knots; /* NULL, or 2^knot_bits for each objective */
	unsigned int knot_bits;

	/* Since the last rebuild. */
	uint64_t inserts, rejections, visits, false_alarms;
	uint32_t built_size;
	unsigned int blur;     /* rises while false alarms force the rebuilds */
	unsigned int setbacks; /* rebuilds in a row that knots did not help */

	struct scale scales[OBJECTIVES_LIMIT];
};

#define NO_HOME UINT32_MAX

/* A point on its way through the tree. */
struct probe {
	lanes keys[MAX_OBJECTIVES]; /* each in every lane */
	const double *point;
	uint32_t home;	 /* a leaf whose box holds the point already */
	bool is_cleared; /* no member covers it */
	uint64_t visits, false_alarms;
};

INLINE size_t member_size(const struct tree *tree)
{
	return sizeof(struct member) + objectives_of(tree) * sizeof(double);
}

INLINE size_t block_size(const struct tree *tree, unsigned int level)
{
	return sizeof(struct block) + (level ? 2 : 1) * objectives_of(tree) * sizeof(union row);
}

/* Unlike pool_item(), these two can multiply by a constant. */
INLINE struct member *member_at(const struct tree *tree, uint32_t index)
{
	return (struct member *)(tree->members.items + index * member_size(tree));
}

INLINE struct block *block_at(const struct tree *tree, unsigned int level, uint32_t index)
{
	return (struct block *)((level ? tree->nodes : tree->leaves).items +
				index * block_size(tree, level));
}

/* A leaf's keys are boxes whose corners coincide. */
INLINE union row *high_rows(const struct tree *tree, struct block *block, unsigned int level)
{
	return block->rows + (level ? objectives_of(tree) : 0);
}

INLINE uint64_t used_slots(const struct block *block)
{
	return slots_below(block->rows, KEY_TOP);
}

INLINE void vacate(const struct tree *tree, struct block *block, unsigned int level, uint64_t slots)
{
	while (slots) {
		unsigned int slot = take_slot(&slots);

		block->rows[0].key[slot] = KEY_TOP;
		high_rows(tree, block, level)[1].key[slot] = KEY_BOTTOM;
	}
}

/* The block's pool must have room. */
static inline uint32_t add_block(struct tree *tree, unsigned int level)
{
	uint32_t index = pool_take(level ? &tree->nodes : &tree->leaves);
	struct block *block = block_at(tree, level, index);
	const union row *end = high_rows(tree, block, level) + objectives_of(tree);

	block->rows[0] = row_of(KEY_TOP);
	for (union row *row = &block->rows[1]; row < end; row++)
		*row = row_of(KEY_BOTTOM);
	return index;
}

/* Puts a @child of the level below in @slot of @node, with the tightest box around it. */
static inline void adopt(const struct tree *tree, struct block *node, unsigned int level,
			 unsigned int slot, uint32_t child)
{
	struct block *block = block_at(tree, level - 1, child);
	const union row *highs = high_rows(tree, block, level - 1);

	node->child[slot] = child;
	for (unsigned int i = 0; i < objectives_of(tree); i++) {
		node->rows[i].key[slot] = row_least(&block->rows[i], block->rows);
		high_rows(tree, node, level)[i].key[slot] = row_greatest(&highs[i], block->rows);
	}
}

INLINE int16_t key_of(const struct tree *tree, unsigned int objective, double value)
{
	int16_t key = curve_key(&tree->scales[objective], value);

	if (__builtin_expect(!tree->knots, true))
		return key;
	return ranked_key(key, &tree->knots[objective << tree->knot_bits], tree->knot_bits, value);
}

INLINE void aim_probe(struct probe *probe, const struct tree *tree, const double *point)
{
	UNROLLED
	for (unsigned int i = 0; i < objectives_of(tree); i++)
		probe->keys[i] = lanes_of(key_of(tree, i, point[i]));
	probe->point = point;
	probe->home = NO_HOME;
	probe->is_cleared = false;
	probe->visits = probe->false_alarms = 0;
}

static inline void tree_visit(const struct tree *tree, const struct listener *visitor)
{
	for (uint32_t i = 0; i < tree->leaves.live; i++) {
		const struct block *leaf = block_at(tree, 0, i);

		for (uint64_t slots = used_slots(leaf); slots;) {
			const struct member *member =
				member_at(tree, leaf->child[take_slot(&slots)]);

			tell(visitor, member->point, member->payload);
		}
	}
}
