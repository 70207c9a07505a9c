// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Follows 1000 pointers, each of which misses every cache. A node has a page to itself and the
 * order is random, which defeats the prefetchers; each is flushed once it has been read.
 */
#include <emmintrin.h>
#include <pmcbench/workload.h>
#include <stdlib.h>

#define NODES 1000

struct node {
	struct node *next;
	char padding[4096 + 64 - sizeof(struct node *)];
};

/* Sattolo's shuffle, which leaves one cycle through every node. */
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
	for (int i = 0; i < NODES; i++)
		_mm_clflush(&nodes[i]);
	_mm_mfence();
	return nodes;
}

void workload_step(void *state)
{
	struct node *node = state;

	do {
		struct node *next = node->next;

		_mm_lfence();
		_mm_clflush(node);
		node = next;
	} while (node != state);
}
