/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A growing array of equal items, named by 32-bit indices. Only pool_reserve() can fail or move
 * them, so an insert reserves what it may need before it changes anything.
 */
#pragma once

#include "basics.h"

#define POOL_MAX_ITEMS (UINT32_C(1) << 31)
#define POOL_MIN_GROWTH 4096 /* bytes */

struct pool {
	char *items;
	char *allocation;
	size_t padding; /* puts ->items on a cache line */
	size_t item_size;
	uint32_t end, capacity;
	uint32_t live;
	uint32_t first_free; /* when ->live < ->end; a free item starts with the next one's index */
};

INLINE void *pool_item(const struct pool *pool, uint32_t index)
{
	return pool->items + index * pool->item_size;
}

/* Grows by a quarter, so that the bytes held follow the size closely. */
OUT_OF_LINE bool pool_grow(struct pool *pool, size_t needed)
{
	size_t capacity = needed + needed / 4 + POOL_MIN_GROWTH / pool->item_size;
	char *allocation;
	size_t padding;

	if (capacity > POOL_MAX_ITEMS || capacity > (SIZE_MAX - CACHE_LINE) / pool->item_size)
		return false;
	allocation = realloc(pool->allocation, capacity * pool->item_size + CACHE_LINE);
	if (!allocation)
		return false;
	padding = -(uintptr_t)allocation % CACHE_LINE;
	if (padding != pool->padding)
		memmove(allocation + padding, allocation + pool->padding,
			pool->end * pool->item_size);
	pool->allocation = allocation;
	pool->items = allocation + padding;
	pool->padding = padding;
	pool->capacity = capacity;
	return true;
}

/* Makes room for @total live items. */
INLINE bool pool_reserve(struct pool *pool, size_t total)
{
	return total <= pool->capacity || pool_grow(pool, total);
}

INLINE uint32_t pool_take(struct pool *pool)
{
	uint32_t index = pool->first_free;

	if (pool->live++ == pool->end)
		return pool->end++;
	memcpy(&pool->first_free, pool_item(pool, index), sizeof(index));
	return index;
}

INLINE void pool_give_back(struct pool *pool, uint32_t index)
{
	memcpy(pool_item(pool, index), &pool->first_free, sizeof(index));
	pool->first_free = index;
	pool->live--;
}

static inline void pool_clear(struct pool *pool)
{
	pool->end = pool->live = 0;
}

static inline void pool_release(struct pool *pool)
{
	free(pool->allocation);
}
