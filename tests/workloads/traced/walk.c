// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Walks a shuffled list of nodes of 48 bytes, so that neighbours share lines. */
#include <pmcbench/workload.h>
#include <stdlib.h>

#ifndef NODES
#define NODES 2000
#endif

struct node {
	struct node *next;
	long visits, padding[4];
};

void *workload_setup(void)
{
	struct node *nodes = calloc(NODES, sizeof(*nodes));

	for (int i = 0; i < NODES; i++)
		nodes[i].next = &nodes[i];
	for (int i = NODES - 1; i > 0; i--) {
		struct node *other = &nodes[lrand48() % i], *next = other->next;

		other->next = nodes[i].next;
		nodes[i].next = next;
	}
	return nodes;
}

void workload_step(void *state)
{
	struct node *node = state;

	do {
		node->visits++;
		node = node->next;
	} while (node != state);
}
