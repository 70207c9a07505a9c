/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The forks of a k-d tree, for archives that bring their own leaves. */
#pragma once

#include "point.h"

enum half {
	LOW,
	HIGH
};

/* How a fork or a leaf starts. Depth has no bound, so walks keep their work here. */
struct cell {
	struct fork *parent;
	struct cell *next;
	uint64_t better, worse;
	uint32_t size;
	bool is_leaf;
};

struct fork {
	struct cell cell;
	unsigned int objective;
	double threshold; /* the high half starts here */
	struct cell *halves[2];
};

static inline struct fork *fork_of(struct cell *cell)
{
	return (struct fork *)cell;
}

static inline enum half half_for(const struct fork *fork, const double *point)
{
	return point[fork->objective] >= fork->threshold;
}

/* Above @low and at most @high, even where they are adjacent or infinite. */
static inline double threshold_between(double low, double high)
{
	double middle = low / 2 + high / 2;

	return low < middle && middle < high ? middle : high;
}

static inline struct cell *sibling_of(const struct cell *cell)
{
	return cell->parent->halves[cell->parent->halves[LOW] == cell];
}

static inline void replace_cell(struct cell **root, const struct cell *old, struct cell *heir)
{
	struct fork *parent = old->parent;

	heir->parent = parent;
	*(parent ? &parent->halves[parent->halves[HIGH] == old] : root) = heir;
}

/* Puts a fork in the place of @leaf, with @twin as that @half and @leaf as the other. */
static inline struct fork *fork_leaf(struct cell **root, struct cell *leaf, struct cell *twin,
				     enum half half, unsigned int objective, double threshold)
{
	struct fork *fork = malloc(sizeof(*fork));

	*fork = (struct fork){ { .size = leaf->size }, objective, threshold };
	replace_cell(root, leaf, &fork->cell);
	fork->halves[half] = twin;
	fork->halves[!half] = leaf;
	leaf->parent = twin->parent = fork;
	return fork;
}

/* Takes @cell, which is not the root, out of the tree. Returns its sibling, which moves up. */
static inline struct cell *cut_off(struct cell **root, const struct cell *cell)
{
	struct cell *sibling = sibling_of(cell);

	replace_cell(root, &cell->parent->cell, sibling);
	free(cell->parent);
	return sibling;
}
