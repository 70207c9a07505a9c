/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * An R-tree on the exact values, for a front that 15-bit keys cannot tell apart: a long curve, or
 * tight clusters that keep appearing. Its scans are narrower, but no crowding slows them.
 *
 * A crate splits only when full, so each level takes 8 times the inserts of the one below. That
 * bounds the recursion by 22 small frames.
 */
#pragma once

#include "pool.h"
#include "scale.h"

#define CRATE_SLOTS 16

/* A box's size counts this little beside its growth: of nested boxes, the innermost wins. */
#define SIZE_WEIGHT 1e-4

union content {
	void *payload;
	uint32_t child; /* above the leaves */
};

/* A leaf has a row for each objective; a node has its low corners, then its high corners. */
struct crate {
	union content contents[CRATE_SLOTS];
	unsigned int count;
	_Alignas(CACHE_LINE) double rows[][CRATE_SLOTS];
};

struct exact_tree {
	unsigned int objectives;
	unsigned int height; /* the root's level; a leaf's is 0 */
	uint32_t root;
	size_t size;
	struct pool pools[2];		  /* of leaves, and of nodes */
	double weights[OBJECTIVES_LIMIT]; /* make the objectives' distances comparable */
};

INLINE unsigned int first_high_row(const struct exact_tree *tree, unsigned int level)
{
	return level ? objectives_of(tree) : 0;
}

INLINE struct crate *crate_at(const struct exact_tree *tree, unsigned int level, uint32_t index)
{
	return pool_item(&tree->pools[level > 0], index);
}

static inline uint32_t add_crate(struct exact_tree *tree, unsigned int level)
{
	uint32_t index = pool_take(&tree->pools[level > 0]);

	memset(crate_at(tree, level, index), 0, tree->pools[level > 0].item_size);
	return index;
}

/* The slots of a @crate whose boxes reach to that @side of @point. */
INLINE uint64_t scan_crate(const struct exact_tree *tree, const struct crate *crate,
			   unsigned int level, enum side side, const double *point)
{
	unsigned int first_row = side == AT_LEAST ? first_high_row(tree, level) : 0;
	uint64_t slots = 0;

	PMC_COUNT(comparisons, crate->count);
#pragma GCC unroll 4
	for (unsigned int first = 0; first < CRATE_SLOTS; first += REAL_LANES)
		slots |= reals_on_side(&crate->rows[first_row][first], CRATE_SLOTS, side, point,
				       objectives_of(tree))
			 << first;
	return slots & ((1U << crate->count) - 1);
}

/* Moves the entry in @slot of @from to the end of @to, if there is one, and fills the gap. */
static inline void take_entry(const struct exact_tree *tree, unsigned int level, struct crate *from,
			      unsigned int slot, struct crate *to)
{
	from->count--;
	for (unsigned int i = 0; i < first_high_row(tree, level) + objectives_of(tree); i++) {
		if (to)
			to->rows[i][to->count] = from->rows[i][slot];
		from->rows[i][slot] = from->rows[i][from->count];
	}
	if (to)
		to->contents[to->count++] = from->contents[slot];
	from->contents[slot] = from->contents[from->count];
}

/* Gives @slot of @node the tightest box around its child. */
static inline void fit_box(const struct exact_tree *tree, struct crate *node, unsigned int level,
			   unsigned int slot)
{
	const struct crate *child = crate_at(tree, level - 1, node->contents[slot].child);

	for (unsigned int i = 0; i < objectives_of(tree); i++) {
		const double *highs = child->rows[first_high_row(tree, level - 1) + i];
		double low = INFINITY, high = -INFINITY;

		for (unsigned int j = 0; j < child->count; j++) {
			low = least_of(low, child->rows[i][j]);
			high = greatest_of(high, highs[j]);
		}
		node->rows[i][slot] = low;
		node->rows[objectives_of(tree) + i][slot] = high;
	}
}

static inline void add_child(const struct exact_tree *tree, struct crate *node, unsigned int level,
			     uint32_t child)
{
	node->contents[node->count].child = child;
	fit_box(tree, node, level, node->count++);
}

OUT_OF_LINE void tell_entry(const struct exact_tree *tree, const struct crate *leaf,
			    unsigned int slot, const struct listener *listener)
{
	double point[MAX_OBJECTIVES];

	for (unsigned int i = 0; i < objectives_of(tree); i++)
		point[i] = leaf->rows[i][slot];
	tell(listener, point, leaf->contents[slot].payload);
}

OUT_OF_LINE bool crate_covers(const struct exact_tree *tree, unsigned int level, uint32_t index,
			      const double *point)
{
	const struct crate *crate = crate_at(tree, level, index);

	PMC_COUNT(visits, 1);
	for (uint64_t slots = scan_crate(tree, crate, level, AT_MOST, point); slots;)
		if (!level ||
		    crate_covers(tree, level - 1, crate->contents[take_slot(&slots)].child, point))
			return true;
	return false;
}

/* From the last slot down, since the last entry fills a gap. */
INLINE void prune_entries(struct exact_tree *tree, struct crate *leaf, uint64_t slots,
			  const struct listener *on_removal)
{
	while (slots) {
		unsigned int slot = take_last_slot(&slots);

		tell_entry(tree, leaf, slot, on_removal);
		take_entry(tree, 0, leaf, slot, NULL);
		tree->size--;
	}
}

/* False when a member covers @point. Otherwise removes those it dominates, and empty crates. */
OUT_OF_LINE bool clear_crate(struct exact_tree *tree, unsigned int level, struct crate *crate,
			     const double *point, const struct listener *on_removal)
{
	uint64_t below = scan_crate(tree, crate, level, AT_MOST, point);
	uint64_t above = scan_crate(tree, crate, level, AT_LEAST, point);

	PMC_COUNT(visits, 1);
	if (!level) {
		if (!below)
			prune_entries(tree, crate, above, on_removal);
		return !below;
	}
	for (uint64_t slots = below | above; slots;) {
		unsigned int slot = take_last_slot(&slots);
		struct crate *child = crate_at(tree, level - 1, crate->contents[slot].child);
		size_t size_before = tree->size;

		if (!clear_crate(tree, level - 1, child, point, on_removal))
			return false;
		if (!child->count) {
			pool_give_back(&tree->pools[level > 1], crate->contents[slot].child);
			take_entry(tree, level, crate, slot, NULL);
		} else if (tree->size < size_before) {
			fit_box(tree, crate, level, slot);
		}
	}
	return true;
}

/* The row of a full @crate whose low corners lie farthest apart. */
static inline const double *widest_lows(const struct exact_tree *tree, const struct crate *crate)
{
	unsigned int widest = 0;
	double greatest = 0;

	for (unsigned int i = 0; i < objectives_of(tree); i++) {
		double low = INFINITY, high = -INFINITY;

		for (unsigned int slot = 0; slot < CRATE_SLOTS; slot++) {
			low = least_of(low, crate->rows[i][slot]);
			high = greatest_of(high, crate->rows[i][slot]);
		}
		if ((high - low) * tree->weights[i] > greatest) {
			greatest = (high - low) * tree->weights[i];
			widest = i;
		}
	}
	return crate->rows[widest];
}

/* Moves the upper half of the full child in @slot of @node to a new one. */
OUT_OF_LINE void split_crate(struct exact_tree *tree, struct crate *node, unsigned int level,
			     unsigned int slot)
{
	struct crate *full = crate_at(tree, level - 1, node->contents[slot].child);
	const double *lows = widest_lows(tree, full);
	uint32_t twin = add_crate(tree, level - 1);

	while (full->count > CRATE_SLOTS / 2) {
		unsigned int highest = 0;

		for (unsigned int i = 1; i < full->count; i++)
			highest = lows[i] > lows[highest] ? i : highest;
		take_entry(tree, level - 1, full, highest, crate_at(tree, level - 1, twin));
	}
	fit_box(tree, node, level, slot);
	add_child(tree, node, level, twin);
}

/* Zero in place of what is negative, infinite or NaN. */
INLINE reals as_lengths(reals values)
{
	return (reals)((truths)values & (values > 0) & (values < INFINITY));
}

/* The slot whose box grows least, summed over its sides, by taking in @point. */
INLINE unsigned int nearest_box(const struct exact_tree *tree, const struct crate *node,
				const double *point)
{
	double growth[CRATE_SLOTS] = { 0 }, least = INFINITY;
	unsigned int nearest = 0;

	UNROLLED
	for (unsigned int i = 0; i < objectives_of(tree); i++) {
#pragma GCC unroll 4
		for (unsigned int first = 0; first < CRATE_SLOTS; first += REAL_LANES) {
			reals lows = *(const reals *)&node->rows[i][first];
			reals highs = *(const reals *)&node->rows[objectives_of(tree) + i][first];
			reals gap = as_lengths(lows - point[i]) + as_lengths(point[i] - highs);

			*(reals *)&growth[first] +=
				(gap + SIZE_WEIGHT * as_lengths(highs - lows)) * tree->weights[i];
		}
	}
	for (unsigned int slot = 0; slot < node->count; slot++) {
		nearest = growth[slot] < least ? slot : nearest;
		least = least_of(least, growth[slot]);
	}
	return nearest;
}

/* Goes down to a leaf with room. On the way it splits full crates, and widens boxes. */
static inline struct crate *leaf_for(struct exact_tree *tree, const double *point)
{
	struct crate *crate = crate_at(tree, tree->height, tree->root);

	if (crate->count == CRATE_SLOTS) {
		uint32_t root = add_crate(tree, ++tree->height);

		crate = crate_at(tree, tree->height, root);
		add_child(tree, crate, tree->height, tree->root);
		tree->root = root;
	}
	for (unsigned int level = tree->height; level; level--) {
		unsigned int slot = nearest_box(tree, crate, point);

		PMC_COUNT(visits, 1);
		if (crate_at(tree, level - 1, crate->contents[slot].child)->count == CRATE_SLOTS) {
			split_crate(tree, crate, level, slot);
			/* Only the two halves are sure to have room. */
			if (nearest_box(tree, crate, point) == crate->count - 1)
				slot = crate->count - 1;
		}
		for (unsigned int i = 0; i < objectives_of(tree); i++) {
			double *high = &crate->rows[objectives_of(tree) + i][slot];

			crate->rows[i][slot] = least_of(crate->rows[i][slot], point[i]);
			*high = greatest_of(*high, point[i]);
		}
		crate = crate_at(tree, level - 1, crate->contents[slot].child);
	}
	return crate;
}

INLINE bool exact_covers(const struct exact_tree *tree, const double *point)
{
	return crate_covers(tree, tree->height, tree->root, point);
}

OUT_OF_LINE enum verdict exact_insert(struct exact_tree *tree, const double *point, void *payload,
				      const struct listener *on_removal)
{
	struct crate *leaf;

	if (!pool_reserve(&tree->pools[0], tree->pools[0].live + 1) ||
	    !pool_reserve(&tree->pools[1], tree->pools[1].live + tree->height + 1))
		return VERDICT_NO_MEMORY;
	if (!clear_crate(tree, tree->height, crate_at(tree, tree->height, tree->root), point,
			 on_removal))
		return VERDICT_REJECTED;
	if (!tree->size++) {
		pool_give_back(&tree->pools[tree->height > 0], tree->root);
		tree->height = 0;
		tree->root = add_crate(tree, 0);
	}

	leaf = leaf_for(tree, point);
	for (unsigned int i = 0; i < objectives_of(tree); i++)
		leaf->rows[i][leaf->count] = point[i];
	leaf->contents[leaf->count++].payload = payload;
	return VERDICT_INSERTED;
}

OUT_OF_LINE void visit_crate(const struct exact_tree *tree, unsigned int level, uint32_t index,
			     const struct listener *visitor)
{
	const struct crate *crate = crate_at(tree, level, index);

	for (unsigned int slot = 0; slot < crate->count; slot++) {
		if (level)
			visit_crate(tree, level - 1, crate->contents[slot].child, visitor);
		else
			tell_entry(tree, crate, slot, visitor);
	}
}

/* It takes its weights from the @scales of the tree that it replaces. */
static inline bool exact_open(struct exact_tree *tree, unsigned int objectives,
			      const struct scale *scales)
{
	size_t corners = objectives * sizeof(double[CRATE_SLOTS]);

	*tree = (struct exact_tree){ .objectives = objectives };
	tree->pools[0].item_size = sizeof(struct crate) + corners;
	tree->pools[1].item_size = sizeof(struct crate) + 2 * corners;
	for (unsigned int i = 0; i < objectives; i++)
		tree->weights[i] = 1 / scales[i].width;
	if (!pool_reserve(&tree->pools[0], 1))
		return false;
	tree->root = add_crate(tree, 0);
	return true;
}

static inline void exact_close(struct exact_tree *tree)
{
	pool_release(&tree->pools[0]);
	pool_release(&tree->pools[1]);
}
