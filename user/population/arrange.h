/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Cuts, orders and thins a population. No point ever moves to another archive. */
#pragma once

#include "user/population/population.h"

/* The points of one archive, and the generations that they fall into. */
struct archive_extent {
	size_t first, count;
	size_t end_generation;
};

/* Moves @extent, which starts as zeros, to the next archive. False after the last. */
bool arrange_next_archive(const struct population *population, struct archive_extent *extent);

/* Makes the next @count points a generation; ->generations must have room. */
void arrange_add_generation(struct population *population, size_t count, bool starts_archive);

/* Point i becomes the one that was at @order[i]. */
bool arrange_in_order(struct population *population, const uint32_t *order, GError **error);

bool arrange_cut(struct population *population, size_t generation_size, GError **error);
bool arrange_shuffle(struct population *population, uint64_t seed, GError **error);

/* Removes the points flagged in @unwanted, and the generations that are left empty. */
void arrange_remove(struct population *population, const bool *unwanted);
