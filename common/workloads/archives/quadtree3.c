// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Quad-tree 3: a dominated node's lowest son takes its place, and the other sons go below it. */
#include "quadtree/search.h"

static struct node *evict(struct quadtree *tree, struct node *node, const double *point)
{
	struct node *father = node->father, *heir, *orphan;
	uint64_t code = detach(tree, node);
	struct queue sons = { 0 };

	release_sons(node, &sons);
	destroy_node(tree, node);
	heir = dequeue(&sons);
	if (!heir)
		return NULL;

	attach(tree, father, code, heir);
	while ((orphan = dequeue(&sons))) {
		release_sons(orphan, &sons);
		if (covers(point, orphan->point))
			destroy_node(tree, orphan);
		else
			reinsert_below(tree, heir, orphan);
	}
	return heir;
}

bool archive_insert(void *archive, const double *point)
{
	return offer(archive, point);
}
