// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Sorting by each objective gives every point the set of those no worse in it. The intersection
 * of these bit sets holds its dominators, so one instruction compares a word's worth of points.
 */
#include "user/population/evolve/ranking.h"

#include <math.h>
#include <string.h>

#define WORD_BITS 64

struct keyed_point {
	double key;
	size_t index;
};

struct front_state {
	const struct keyed_point *lowest, *highest, *previous; /* along the current objective */
	size_t size, next_place;
};

struct ranking *ranking_new(size_t capacity, unsigned int objectives, GError **error)
{
	OWNED(ranking) ranking = g_new0(struct ranking, 1);
	size_t words = capacity / WORD_BITS + 1;

	ranking->objectives = objectives;
	ranking->dominators = allocate_array(2 * capacity + 1, words * sizeof(uint64_t),
					     "non-dominated sorting", error);
	if (!ranking->dominators)
		return nullptr;
	ranking->members = ranking->dominators + capacity * words;
	ranking->front = g_new(uint32_t, capacity);
	ranking->crowding = g_new(double, capacity);
	ranking->sorted = g_new(struct keyed_point, capacity * objectives);
	ranking->spare = g_new(struct keyed_point, 2 * capacity);
	ranking->states = g_new(struct front_state, capacity);
	return g_steal_pointer(&ranking);
}

void ranking_free(struct ranking *ranking)
{
	g_free(ranking->dominators);
	g_free(ranking->front);
	g_free(ranking->crowding);
	g_free(ranking->sorted);
	g_free(ranking->spare);
	g_free(ranking->states);
	g_free(ranking);
}

/*
 * Merges the halves of @from, working in from both ends. It has no branch to mispredict and two
 * independent chains, which makes it several times as fast as qsort().
 */
static void merge(const struct keyed_point *from, size_t count, struct keyed_point *to)
{
	size_t half = count / 2, left = 0, right = half, left_end = half - 1, right_end = count - 1;

	for (size_t i = 0; i < half; i++) {
		bool right_first = from[right].key < from[left].key;
		bool left_last = from[right_end].key < from[left_end].key;

		to[i] = from[right_first ? right : left];
		right += right_first;
		left += !right_first;
		to[count - 1 - i] = from[left_last ? left_end : right_end];
		left_end -= left_last;
		right_end -= !left_last;
	}
	if (count % 2)
		to[half] = from[left == left_end + 1 ? right : left];
}

/* Both arrays start with the same items. */
static void sort_into(struct keyed_point *to, struct keyed_point *copy, size_t count)
{
	size_t half = count / 2;

	if (half > 1)
		sort_into(copy, to, half);
	if (count - half > 1)
		sort_into(copy + half, to + half, count - half);
	merge(copy, count, to);
}

/* Stable. */
static void sort_by_key(struct keyed_point *items, struct keyed_point *spare, size_t count)
{
	memcpy(spare, items, count * sizeof(*items));
	if (count > 1)
		sort_into(items, spare, count);
}

static void set_add(uint64_t *set, size_t index)
{
	set[index / WORD_BITS] |= UINT64_C(1) << index % WORD_BITS;
}

static bool sets_meet(const uint64_t *a, const uint64_t *b, size_t words)
{
	uint64_t common = 0;

	for (size_t i = 0; i < words; i++)
		common |= a[i] & b[i];
	return common;
}

/*
 * Each sort starts from the order that the one before left, so the last order is lexicographic:
 * a point's dominators come before it there, and equal points stand together.
 */
static void sort_objectives(struct ranking *ranking, const double *points)
{
	size_t count = ranking->count;

	for (unsigned int objective = 0; objective < ranking->objectives; objective++) {
		struct keyed_point *order = ranking->sorted + objective * count;

		for (size_t i = 0; i < count; i++) {
			size_t index = objective ? (order - count)[i].index : i;

			order[i] = (struct keyed_point){
				points[index * ranking->objectives + objective], index
			};
		}
		sort_by_key(order, ranking->spare, count);
	}
}

/* Leaves in each point's set only those that are no worse in the objective that @order follows. */
static void narrow_dominators(struct ranking *ranking, const struct keyed_point *order)
{
	size_t words = ranking->words, added = 0;
	uint64_t *restrict no_worse = memset(ranking->members, 0, words * sizeof(uint64_t));

	for (size_t i = 0; i < ranking->count; i++) {
		uint64_t *restrict set = ranking->dominators + order[i].index * words;

		for (; added < ranking->count && order[added].key <= order[i].key; added++)
			set_add(no_worse, order[added].index);
		for (size_t word = 0; word < words; word++)
			set[word] &= no_worse[word];
	}
}

/* The first front with none of the point's dominators; all later ones have none either. */
static size_t find_front(const struct ranking *ranking, size_t index)
{
	size_t words = ranking->words, low = 0, high = ranking->front_count;

	while (low < high) {
		size_t middle = low ? (low + high) / 2 : 0;

		if (sets_meet(ranking->dominators + index * words,
			      ranking->members + middle * words, words))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void ranking_sort(struct ranking *ranking, const double *points, size_t count)
{
	size_t width = ranking->objectives, words = count / WORD_BITS + 1;
	const struct keyed_point *last_order = ranking->sorted + (width - 1) * count;

	ranking->count = count;
	ranking->words = words;
	ranking->front_count = 0;
	sort_objectives(ranking, points);
	memset(ranking->dominators, UINT8_MAX, count * words * sizeof(uint64_t));
	for (size_t objective = 0; objective + 1 < width; objective++)
		narrow_dominators(ranking, ranking->sorted + objective * count);

	for (size_t i = 0; i < count; i++) {
		size_t index = last_order[i].index, before = last_order[i ? i - 1 : 0].index;
		bool repeat =
			i && points_equal(points + index * width, points + before * width, width);
		size_t front = repeat ? ranking->front[before] : find_front(ranking, index);

		if (front == ranking->front_count) {
			memset(ranking->members + front * words, 0, words * sizeof(uint64_t));
			ranking->states[ranking->front_count++].size = 0;
		}
		set_add(ranking->members + front * words, index);
		ranking->states[front].size++;
		ranking->front[index] = front;
	}
}

/* The gap between two neighbours in a front counts towards both. */
static void crowd_along(struct ranking *ranking, const struct keyed_point *order)
{
	const struct keyed_point *end = order + ranking->count;

	for (size_t front = 0; front < ranking->front_count; front++)
		ranking->states[front].previous = nullptr;
	for (const struct keyed_point *point = order; point < end; point++)
		ranking->states[ranking->front[point->index]].highest = point;
	for (const struct keyed_point *point = order; point < end; point++) {
		struct front_state *front = &ranking->states[ranking->front[point->index]];

		if (!front->previous) {
			front->lowest = point;
			ranking->crowding[point->index] = INFINITY;
			ranking->crowding[front->highest->index] = INFINITY;
		} else if (isfinite(front->highest->key - front->lowest->key) &&
			   point->key > front->previous->key) {
			double gap = (point->key - front->previous->key) /
				     (front->highest->key - front->lowest->key);

			ranking->crowding[point->index] += gap;
			ranking->crowding[front->previous->index] += gap;
		}
		front->previous = point;
	}
}

void ranking_crowd(struct ranking *ranking)
{
	memset(ranking->crowding, 0, ranking->count * sizeof(double));
	for (unsigned int objective = 0; objective < ranking->objectives; objective++)
		crowd_along(ranking, ranking->sorted + objective * ranking->count);
}

void ranking_select(struct ranking *ranking, size_t wanted, uint32_t *chosen)
{
	struct keyed_point *contenders = ranking->spare;
	size_t whole_fronts = 0, placed = 0, contender_count = 0;

	ranking_crowd(ranking);
	for (; whole_fronts < ranking->front_count; whole_fronts++) {
		struct front_state *front = &ranking->states[whole_fronts];

		if (placed + front->size > wanted)
			break;
		front->next_place = placed;
		placed += front->size;
	}
	for (size_t i = 0; i < ranking->count; i++) {
		if (ranking->front[i] < whole_fronts)
			chosen[ranking->states[ranking->front[i]].next_place++] = i;
		else if (ranking->front[i] == whole_fronts)
			contenders[contender_count++] =
				(struct keyed_point){ -ranking->crowding[i], i };
	}
	sort_by_key(contenders, contenders + contender_count, contender_count);
	for (size_t i = 0; placed < wanted; i++)
		chosen[placed++] = contenders[i].index;
}
