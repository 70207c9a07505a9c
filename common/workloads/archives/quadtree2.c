// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Quad-tree 2: the search ends first, and only the survivors are reinserted, without tests. */
#include "quadtree/search.h"

/*
 * Carries the search on through the subtree of @node. Sons whose code rules out dominance survive
 * untested, with all their descendants.
 */
static struct node *evict(struct quadtree *tree, struct node *node, const double *point)
{
	struct queue suspects = { 0 }, cleared = { 0 };

	detach(tree, node);
	enqueue(&suspects, node);
	while ((node = dequeue(&suspects))) {
		uint64_t code = successor(point, node);

		for (uint32_t i = 0; i < node->son_count; i++)
			enqueue(is_subset(code, node->sons[i].code) ? &suspects : &cleared,
				node->sons[i].node);
		node->son_count = 0;
		if (nowhere_worse(point, node->point))
			destroy_node(tree, node);
		else
			enqueue(&tree->orphans, node);
	}
	dismantle(tree, &cleared);
	return NULL;
}

bool archive_insert(void *archive, const double *point)
{
	struct quadtree *tree = archive;
	struct node *orphan;

	if (!offer(tree, point))
		return false;
	while ((orphan = dequeue(&tree->orphans)))
		reinsert_below(tree, tree->root, orphan);
	return true;
}
