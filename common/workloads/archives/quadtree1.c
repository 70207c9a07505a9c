// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Quad-tree 1: every descendant of a dominated node is offered again from the root. */
#include "quadtree/search.h"

static struct node *evict(struct quadtree *tree, struct node *node, const double *point)
{
	struct queue descendants = { 0 };

	(void)point;
	detach(tree, node);
	release_sons(node, &descendants);
	destroy_node(tree, node);
	dismantle(tree, &descendants);
	return NULL;
}

/* The new point is in the tree by now, so the search drops the orphans that it dominates. */
static void reinsert(struct quadtree *tree, struct node *orphan)
{
	struct place place;

	PMC_COUNT(reinsertions, 1);
	if (make_room(tree, orphan->point, &place))
		attach(tree, place.father, place.code, orphan);
	else
		destroy_node(tree, orphan);
}

bool archive_insert(void *archive, const double *point)
{
	struct quadtree *tree = archive;
	struct node *orphan;

	if (!offer(tree, point))
		return false;
	while ((orphan = dequeue(&tree->orphans)))
		reinsert(tree, orphan);
	return true;
}
