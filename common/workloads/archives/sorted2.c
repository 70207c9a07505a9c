// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * For two objectives only: an AVL tree, sorted by the first. The second then falls, so only a
 * point's left neighbour can cover it, and the members that it dominates follow in one run.
 */
#include "support/point.h"

#if OBJECTIVES != 2
#error "sorted2 takes two objectives only; pick two with --columns, or run another archive"
#endif

#define MAX_HEIGHT 64 /* enough for 2^44 members */

enum side {
	LEFT,
	RIGHT
};

struct node {
	double point[2];
	struct node *children[2];
	int tilt; /* the right height less the left */
};

struct sorted {
	struct node *root;
	size_t size;
};

/* The links from the root down to a gap between two neighbours, which may be NULL. */
struct path {
	struct node **links[MAX_HEIGHT];
	int depth; /* of the last link */
	struct node *neighbours[2];
};

/* Finds the gap after the members whose first objective is at most @x. */
static inline void find_gap(struct sorted *sorted, double x, struct path *path)
{
	struct node **link = &sorted->root, *node;
	int depth = 0;

	path->neighbours[LEFT] = path->neighbours[RIGHT] = NULL;
	for (; (node = *link); depth++) {
		enum side side = node->point[0] <= x;

		PMC_COUNT(visits, 1);
		PMC_COUNT(comparisons, 1);
		path->links[depth] = link;
		path->neighbours[!side] = node;
		link = &node->children[side];
	}
	path->links[depth] = link;
	path->depth = depth;
}

static inline int sign_of(enum side side)
{
	return side == RIGHT ? 1 : -1;
}

/* Lifts the child on that @side into its parent's place. */
static inline void rotate(struct node **link, enum side side)
{
	struct node *parent = *link, *child = parent->children[side];
	int sign = sign_of(side);

	parent->children[side] = child->children[!side];
	child->children[!side] = parent;
	*link = child;
	parent->tilt -= sign + (child->tilt * sign > 0 ? child->tilt : 0);
	child->tilt -= sign - (parent->tilt * sign < 0 ? parent->tilt : 0);
}

/* Restores the balance above the last link, whose subtree grew (@change is 1) or shrank (-1). */
static inline void rebalance(const struct path *path, int change)
{
	for (int depth = path->depth - 1; depth >= 0; depth--) {
		struct node **link = path->links[depth], *node = *link;

		node->tilt += change * sign_of(path->links[depth + 1] == &node->children[RIGHT]);
		if (abs(node->tilt) > 1) {
			enum side heavy = node->tilt > 0;

			if (node->children[heavy]->tilt == -sign_of(heavy))
				rotate(&node->children[heavy], !heavy);
			rotate(link, heavy);
		}
		/* A level node has absorbed a growth, and a tilted one a shrinkage. */
		if (!(*link)->tilt == (change > 0))
			return;
	}
}

/* The gap's parent is one of its neighbours and has at most one child, so that node is freed. */
static void remove_right_neighbour(struct sorted *sorted, struct path *path)
{
	struct node **link = path->links[--path->depth], *spare = *link;

	if (spare != path->neighbours[RIGHT])
		copy_point(path->neighbours[RIGHT]->point, spare->point);
	*link = spare->children[!spare->children[LEFT]];
	free(spare);
	sorted->size--;
	rebalance(path, -1);
}

void *archive_create(unsigned objectives)
{
	(void)objectives;
	return calloc(1, sizeof(struct sorted));
}

bool archive_insert(void *archive, const double *point)
{
	struct sorted *sorted = archive;
	struct node *left, *right, *node;
	struct path path;

	find_gap(sorted, point[0], &path);
	left = path.neighbours[LEFT];
	right = path.neighbours[RIGHT];
	if (left && covers(left->point, point))
		return false;

	/* The point takes the node of the first member that it dominates, if there is one. */
	node = left && left->point[0] == point[0] ? left : right;
	if (node && covers(point, node->point)) {
		copy_point(node->point, point);
		for (;;) {
			find_gap(sorted, point[0], &path);
			right = path.neighbours[RIGHT];
			if (!right || !covers(point, right->point))
				return true;
			remove_right_neighbour(sorted, &path);
		}
	}
	node = malloc(sizeof(*node));
	*node = (struct node){ .point = { point[0], point[1] } };
	*path.links[path.depth] = node;
	sorted->size++;
	rebalance(&path, 1);
	return true;
}

size_t archive_size(const void *archive)
{
	const struct sorted *sorted = archive;

	return sorted->size;
}

void archive_export(const void *archive, double *points)
{
	const struct sorted *sorted = archive;
	const struct node *stack[MAX_HEIGHT] = { sorted->root };

	for (int depth = 1; depth;) {
		for (const struct node *node = stack[--depth]; node; node = node->children[LEFT]) {
			points = copy_point(points, node->point);
			stack[depth++] = node->children[RIGHT];
		}
	}
}
