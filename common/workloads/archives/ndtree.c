// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Jaszkiewicz and Lust's ND-Tree: clusters of members, each bounded by an ideal and a nadir point.
 * Set its shape with -D LEAF_SIZE=20 -D CHILDREN=4. A sorted stream makes a chain, so walks keep
 * their place in the nodes and never recurse.
 */
#include <math.h>

#include "support/point.h"

#ifndef LEAF_SIZE
#define LEAF_SIZE 20
#endif
#ifndef CHILDREN
#define CHILDREN (OBJECTIVES + 1)
#endif
#if LEAF_SIZE < 1 || CHILDREN < 2
#error "ndtree needs a LEAF_SIZE of at least 1, and at least 2 CHILDREN"
#endif

/* A leaf splits when it holds one point too many, and each child needs one of them. */
#define OVERFULL (LEAF_SIZE + 1)
#define FAN_OUT (CHILDREN < OVERFULL ? CHILDREN : OVERFULL)

struct node {
	double ideal[OBJECTIVES], nadir[OBJECTIVES]; /* removals leave them loose */
	uint32_t count;
	bool is_leaf;
	union {
		struct {
			struct node *parent; /* like ->cursor, valid during a walk */
			uint32_t cursor;
			struct node *children[FAN_OUT];
		};
		double points[OVERFULL][OBJECTIVES];
	};
};

struct ndtree {
	struct node top; /* the root is its only child */
	size_t size;
};

/* Starts a walk over the children of @node. */
static inline struct node *enter(struct node *node, struct node *parent)
{
	node->parent = parent;
	node->cursor = 0;
	return node;
}

static void destroy(struct ndtree *tree, struct node *node)
{
	for (struct node *parent = NULL;; node = parent->children[--parent->count]) {
		if (node->is_leaf) {
			tree->size -= node->count;
			free(node);
		} else {
			parent = enter(node, parent);
		}
		while (parent && !parent->count) {
			node = parent;
			parent = node->parent;
			free(node);
		}
		if (!parent)
			return;
	}
}

static inline bool leaf_covers(const struct node *leaf, const double *point)
{
	for (uint32_t i = 0; i < leaf->count; i++)
		if (covers(leaf->points[i], point))
			return true;
	return false;
}

static inline void prune_leaf(struct ndtree *tree, struct node *leaf, const double *point)
{
	for (uint32_t i = 0; i < leaf->count;) {
		if (covers(point, leaf->points[i])) {
			memmove(leaf->points[i], leaf->points[--leaf->count], POINT_BYTES);
			tree->size--;
		} else {
			i++;
		}
	}
}

enum finding {
	COVERED,
	SETTLED,
	DOOMED, /* no member of the node is left */
	LOOK_INSIDE,
};

static inline enum finding examine(struct ndtree *tree, struct node *node, const double *point)
{
	bool may_lose = covers(node->ideal, point), may_win = covers(point, node->nadir);

	PMC_COUNT(visits, 1);
	if (!may_lose && !may_win)
		return SETTLED;
	if (may_lose && covers(node->nadir, point))
		return COVERED;
	/* A point that equals the ideal may equal a member. */
	if (!may_lose && covers(point, node->ideal))
		return DOOMED;
	if (!node->is_leaf)
		return LOOK_INSIDE;
	if (may_lose && leaf_covers(node, point))
		return COVERED;
	if (may_win)
		prune_leaf(tree, node, point);
	return node->count ? SETTLED : DOOMED;
}

/* Ends the walk over @node, which goes if it has less than two children. Returns the next slot. */
static inline uint32_t leave(struct node *node)
{
	struct node *parent = node->parent;
	uint32_t slot = parent->cursor, count = node->count;

	if (count < 2) {
		parent->children[slot] =
			count ? node->children[0] : parent->children[--parent->count];
		free(node);
	}
	return slot + (count > 0);
}

/* False when a member covers @point. Otherwise removes the members that it dominates. */
static inline bool make_room(struct ndtree *tree, const double *point)
{
	struct node *node = &tree->top;

	for (uint32_t slot = 0;;) {
		struct node *child = node;

		if (slot == node->count) {
			if (node == &tree->top)
				return true;
			node = node->parent;
			slot = leave(child);
			continue;
		}
		child = node->children[slot];
		switch (examine(tree, child, point)) {
		case COVERED:
			return false;
		case SETTLED:
			slot++;
			break;
		case DOOMED:
			destroy(tree, child);
			node->children[slot] = node->children[--node->count];
			break;
		case LOOK_INSIDE:
			node->cursor = slot;
			node = enter(child, node);
			slot = 0;
			break;
		}
	}
}

static struct node *create_leaf(const double *point)
{
	struct node *leaf = malloc(sizeof(*leaf));

	copy_point(leaf->ideal, point);
	copy_point(leaf->nadir, point);
	copy_point(leaf->points[0], point);
	leaf->count = 1;
	leaf->is_leaf = true;
	return leaf;
}

static inline void widen(struct node *restrict node, const double *restrict point)
{
#pragma GCC unroll 8
	for (int i = 0; i < OBJECTIVES; i++) {
		node->ideal[i] = point[i] < node->ideal[i] ? point[i] : node->ideal[i];
		node->nadir[i] = point[i] > node->nadir[i] ? point[i] : node->nadir[i];
	}
}

/* By the centre of its bounds. Infinities make distances NaN, and then any child will do. */
static inline struct node *nearest_child(const struct node *node, const double *point)
{
	struct node *nearest = node->children[0];
	double least = INFINITY;

	for (uint32_t slot = 0; slot < node->count; slot++) {
		struct node *child = node->children[slot];
		double squares = 0;

#pragma GCC unroll 8
		for (int i = 0; i < OBJECTIVES; i++) {
			double gap = child->ideal[i] + child->nadir[i] - 2 * point[i];

			squares += gap * gap;
		}
		nearest = squares < least ? child : nearest;
		least = squares < least ? squares : least;
	}
	return nearest;
}

/* Returns the leaf that takes @point. */
static inline struct node *add_below(struct node *node, const double *point)
{
	do {
		node = nearest_child(node, point);
		widen(node, point);
	} while (!node->is_leaf);
	copy_point(node->points[node->count++], point);
	return node;
}

static inline double distance(const double *a, const double *b)
{
	__m128d squares = _mm_set_sd(squared_distance(a, b));

	/* Unlike sqrt(), this need not set errno. */
	return _mm_cvtsd_f64(_mm_sqrt_sd(squares, squares));
}

static uint32_t index_of_greatest(const double *values, uint32_t count)
{
	uint32_t greatest = 0;

	for (uint32_t i = 1; i < count; i++)
		greatest = values[i] > values[greatest] ? i : greatest;
	return greatest;
}

/* The first seed is the point farthest from the others, each next the farthest from the seeds. */
static void split(struct node *node)
{
	double points[OVERFULL][OBJECTIVES], remoteness[OVERFULL] = { 0 };
	uint32_t left = OVERFULL;

	memcpy(points, node->points, sizeof(points));
	for (uint32_t i = 0; i < left; i++) {
		for (uint32_t j = 0; j < i; j++) {
			double apart = distance(points[i], points[j]);

			remoteness[i] += apart;
			remoteness[j] += apart;
		}
	}
	node->is_leaf = false;
	for (node->count = 0; node->count < FAN_OUT; node->count++) {
		uint32_t seed = index_of_greatest(remoteness, left);
		struct node *leaf = create_leaf(points[seed]);

		node->children[node->count] = leaf;
		memmove(points[seed], points[--left], POINT_BYTES);
		remoteness[seed] = remoteness[left];
		for (uint32_t i = 0; i < left; i++)
			remoteness[i] = (node->count ? remoteness[i] : 0) +
					distance(points[i], leaf->points[0]);
	}
	PMC_COUNT(reinsertions, OVERFULL);
	for (uint32_t i = 0; i < left; i++)
		add_below(node, points[i]);
}

void *archive_create(unsigned objectives)
{
	(void)objectives;
	return calloc(1, sizeof(struct ndtree));
}

bool archive_insert(void *archive, const double *point)
{
	struct ndtree *tree = archive;
	struct node *leaf;

	if (!make_room(tree, point))
		return false;
	if (!tree->size++) {
		tree->top.children[tree->top.count++] = create_leaf(point);
		return true;
	}
	leaf = add_below(&tree->top, point);
	if (leaf->count == OVERFULL)
		split(leaf);
	return true;
}

size_t archive_size(const void *archive)
{
	const struct ndtree *tree = archive;

	return tree->size;
}

void archive_export(const void *archive, double *points)
{
	struct node *node = enter(&((struct ndtree *)archive)->top, NULL);

	while (node) {
		struct node *child;

		if (node->cursor == node->count) {
			node = node->parent;
			continue;
		}
		child = node->children[node->cursor++];
		if (child->is_leaf)
			points = copy_points(points, child->points, child->count);
		else
			node = enter(child, node);
	}
}
