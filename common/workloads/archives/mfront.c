// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Drozdik, Akimoto, Aguirre and Tanaka's M-Front: a sorted list for each objective, walked from a
 * nearby member. That reference neither covers nor is covered by any other member, so whatever
 * covers a point or is dominated by it lies between the two in some list. A k-d tree finds it.
 */
#include "support/kd_tree.h"

#define REFERENCE_TRIALS 4

enum direction {
	DOWN,
	UP
};

struct member {
	struct cell leaf; /* ->next chains the doomed */
	bool is_doomed;
	double point[OBJECTIVES];
	struct member *links[OBJECTIVES][2];
};

struct mfront {
	struct cell *root;
	size_t size;
};

static inline struct member *leaf_below(struct cell *cell, const double *point)
{
	while (!cell->is_leaf) {
		PMC_COUNT(visits, 1);
		cell = fork_of(cell)->halves[half_for(fork_of(cell), point)];
	}
	return (struct member *)cell;
}

/* The nearest of @home and the first few members that a k-d search would try after it. */
static inline struct member *find_reference(struct member *home, const double *point)
{
	double least = squared_distance(home->point, point);
	const struct cell *cell = &home->leaf;
	struct member *nearest = home;

	for (int trial = 1; trial < REFERENCE_TRIALS && cell->parent; trial++) {
		struct member *rival = leaf_below(sibling_of(cell), point);
		double distance = squared_distance(rival->point, point);

		nearest = distance < least ? rival : nearest;
		least = distance < least ? distance : least;
		cell = &cell->parent->cell;
	}
	return nearest;
}

/* Walks up list @i to the last member that is no worse than @point. NULL if one covers it. */
static inline struct member *climb(struct member *member, int i, const double *point)
{
	for (struct member *next; (next = member->links[i][UP]) && next->point[i] <= point[i];) {
		PMC_COUNT(visits, 1);
		if (covers(next->point, point))
			return NULL;
		member = next;
	}
	return member;
}

static inline void doom_if_dominated(struct member *member, const double *point,
				     struct cell **doomed)
{
	if (!covers(point, member->point) || member->is_doomed)
		return;
	member->is_doomed = true;
	member->leaf.next = *doomed;
	*doomed = &member->leaf;
}

/* Walks down list @i to the last member that is no better than @point. */
static inline struct member *descend(struct member *member, int i, const double *point,
				     struct cell **doomed)
{
	for (struct member *next; (next = member->links[i][DOWN]) && next->point[i] >= point[i];) {
		PMC_COUNT(visits, 1);
		doom_if_dominated(next, point, doomed);
		member = next;
	}
	return member;
}

static inline void link_beside(struct member *member, int i, struct member *anchor,
			       enum direction direction)
{
	struct member *beyond = anchor->links[i][direction];

	member->links[i][direction] = beyond;
	member->links[i][!direction] = anchor;
	anchor->links[i][direction] = member;
	if (beyond)
		beyond->links[i][!direction] = member;
}

static inline struct member *create_member(struct mfront *front, const double *point)
{
	struct member *member = malloc(sizeof(*member));

	*member = (struct member){ .leaf.is_leaf = true };
	copy_point(member->point, point);
	front->size++;
	return member;
}

static inline void destroy_member(struct mfront *front, struct member *member)
{
	for (int i = 0; i < OBJECTIVES; i++)
		for (enum direction way = DOWN; way <= UP; way++)
			if (member->links[i][way])
				member->links[i][way]->links[i][!way] = member->links[i][!way];
	cut_off(&front->root, &member->leaf);
	free(member);
	front->size--;
}

/* Divides the cell of @home, by the next objective in turn that tells the two apart. */
static inline void plant(struct mfront *front, struct member *member, struct member *home)
{
	unsigned int i = home->leaf.parent ? home->leaf.parent->objective : OBJECTIVES - 1;
	double own, other;

	do {
		i = (i + 1) % OBJECTIVES;
		own = member->point[i];
		other = home->point[i];
	} while (own == other);
	fork_leaf(&front->root, &home->leaf, &member->leaf, own > other, i,
		  own > other ? threshold_between(other, own) : threshold_between(own, other));
}

void *archive_create(unsigned objectives)
{
	(void)objectives;
	return calloc(1, sizeof(struct mfront));
}

bool archive_insert(void *archive, const double *point)
{
	struct member *home, *reference, *member, *anchors[OBJECTIVES];
	struct mfront *front = archive;
	struct cell *doomed = NULL;

	if (!front->root) {
		front->root = &create_member(front, point)->leaf;
		return true;
	}
	home = leaf_below(front->root, point);
	reference = find_reference(home, point);
	if (covers(reference->point, point))
		return false;
	for (int i = 0; i < OBJECTIVES; i++) {
		anchors[i] =
			point[i] > reference->point[i] ? climb(reference, i, point) : reference;
		if (!anchors[i])
			return false;
	}

	member = create_member(front, point);
	doom_if_dominated(reference, point, &doomed);
	for (int i = 0; i < OBJECTIVES; i++) {
		if (point[i] < reference->point[i])
			link_beside(member, i, descend(reference, i, point, &doomed), DOWN);
		else
			link_beside(member, i, anchors[i], UP);
	}
	plant(front, member, home);
	while ((member = (struct member *)doomed)) {
		doomed = doomed->next;
		destroy_member(front, member);
	}
	return true;
}

size_t archive_size(const void *archive)
{
	const struct mfront *front = archive;

	return front->size;
}

void archive_export(const void *archive, double *points)
{
	const struct mfront *front = archive;
	struct cell *cell = front->root;
	const struct member *start;

	if (!cell)
		return;
	while (!cell->is_leaf)
		cell = fork_of(cell)->halves[LOW];
	start = (const struct member *)cell;
	for (const struct member *member = start; member; member = member->links[0][UP])
		points = copy_point(points, member->point);
	for (const struct member *member = start; (member = member->links[0][DOWN]);)
		points = copy_point(points, member->point);
}
