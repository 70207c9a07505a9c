/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * With two objectives a front is a staircase: as x rises, y falls. Only the step to the left of a
 * point can cover it, and the steps that it dominates follow in one run. They are kept in a
 * B+ tree on x.
 */
#pragma once

#include "lanes.h"
#include "pool.h"

/* A node splits only when full, so each level takes 16 times the inserts of the one below. */
#define MAX_STOREYS 16

struct step {
	union {
		double y;
		uint32_t child; /* above the leaves */
	};
	void *payload;
};

/*
 * A leaf or a node, where each x is the least one under that child. NaN pads the x, and is the y
 * of a sentinel that comes before every step: it neither covers nor is dominated.
 */
struct flight {
	_Alignas(CACHE_LINE) double x[STEPS];
	struct step steps[STEPS];
	unsigned int count;
};

struct staircase {
	unsigned int height; /* the root's level; a leaf's is 0 */
	uint32_t root;
	size_t size;
	struct pool flights;
};

/* The way from the root to one step, by level. */
struct trail {
	uint32_t flight[MAX_STOREYS];
	unsigned int slot[MAX_STOREYS];
};

INLINE struct flight *flight_at(const struct staircase *stairs, uint32_t index)
{
	return (struct flight *)stairs->flights.items + index;
}

static inline uint32_t add_flight(struct staircase *stairs)
{
	uint32_t index = pool_take(&stairs->flights);
	struct flight *flight = flight_at(stairs, index);

	for (int slot = 0; slot < STEPS; slot++)
		flight->x[slot] = NAN;
	flight->count = 0;
	return index;
}

INLINE void move_steps(struct flight *to, unsigned int to_slot, const struct flight *from,
		       unsigned int from_slot)
{
	size_t count = from->count - from_slot;

	memmove(&to->x[to_slot], &from->x[from_slot], count * sizeof(*to->x));
	memmove(&to->steps[to_slot], &from->steps[from_slot], count * sizeof(*to->steps));
}

INLINE void insert_step(struct flight *flight, unsigned int slot, double x, struct step step)
{
	if (slot < flight->count)
		move_steps(flight, slot + 1, flight, slot);
	flight->x[slot] = x;
	flight->steps[slot] = step;
	flight->count++;
}

static inline void erase_steps(struct flight *flight, unsigned int first, unsigned int end)
{
	move_steps(flight, first, flight, end);
	for (; first < end; first++)
		flight->x[--flight->count] = NAN;
}

/* Whether the last step at or left of @x, to which @trail then leads, is at or below @y. */
INLINE bool find_step(const struct staircase *stairs, double x, double y, struct trail *trail)
{
	uint32_t index = stairs->root;

	for (unsigned int level = stairs->height;; level--) {
		const struct flight *flight = flight_at(stairs, index);
		unsigned int slot = count_at_most(flight->x, x) - 1;

		PMC_COUNT(visits, 1);
		PMC_COUNT(comparisons, flight->count);
		trail->flight[level] = index;
		trail->slot[level] = slot;
		if (!level)
			return flight->steps[slot].y <= y;
		index = flight->steps[slot].child;
	}
}

/* Leads @trail to the first step of the next leaf, if there is one. */
static inline bool next_leaf(const struct staircase *stairs, struct trail *trail)
{
	unsigned int level = 1;

	while (level <= stairs->height &&
	       trail->slot[level] + 1 == flight_at(stairs, trail->flight[level])->count)
		level++;
	if (level > stairs->height)
		return false;
	for (trail->slot[level]++; level; level--) {
		const struct flight *node = flight_at(stairs, trail->flight[level]);

		trail->flight[level - 1] = node->steps[trail->slot[level]].child;
		trail->slot[level - 1] = 0;
	}
	return true;
}

INLINE void tell_step(const struct listener *listener, const struct flight *leaf, unsigned int slot)
{
	const double point[] = { leaf->x[slot], leaf->steps[slot].y };

	tell(listener, point, leaf->steps[slot].payload);
}

/* Writes off the steps from @slot on that are at or above @y, and returns where they end. */
INLINE unsigned int condemn_run(struct staircase *stairs, const struct flight *leaf,
				unsigned int slot, double y, const struct listener *on_removal)
{
	for (; slot < leaf->count && leaf->steps[slot].y >= y; slot++) {
		PMC_COUNT(comparisons, 1);
		tell_step(on_removal, leaf, slot);
		stairs->size--;
	}
	return slot;
}

/* After a leaf has lost its first steps: drops empty flights, and corrects the x above it. */
static inline void mend_trail(struct staircase *stairs, const struct trail *trail)
{
	for (unsigned int level = 1; level <= stairs->height; level++) {
		const struct flight *child = flight_at(stairs, trail->flight[level - 1]);
		struct flight *node = flight_at(stairs, trail->flight[level]);
		unsigned int slot = trail->slot[level];

		if (child->count) {
			node->x[slot] = child->x[0];
			continue;
		}
		pool_give_back(&stairs->flights, trail->flight[level - 1]);
		erase_steps(node, slot, slot + 1);
	}
}

/* Removes the steps at or above @y from the leaves after the one that @start leads to. */
OUT_OF_LINE void prune_later_leaves(struct staircase *stairs, const struct trail *start, double y,
				    const struct listener *on_removal)
{
	for (struct trail trail = *start; next_leaf(stairs, &trail); trail = *start) {
		struct flight *leaf = flight_at(stairs, trail.flight[0]);
		unsigned int end = condemn_run(stairs, leaf, 0, y, on_removal);

		PMC_COUNT(visits, 1);
		if (!end)
			return;
		erase_steps(leaf, 0, end);
		mend_trail(stairs, &trail);
	}
}

/* Halves the full leaf that @trail leads to, and each node above that fills up in turn. */
OUT_OF_LINE void split_flights(struct staircase *stairs, const struct trail *trail)
{
	for (unsigned int level = 0; level <= stairs->height; level++) {
		struct flight *full = flight_at(stairs, trail->flight[level]), *twin;
		uint32_t twin_index;

		if (full->count < STEPS)
			return;
		twin_index = add_flight(stairs);
		twin = flight_at(stairs, twin_index);
		move_steps(twin, 0, full, STEPS / 2);
		twin->count = STEPS / 2;
		erase_steps(full, STEPS / 2, STEPS);
		if (level == stairs->height) {
			uint32_t root = add_flight(stairs);
			struct flight *node = flight_at(stairs, root);

			insert_step(node, 0, full->x[0], (struct step){ .child = stairs->root });
			insert_step(node, 1, twin->x[0], (struct step){ .child = twin_index });
			stairs->root = root;
			stairs->height++;
			return;
		}
		insert_step(flight_at(stairs, trail->flight[level + 1]), trail->slot[level + 1] + 1,
			    twin->x[0], (struct step){ .child = twin_index });
	}
}

OUT_OF_LINE enum verdict add_step(struct staircase *stairs, const struct trail *trail, double x,
				  struct step step, const struct listener *on_removal)
{
	unsigned int first = trail->slot[0], end;
	struct flight *leaf;

	if (!pool_reserve(&stairs->flights, stairs->flights.live + stairs->height + 2))
		return VERDICT_NO_MEMORY;
	leaf = flight_at(stairs, trail->flight[0]);
	first += !((leaf->x[first] == x) & (leaf->steps[first].y >= step.y));
	end = condemn_run(stairs, leaf, first, step.y, on_removal);
	if (end == leaf->count && stairs->height)
		prune_later_leaves(stairs, trail, step.y, on_removal);
	stairs->size++;

	if (first == end) {
		insert_step(leaf, first, x, step);
		if (leaf->count == STEPS)
			split_flights(stairs, trail);
		return VERDICT_INSERTED;
	}
	leaf->x[first] = x;
	leaf->steps[first] = step;
	if (first + 1 < end)
		erase_steps(leaf, first + 1, end);
	return VERDICT_INSERTED;
}

INLINE bool staircase_covers(const struct staircase *stairs, const double *point)
{
	struct trail trail;

	return find_step(stairs, point[0], point[1], &trail);
}

INLINE enum verdict staircase_insert(struct staircase *stairs, const double *point, void *payload,
				     const struct listener *on_removal)
{
	struct step step = { .y = point[1], .payload = payload };
	struct trail trail;

	if (find_step(stairs, point[0], step.y, &trail))
		return VERDICT_REJECTED;
	return add_step(stairs, &trail, point[0], step, on_removal);
}

static inline bool staircase_open(struct staircase *stairs)
{
	*stairs = (struct staircase){ .flights.item_size = sizeof(struct flight) };
	if (!pool_reserve(&stairs->flights, 1))
		return false;
	stairs->root = add_flight(stairs);
	insert_step(flight_at(stairs, stairs->root), 0, -INFINITY, (struct step){ .y = NAN });
	return true;
}

static inline void staircase_visit(const struct staircase *stairs, const struct listener *visitor)
{
	struct trail trail;

	find_step(stairs, -INFINITY, 0, &trail);
	do {
		const struct flight *leaf = flight_at(stairs, trail.flight[0]);

		for (unsigned int slot = 0; slot < leaf->count; slot++)
			if (!isnan(leaf->steps[slot].y))
				tell_step(visitor, leaf, slot);
	} while (next_leaf(stairs, &trail));
}
