/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The search that Mostaghim, Teich and Tyagi's three quad-trees share. They differ in what becomes
 * of a dominated node's descendants, so each defines evict() and archive_insert().
 */
#pragma once

#include "tree.h"

/* Removes @node, which @point dominates. Returns the node that takes its place, if any. */
static struct node *evict(struct quadtree *tree, struct node *node, const double *point);

/* Where a point belongs. */
struct place {
	struct node *father;
	uint64_t code;
};

static inline void push_subsets(struct node **stack, const struct node *node, uint64_t code,
				uint64_t limit)
{
	for (uint32_t i = 0; i < node->son_count && node->sons[i].code <= limit; i++)
		if (is_subset(node->sons[i].code, code))
			push(stack, node->sons[i].node);
}

static inline void push_supersets(struct node **stack, const struct node *node, uint64_t code,
				  uint64_t limit)
{
	for (uint32_t i = node->son_count; i && node->sons[i - 1].code >= limit; i--)
		if (is_subset(code, node->sons[i - 1].code))
			push(stack, node->sons[i - 1].node);
}

/* The authors' TEST1: whether a member under a son of @top below @code covers @point. */
static inline bool lower_sons_cover(const struct node *top, uint64_t code, const double *point)
{
	struct node *stack = NULL, *node;

	push_subsets(&stack, top, code, code - 1);
	while ((node = pop(&stack))) {
		code = successor(point, node);
		if (code == ALL_OBJECTIVES)
			return true;
		push_subsets(&stack, node, code, code);
	}
	return false;
}

/* The authors' TEST2: evicts what @point dominates under the sons of @top above @code. */
static inline void prune_higher_sons(struct quadtree *tree, const struct node *top, uint64_t code,
				     const double *point)
{
	struct node *stack = NULL, *node;

	push_supersets(&stack, top, code, code + 1);
	while ((node = pop(&stack))) {
		code = successor(point, node);
		/* A code of 0 is not the only sign of dominance: its ones may all be ties. */
		if (!nowhere_worse(point, node->point))
			push_supersets(&stack, node, code, code);
		else if ((node = evict(tree, node, point)))
			push(&stack, node);
	}
}

/* False when a member covers @point. Otherwise evicts what it dominates, and finds its @place. */
static inline bool make_room(struct quadtree *tree, const double *point, struct place *place)
{
	struct node *node = tree->root;

	*place = (struct place){ 0 };
	while (node) {
		uint64_t code = successor(point, node);

		if (code == ALL_OBJECTIVES)
			return false;
		if (nowhere_worse(point, node->point)) {
			node = evict(tree, node, point);
			continue;
		}
		if (lower_sons_cover(node, code, point))
			return false;
		prune_higher_sons(tree, node, code, point);
		*place = (struct place){ node, code };
		node = find_son(node, code);
	}
	return true;
}

/* An insert, but for the orphans that evict() may leave. */
static inline bool offer(struct quadtree *tree, const double *point)
{
	struct place place;

	if (!make_room(tree, point, &place))
		return false;
	attach(tree, place.father, place.code, create_node(tree, point));
	return true;
}

void *archive_create(unsigned objectives)
{
	(void)objectives;
	return calloc(1, sizeof(struct quadtree));
}

size_t archive_size(const void *archive)
{
	const struct quadtree *tree = archive;

	return tree->size;
}

void archive_export(const void *archive, double *points)
{
	const struct quadtree *tree = archive;
	struct node *stack = NULL, *node;

	if (tree->root)
		push(&stack, tree->root);
	while ((node = pop(&stack))) {
		points = copy_point(points, node->point);
		push_subsets(&stack, node, ALL_OBJECTIVES, ALL_OBJECTIVES);
	}
}
