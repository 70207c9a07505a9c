/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A row holds one objective's keys for all the slots of a leaf or node, to be tested at once. */
#pragma once

#include "lanes.h"

#define ROW_PARTS (SLOTS / LANES)
#define EVERY_PART _Pragma("GCC unroll 8")

/* Real keys lie strictly between these two. */
#define KEY_BOTTOM 0
#define KEY_TOP INT16_MAX

/* A scan of many objectives stops early when no slot is left in the running. */
#define ROWS_PER_BRANCH 12

union row {
	int16_t key[SLOTS];
	lanes part[ROW_PARTS];
};

INLINE union row row_of(int16_t key)
{
	union row row;

	EVERY_PART
	for (int p = 0; p < ROW_PARTS; p++)
		row.part[p] = lanes_of(key);
	return row;
}

/* The slots whose keys are on that @side of @keys in every objective. */
INLINE uint64_t slots_on_side(const union row *rows, enum side side, const lanes *keys,
			      unsigned int objectives)
{
	lanes fails[ROW_PARTS] = { 0 };

	UNROLLED
	for (unsigned int i = 0; i < objectives; i++) {
		if (i && i % ROWS_PER_BRANCH == 0 && !~lanes_to_slots(fails))
			return 0;
		EVERY_PART
		for (int p = 0; p < ROW_PARTS; p++)
			fails[p] |= side == AT_MOST ? rows[i].part[p] > keys[i]
						    : keys[i] > rows[i].part[p];
	}
	return ~lanes_to_slots(fails);
}

INLINE uint64_t slots_below(const union row *row, int16_t key)
{
	lanes below[ROW_PARTS];

	EVERY_PART
	for (int p = 0; p < ROW_PARTS; p++)
		below[p] = lanes_of(key) > row->part[p];
	return lanes_to_slots(below);
}

/* Ignores the slots where @marks is KEY_TOP. */
INLINE int16_t row_least(const union row *row, const union row *marks)
{
	lanes least = lanes_of(KEY_TOP);

	EVERY_PART
	for (int p = 0; p < ROW_PARTS; p++)
		least = lanes_min(least, row->part[p] | ((marks->part[p] == KEY_TOP) & KEY_TOP));
	return lanes_least(least);
}

/* Ignores the slots where @marks is KEY_TOP. */
INLINE int16_t row_greatest(const union row *row, const union row *marks)
{
	lanes greatest = lanes_of(KEY_BOTTOM);

	EVERY_PART
	for (int p = 0; p < ROW_PARTS; p++)
		greatest = lanes_max(greatest, row->part[p] & (marks->part[p] != KEY_TOP));
	return KEY_TOP - lanes_least(KEY_TOP - greatest);
}

/* The sum of a full row's distances from its mean. */
INLINE int row_spread(const union row *row)
{
	int sum = 0, spread = 0;

	for (int slot = 0; slot < SLOTS; slot++)
		sum += row->key[slot];
	for (int slot = 0; slot < SLOTS; slot++)
		spread += abs(row->key[slot] - sum / SLOTS);
	return spread;
}

/* Which of @count full rows varies most. */
static inline unsigned int widest_row(const union row *rows, unsigned int count)
{
	unsigned int widest = 0;
	int greatest = 0;

	for (unsigned int i = 0; i < count; i++) {
		int spread = row_spread(&rows[i]);

		widest = spread > greatest ? i : widest;
		greatest = spread > greatest ? spread : greatest;
	}
	return widest;
}

/* The slot whose box grows least, summed over its sides, by taking in @keys. */
INLINE unsigned int nearest_slot(const union row *lows, const union row *highs, const lanes *keys,
				 unsigned int objectives)
{
	union row growth = { 0 };

	UNROLLED
	for (unsigned int i = 0; i < objectives; i++) {
		EVERY_PART
		for (int p = 0; p < ROW_PARTS; p++) {
			lanes gap = lanes_max(lows[i].part[p], keys[i]) -
				    lanes_min(highs[i].part[p], keys[i]);

			growth.part[p] = lanes_add_saturating(growth.part[p], gap);
		}
	}
	/* However far the boxes are, one of them must beat a vacant slot. */
	EVERY_PART
	for (int p = 0; p < ROW_PARTS; p++)
		growth.part[p] = lanes_min(growth.part[p], lanes_of(KEY_TOP - 1)) |
				 ((lows->part[p] == KEY_TOP) & KEY_TOP);
	return __builtin_ctzll(slots_below(&growth, row_least(&growth, &growth) + 1));
}

/* Where to cut a set of keys: all below ->key go left, and so do the first ->ties equal to it. */
struct cut {
	int16_t key;
	uint32_t ties;
};

/*
 * The cut that leaves @wanted keys on the left, fewer than there are. Bisecting the keys' range
 * takes at most 15 passes, whatever their order. Unused slots hold KEY_TOP.
 */
INLINE struct cut find_cut(const union row *rows, size_t row_count, uint32_t wanted)
{
	struct cut cut = { KEY_BOTTOM, wanted };

	for (int step = (KEY_TOP + 1) / 2; step && cut.ties; step /= 2) {
		uint32_t below = 0;
		bool fits;

		for (size_t i = 0; i < row_count; i++)
			below += __builtin_popcountll(slots_below(&rows[i], cut.key + step));
		fits = below <= wanted;
		cut.key += fits ? step : 0;
		cut.ties = fits ? wanted - below : cut.ties;
	}
	return cut;
}

INLINE bool goes_left(struct cut *cut, int16_t key)
{
	bool takes_tie = (key == cut->key) & (cut->ties > 0);

	cut->ties -= takes_tie;
	return (key < cut->key) | takes_tie;
}
