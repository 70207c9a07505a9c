/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The shape of a quad-tree: every node is a member, and hangs under its father by its successor
 * code. A sorted stream makes a chain, so walks thread their work through the nodes and never
 * recurse.
 */
#pragma once

#include "../support/point.h"

struct son {
	uint64_t code;
	struct node *node;
};

struct node {
	double point[OBJECTIVES];
	struct son *sons; /* by rising code; a slot for each of the 2^m codes would not scale */
	uint32_t son_count, son_capacity;
	struct node *father;
	struct node *next; /* in a walk's stack, or in a queue */
};

struct queue {
	struct node *first, *last;
};

struct quadtree {
	struct node *root;
	struct queue orphans; /* members that wait to be reinserted */
	size_t size;
};

static inline void push(struct node **stack, struct node *node)
{
	node->next = *stack;
	*stack = node;
}

static inline struct node *pop(struct node **stack)
{
	struct node *node = *stack;

	if (node)
		*stack = node->next;
	return node;
}

static inline void enqueue(struct queue *queue, struct node *node)
{
	node->next = NULL;
	if (queue->first)
		queue->last->next = node;
	else
		queue->first = node;
	queue->last = node;
}

static inline struct node *dequeue(struct queue *queue)
{
	return pop(&queue->first);
}

/* A bit for each objective, the first highest, that is set where @point is no better. */
static inline uint64_t successor(const double *point, const struct node *node)
{
	uint64_t code = 0;

	PMC_COUNT(visits, 1);
	PMC_COUNT(comparisons, 1);
#pragma GCC unroll 8
	for (int i = 0; i < OBJECTIVES; i++)
		code = 2 * code + (point[i] >= node->point[i]);
	return code;
}

static inline bool is_subset(uint64_t part, uint64_t whole)
{
	return !(part & ~whole);
}

static inline struct node *find_son(const struct node *father, uint64_t code)
{
	for (uint32_t i = 0; i < father->son_count; i++)
		if (father->sons[i].code == code)
			return father->sons[i].node;
	return NULL;
}

/* Without a @father, @node becomes the root. */
static inline void attach(struct quadtree *tree, struct node *father, uint64_t code,
			  struct node *node)
{
	uint32_t i;

	node->father = father;
	if (!father) {
		tree->root = node;
		return;
	}
	if (father->son_count == father->son_capacity) {
		father->son_capacity = 2 * father->son_capacity + 2;
		// NOLINTNEXTLINE(bugprone-suspicious-realloc-usage): a spent heap ends the run
		father->sons = realloc(father->sons, father->son_capacity * sizeof(struct son));
	}
	for (i = father->son_count++; i && father->sons[i - 1].code > code; i--)
		father->sons[i] = father->sons[i - 1];
	father->sons[i] = (struct son){ code, node };
}

/* Cuts off @node with its subtree, and returns the code that it had. */
static inline uint64_t detach(struct quadtree *tree, struct node *node)
{
	struct node *father = node->father;
	uint32_t i = 0;
	uint64_t code;

	if (!father) {
		tree->root = NULL;
		return 0;
	}
	while (father->sons[i].node != node)
		i++;
	code = father->sons[i].code;
	for (father->son_count--; i < father->son_count; i++)
		father->sons[i] = father->sons[i + 1];
	return code;
}

/* Hangs @node where its codes lead from @top, with no test for dominance. */
static inline void reinsert_below(struct quadtree *tree, struct node *top, struct node *node)
{
	struct node *father = NULL;
	uint64_t code = 0;

	PMC_COUNT(reinsertions, 1);
	for (struct node *at = top; at; at = find_son(father, code)) {
		father = at;
		code = successor(node->point, father);
	}
	attach(tree, father, code, node);
}

static inline void release_sons(struct node *node, struct queue *queue)
{
	for (uint32_t i = 0; i < node->son_count; i++)
		enqueue(queue, node->sons[i].node);
	node->son_count = 0;
}

/* Takes apart the subtrees in @queue, and makes orphans of their nodes, fathers first. */
static inline void dismantle(struct quadtree *tree, struct queue *queue)
{
	struct node *node;

	while ((node = dequeue(queue))) {
		release_sons(node, queue);
		enqueue(&tree->orphans, node);
	}
}

static inline struct node *create_node(struct quadtree *tree, const double *point)
{
	struct node *node = malloc(sizeof(*node));

	copy_point(node->point, point);
	node->sons = NULL;
	node->son_count = node->son_capacity = 0;
	tree->size++;
	return node;
}

static inline void destroy_node(struct quadtree *tree, struct node *node)
{
	free(node->sons);
	free(node);
	tree->size--;
}
