/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * One set-associative LRU cache or TLB. It knows lines by their ids in a stack, so that it never
 * searches a set, and a lookup costs the same however many ways there are.
 */
#pragma once

#include "user/model/description.h"

/* The ways of a set form a ring, in which the oldest comes before the newest. */
struct way {
	uint32_t id; /* 0 while it is empty */
	uint32_t older, newer;
	uint32_t set : 31, dirty : 1;
};

struct cache {
	uint32_t entries, sets;
	struct way *ways; /* from 1 */
	uint32_t *newest; /* of each set; 0 until it is first used */
	GArray *way_of;	  /* of each id; 0 unless it is here */
};

/* @unit is what one entry adds to the size of @level. */
void cache_init(struct cache *cache, const struct level *level, uint64_t unit);
void cache_clear(struct cache *cache);

/* Makes room for the ids up to @highest. */
static inline void cache_admit(struct cache *cache, uint32_t highest)
{
	if (highest >= cache->way_of->len)
		g_array_set_size(cache->way_of, highest + 1);
}

/* Null unless @id is here. */
static inline struct way *cache_find(const struct cache *cache, uint32_t id)
{
	uint32_t way = g_array_index(cache->way_of, uint32_t, id);

	return way ? &cache->ways[way] : nullptr;
}

static inline void cache_promote(struct cache *cache, struct way *way)
{
	uint32_t index = way - cache->ways, newest = cache->newest[way->set];
	struct way *ways = cache->ways;

	if (index == newest)
		return;
	ways[way->older].newer = way->newer;
	ways[way->newer].older = way->older;
	way->older = newest;
	way->newer = ways[newest].newer;
	ways[way->newer].older = index;
	ways[newest].newer = index;
	cache->newest[way->set] = index;
}

/* Puts the line @key in its set, and gives the id of the dirty line that this evicts, or 0. */
uint32_t cache_fill(struct cache *cache, uint64_t key, uint32_t id, bool dirty);

void cache_invalidate(struct cache *cache, struct way *way);
