/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Builds the tree afresh, as a k-d tree would divide its members. Inserts leave boxes that overlap
 * and scales that no longer fit, and this removes both.
 */
#pragma once

#include "refit.h"

/* Blocks start with room to grow. */
#define LEAF_FILL 48
#define NODE_FILL 48

/* How many blocks each level gets. Those of a level share the one below evenly, in order. */
struct plan {
	unsigned int height;
	uint32_t members, nodes;
	uint32_t blocks[MAX_HEIGHT + 1];
};

/* Members are known by their position in ->members. */
struct workspace {
	union row *column; /* one objective's keys, for the range that is being cut */
	uint32_t *members;
	uint32_t *order, *spare;
	int16_t *keys; /* all the objectives of a position together */
	void *allocation;
};

static inline uint32_t divide_up(uint32_t count, uint32_t divisor)
{
	return (count + divisor - 1) / divisor;
}

static inline struct plan make_plan(uint32_t members)
{
	struct plan plan = { .members = members, .blocks[0] = divide_up(members, LEAF_FILL) };

	do {
		uint32_t below = plan.blocks[plan.height++];

		plan.blocks[plan.height] = below < SLOTS ? 1 : divide_up(below, NODE_FILL);
		plan.nodes += plan.blocks[plan.height];
	} while (plan.blocks[plan.height] > 1);
	return plan;
}

/* The first child of a block; for a leaf, its first place in the order. */
static inline uint32_t first_child(const struct plan *plan, unsigned int level, uint64_t block)
{
	return block * (level ? plan->blocks[level - 1] : plan->members) / plan->blocks[level];
}

static inline uint32_t first_place(const struct plan *plan, unsigned int level, uint32_t block)
{
	for (; level; level--)
		block = first_child(plan, level, block);
	return first_child(plan, 0, block);
}

static inline bool open_workspace(struct workspace *space, size_t members, unsigned int objectives)
{
	size_t rows = divide_up(members, SLOTS);
	char *memory = malloc(CACHE_LINE + rows * sizeof(union row) +
			      members * (3 * sizeof(uint32_t) + objectives * sizeof(int16_t)));

	if (!memory)
		return false;
	space->allocation = memory;
	space->column = (union row *)(memory + -(uintptr_t)memory % CACHE_LINE);
	space->members = (uint32_t *)(space->column + rows);
	space->order = space->members + members;
	space->spare = space->order + members;
	space->keys = (int16_t *)(space->spare + members);
	return true;
}

INLINE int16_t *keys_at(const struct tree *tree, const struct workspace *space, size_t position)
{
	return &space->keys[position * objectives_of(tree)];
}

static inline void list_members(const struct tree *tree, uint32_t *members)
{
	for (uint32_t i = 0; i < tree->leaves.live; i++) {
		const struct block *leaf = block_at(tree, 0, i);

		for (uint64_t slots = used_slots(leaf); slots;)
			*members++ = leaf->child[take_slot(&slots)];
	}
}

static inline void compute_keys(const struct tree *tree, struct workspace *space)
{
	for (uint32_t position = 0; position < tree->members.live; position++) {
		const double *point = member_at(tree, space->members[position])->point;
		int16_t *keys = keys_at(tree, space, position);

		space->order[position] = position;
		UNROLLED
		for (unsigned int i = 0; i < objectives_of(tree); i++)
			keys[i] = key_of(tree, i, point[i]);
	}
}

/* The objective in which an even sample of @order varies most. */
static inline unsigned int widest_in_range(const struct tree *tree, const struct workspace *space,
					   const uint32_t *order, uint64_t count)
{
	union row samples[MAX_OBJECTIVES];

	for (unsigned int slot = 0; slot < SLOTS; slot++) {
		const int16_t *keys = keys_at(tree, space, order[slot * count / SLOTS]);

		UNROLLED
		for (unsigned int i = 0; i < objectives_of(tree); i++)
			samples[i].key[slot] = keys[i];
	}
	return widest_row(samples, objectives_of(tree));
}

/* Brings to the front of @order the @wanted positions that are lowest in the widest objective. */
static inline void cut_range(const struct tree *tree, struct workspace *space, uint32_t *order,
			     uint32_t count, uint32_t wanted)
{
	unsigned int objective = widest_in_range(tree, space, order, count);
	int16_t *column = (int16_t *)space->column;
	uint32_t rows = divide_up(count, SLOTS), *right = space->spare, lefts = 0;
	struct cut cut;

	space->column[rows - 1] = row_of(KEY_TOP);
	for (uint32_t i = 0; i < count; i++)
		column[i] = keys_at(tree, space, order[i])[objective];
	cut = find_cut(space->column, rows, wanted);

	/* Writing to both sides avoids a branch that would fail half the time. */
	for (uint32_t i = 0; i < count; i++) {
		uint32_t position = order[i];

		order[lefts] = position;
		right[i - lefts] = position;
		lefts += goes_left(&cut, column[i]);
	}
	memcpy(order + wanted, right, (count - wanted) * sizeof(*order));
}

/* Orders the members under @node so that each child's are together, by repeated halving. */
static inline void divide_node(const struct tree *tree, struct workspace *space,
			       const struct plan *plan, unsigned int level, uint32_t node)
{
	uint32_t first = first_child(plan, level, node), ends[SLOTS], depth = 0;

	ends[depth++] = first_child(plan, level, node + 1);
	while (depth) {
		uint32_t end = ends[depth - 1], middle = first + (end - first) / 2, start;

		if (middle == first) {
			first = ends[--depth];
			continue;
		}
		start = first_place(plan, level - 1, first);
		cut_range(tree, space, &space->order[start],
			  first_place(plan, level - 1, end) - start,
			  first_place(plan, level - 1, middle) - start);
		ends[depth++] = middle;
	}
}

static inline void build_leaves(struct tree *tree, const struct workspace *space,
				const struct plan *plan)
{
	pool_clear(&tree->leaves);
	for (uint32_t index = 0; index < plan->blocks[0]; index++) {
		struct block *leaf = block_at(tree, 0, add_block(tree, 0));
		uint32_t first = first_child(plan, 0, index), end = first_child(plan, 0, index + 1);

		for (uint32_t slot = 0; slot < end - first; slot++) {
			uint32_t position = space->order[first + slot];
			const int16_t *keys = keys_at(tree, space, position);

			leaf->child[slot] = space->members[position];
			UNROLLED
			for (unsigned int i = 0; i < objectives_of(tree); i++)
				leaf->rows[i].key[slot] = keys[i];
		}
	}
}

static inline void build_nodes(struct tree *tree, const struct plan *plan)
{
	pool_clear(&tree->nodes);
	for (unsigned int level = 1; level <= plan->height; level++) {
		uint32_t child = level > 1 ? tree->nodes.live - plan->blocks[level - 1] : 0;

		for (uint32_t index = 0; index < plan->blocks[level]; index++) {
			struct block *node = block_at(tree, level, add_block(tree, level));
			uint32_t children = first_child(plan, level, index + 1) -
					    first_child(plan, level, index);

			for (uint32_t slot = 0; slot < children; slot++)
				adopt(tree, node, level, slot, child++);
		}
	}
	tree->height = plan->height;
	tree->root = tree->nodes.live - 1;
}

/* The tree must have a member. Without the memory to rebuild it, it stays as it is. */
OUT_OF_LINE void rebuild(struct tree *tree, bool with_knots)
{
	struct plan plan = make_plan(tree->members.live);
	struct workspace space;

	if (!pool_reserve(&tree->leaves, plan.blocks[0]) ||
	    !pool_reserve(&tree->nodes, plan.nodes) ||
	    !open_workspace(&space, plan.members, objectives_of(tree)))
		return;

	PMC_COUNT(reinsertions, plan.members);
	list_members(tree, space.members);
	refit_scales(tree, space.members, with_knots);
	compute_keys(tree, &space);
	for (unsigned int level = plan.height; level; level--)
		for (uint32_t node = 0; node < plan.blocks[level]; node++)
			divide_node(tree, &space, &plan, level, node);
	build_leaves(tree, &space, &plan);
	build_nodes(tree, &plan);
	free(space.allocation);
}
