// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/locality/cache.h"

void cache_init(struct cache *cache, const struct level *level, uint64_t unit)
{
	cache->entries = level->size / unit;
	cache->sets = level->ways == FULLY_ASSOCIATIVE ? 1 : cache->entries / level->ways;
	cache->ways = g_new0(struct way, cache->entries + 1);
	cache->newest = g_new0(uint32_t, cache->sets);
	cache->way_of = g_array_new(false, true, sizeof(uint32_t));
	cache_admit(cache, 0);
}

void cache_clear(struct cache *cache)
{
	g_free(cache->ways);
	g_free(cache->newest);
	g_array_unref(cache->way_of);
}

/* Only now, so that the unused part of a large cache takes no memory. */
static void link_set(struct cache *cache, uint32_t set)
{
	uint32_t count = cache->entries / cache->sets;
	uint32_t first = 1 + set * count, last = first + count - 1;

	for (uint32_t i = first; i <= last; i++)
		cache->ways[i] = (struct way){ .older = i == first ? last : i - 1,
					       .newer = i == last ? first : i + 1,
					       .set = set };
	cache->newest[set] = last;
}

uint32_t cache_fill(struct cache *cache, uint64_t key, uint32_t id, bool dirty)
{
	uint32_t set =
		cache->sets & (cache->sets - 1) ? key % cache->sets : key & (cache->sets - 1);
	uint32_t oldest, evicted;
	struct way *way;

	if (!cache->newest[set])
		link_set(cache, set);
	oldest = cache->newest[set] = cache->ways[cache->newest[set]].newer;
	way = &cache->ways[oldest];
	evicted = way->dirty ? way->id : 0;
	g_array_index(cache->way_of, uint32_t, way->id) = 0;
	g_array_index(cache->way_of, uint32_t, id) = oldest;
	way->id = id;
	way->dirty = dirty;
	return evicted;
}

/* Turning the ring back by one makes the newest way the oldest. */
void cache_invalidate(struct cache *cache, struct way *way)
{
	cache_promote(cache, way);
	cache->newest[way->set] = way->older;
	g_array_index(cache->way_of, uint32_t, way->id) = 0;
	way->id = 0;
	way->dirty = false;
}
