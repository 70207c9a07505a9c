// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Glasmachers' BSP tree: a k-d tree of buckets, searched only in the cells that can matter. Set
 * its shape with -D BUCKET_SIZE=20 -D BALANCE_RATIO=6.
 */
#include "support/kd_tree.h"

#ifndef BUCKET_SIZE
#define BUCKET_SIZE 20
#endif
#ifndef BALANCE_RATIO
#define BALANCE_RATIO 6
#endif
#if BUCKET_SIZE < 1
#error "bsp needs a BUCKET_SIZE of at least 1"
#endif

#define OVERFULL (BUCKET_SIZE + 1)

struct bucket {
	struct cell cell;
	double points[OVERFULL][OBJECTIVES];
};

struct bsp {
	struct cell *root;
};

/* A cell, and the objectives in which a point is known to be better, or no better, than all of it.
 */
struct visit {
	struct cell *cell;
	uint64_t better, worse;
};

static inline struct bucket *bucket_of(struct cell *leaf)
{
	return (struct bucket *)leaf;
}

static struct cell *create_bucket(void)
{
	struct bucket *bucket = malloc(sizeof(*bucket));

	bucket->cell = (struct cell){ .is_leaf = true };
	return &bucket->cell;
}

static inline void put(struct cell *leaf, const double *point)
{
	copy_point(bucket_of(leaf)->points[leaf->size++], point);
}

/* The value nearest the median that has another below it. False if all are equal. */
static bool find_threshold(const struct bucket *bucket, unsigned int objective, double *threshold)
{
	double sorted[OVERFULL];
	int best = 0;

	for (int i = 0; i < OVERFULL; i++) {
		int at = i;

		for (; at && sorted[at - 1] > bucket->points[i][objective]; at--)
			sorted[at] = sorted[at - 1];
		sorted[at] = bucket->points[i][objective];
	}
	for (int i = 1; i < OVERFULL; i++)
		if (sorted[i - 1] < sorted[i] && abs(2 * i - OVERFULL) < abs(2 * best - OVERFULL))
			best = i;
	*threshold = best ? threshold_between(sorted[best - 1], sorted[best]) : 0;
	return best;
}

/* Of the objectives in @allowed, the one that the forks above @cell have gone longest without. */
static unsigned int stalest_objective(const struct cell *cell, uint64_t allowed)
{
	for (const struct fork *fork = cell->parent; fork; fork = fork->cell.parent) {
		uint64_t others = allowed & ~(UINT64_C(1) << fork->objective);

		if (!others)
			break;
		allowed = others;
	}
	return __builtin_ctzll(allowed);
}

static void split(struct bsp *bsp, struct cell *leaf)
{
	struct bucket *bucket = bucket_of(leaf);
	uint64_t allowed = ALL_OBJECTIVES;
	unsigned int objective;
	struct fork *fork;
	double threshold;

	/* Members differ, so some objective will do. */
	do {
		objective = stalest_objective(leaf, allowed);
		allowed &= ~(UINT64_C(1) << objective);
	} while (!find_threshold(bucket, objective, &threshold));

	fork = fork_leaf(&bsp->root, leaf, create_bucket(), HIGH, objective, threshold);
	PMC_COUNT(reinsertions, OVERFULL);
	leaf->size = 0;
	for (int i = 0; i < OVERFULL; i++) {
		double point[OBJECTIVES];

		copy_point(point, bucket->points[i]);
		put(fork->halves[half_for(fork, point)], point);
	}
}

static inline bool is_lopsided(size_t a, size_t b)
{
	return a > BALANCE_RATIO * b || b > BALANCE_RATIO * a;
}

/* Returns the highest fork on the way that is out of balance, if any. */
static inline struct fork *add_below(struct bsp *bsp, struct cell *cell, const double *point)
{
	struct fork *unbalanced = NULL;

	while (!cell->is_leaf) {
		struct fork *fork = fork_of(cell);

		PMC_COUNT(visits, 1);
		fork->cell.size++;
		cell = fork->halves[half_for(fork, point)];
		if (!unbalanced && is_lopsided(cell->size + 1, fork->cell.size - cell->size - 1))
			unbalanced = fork;
	}
	put(cell, point);
	if (cell->size == OVERFULL)
		split(bsp, cell);
	return unbalanced;
}

/* One step of a walk over whole subtrees: the halves of the cell take its place on the stack. */
static inline struct cell *pop_cell(struct cell **pending)
{
	struct cell *cell = *pending;

	*pending = cell->next;
	for (enum half half = LOW; !cell->is_leaf && half <= HIGH; half++) {
		fork_of(cell)->halves[half]->next = *pending;
		*pending = fork_of(cell)->halves[half];
	}
	return cell;
}

/* Frees a subtree that has been cut off. Its members go below @heir, if there is one. */
static void dismantle(struct bsp *bsp, struct cell *pending, struct cell *heir)
{
	pending->next = NULL;
	while (pending) {
		struct cell *cell = pop_cell(&pending);

		if (cell->is_leaf && heir) {
			PMC_COUNT(reinsertions, cell->size);
			for (size_t i = 0; i < cell->size; i++)
				add_below(bsp, heir, bucket_of(cell)->points[i]);
		}
		free(cell);
	}
}

/* The larger half, unless it is a bucket, takes the place of @fork and the members of the smaller.
 */
static void rebalance(struct bsp *bsp, struct fork *fork)
{
	struct cell *smaller = fork->halves[fork->halves[HIGH]->size < fork->halves[LOW]->size];

	if (!sibling_of(smaller)->is_leaf)
		dismantle(bsp, smaller, cut_off(&bsp->root, smaller));
}

/* Takes @count members off @cell and the cells above it, and drops it when none is left. */
static void shrink(struct bsp *bsp, struct cell *cell, size_t count)
{
	for (struct fork *fork = cell->parent; fork; fork = fork->cell.parent)
		fork->cell.size -= count;
	cell->size -= count;
	if (cell->size)
		return;
	if (cell->parent)
		cut_off(&bsp->root, cell);
	else
		bsp->root = create_bucket();
	dismantle(bsp, cell, NULL);
}

/* False when a member of @leaf covers @point. Otherwise removes those that it dominates. */
static inline bool search_bucket(struct bsp *bsp, struct visit visit, const double *point)
{
	double (*points)[OBJECTIVES] = bucket_of(visit.cell)->points;
	size_t size = visit.cell->size;

	for (size_t i = 0; !visit.better && i < size; i++)
		if (covers(points[i], point))
			return false;
	for (size_t i = 0; !visit.worse && i < size;) {
		if (covers(point, points[i]))
			memmove(points[i], points[--size], POINT_BYTES);
		else
			i++;
	}
	if (size < visit.cell->size)
		shrink(bsp, visit.cell, visit.cell->size - size);
	return true;
}

/* Leaves a cell for later, unless all its members are incomparable with the point. */
static inline void postpone(struct cell **pending, struct visit visit)
{
	if (visit.better && visit.worse)
		return;
	visit.cell->better = visit.better;
	visit.cell->worse = visit.worse;
	visit.cell->next = *pending;
	*pending = visit.cell;
}

/* False when a member covers @point. Otherwise removes the members that it dominates. */
static inline bool make_room(struct bsp *bsp, const double *point)
{
	struct visit at = { bsp->root };
	struct cell *pending = NULL;

	for (;;) {
		/* Down the point's own side, which tells nothing new of it. */
		while (!at.cell->is_leaf && at.better != ALL_OBJECTIVES) {
			const struct fork *fork = fork_of(at.cell);
			enum half half = half_for(fork, point);
			uint64_t bit = UINT64_C(1) << fork->objective;
			struct visit other = { fork->halves[!half],
					       at.better | (half == LOW ? bit : 0),
					       at.worse | (half == HIGH ? bit : 0) };

			PMC_COUNT(visits, 1);
			if (other.worse == ALL_OBJECTIVES)
				return false;
			postpone(&pending, other);
			at.cell = fork->halves[half];
		}
		PMC_COUNT(visits, 1);
		if (at.better == ALL_OBJECTIVES)
			shrink(bsp, at.cell, at.cell->size);
		else if (!search_bucket(bsp, at, point))
			return false;
		if (!pending)
			return true;
		at = (struct visit){ pending, pending->better, pending->worse };
		pending = pending->next;
	}
}

void *archive_create(unsigned objectives)
{
	struct bsp *bsp = malloc(sizeof(*bsp));

	(void)objectives;
	bsp->root = create_bucket();
	return bsp;
}

bool archive_insert(void *archive, const double *point)
{
	struct bsp *bsp = archive;
	struct fork *unbalanced;

	if (!make_room(bsp, point))
		return false;
	unbalanced = add_below(bsp, bsp->root, point);
	if (unbalanced)
		rebalance(bsp, unbalanced);
	return true;
}

size_t archive_size(const void *archive)
{
	const struct bsp *bsp = archive;

	return bsp->root->size;
}

void archive_export(const void *archive, double *points)
{
	const struct bsp *bsp = archive;
	struct cell *pending = bsp->root;

	pending->next = NULL;
	while (pending) {
		struct cell *cell = pop_cell(&pending);

		if (cell->is_leaf)
			points = copy_points(points, bucket_of(cell)->points, cell->size);
	}
}
