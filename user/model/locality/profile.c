// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/locality/profile.h"

#include "user/model/locality/cache.h"
#include "user/model/locality/stack.h"

/* Caches or TLBs: levels of which each sees the misses of the one before. */
struct hierarchy {
	struct stack *stack;
	size_t first_level, count;
	struct cache caches[MAX_CACHES];
};

static_assert(MAX_TLBS <= MAX_CACHES, "a hierarchy holds either");

/* Accesses, cut into one touch a line. */
struct touches {
	size_t count;
	bool counted;
	uint64_t keys[STACK_BATCH];
	const struct access *accesses[STACK_BATCH];
	struct reuse reuses[STACK_BATCH];
};

static struct hierarchy *hierarchy_new(const struct level *levels, size_t count, uint64_t unit,
				       size_t first_level)
{
	struct hierarchy *hierarchy = g_new(struct hierarchy, 1);

	*hierarchy = (struct hierarchy){ stack_new(), first_level, count };
	for (size_t i = 0; i < count; i++)
		cache_init(&hierarchy->caches[i], &levels[i], unit);
	return hierarchy;
}

static void hierarchy_free(struct hierarchy *hierarchy)
{
	for (size_t i = 0; i < hierarchy->count; i++)
		cache_clear(&hierarchy->caches[i]);
	stack_free(hierarchy->stack);
	g_free(hierarchy);
}

/* A dirty line leaves @level, and stops at the first that still holds it. */
static void write_back(struct profile *profile, size_t level, uint32_t id, bool counted)
{
	struct way *way = nullptr;

	while (!way) {
		profile->levels[level++].write_backs += counted;
		if (level == profile->caches->count)
			return;
		way = cache_find(&profile->caches->caches[level], id);
	}
	way->dirty = true;
}

static bool is_demand(const struct access *access)
{
	return access->kind & ACCESS_MODIFY;
}

static void count_miss(struct profile *profile, size_t level, const struct cache *cache,
		       const struct access *access, uint32_t distance)
{
	struct level_counts *counts = &profile->levels[level];
	struct instruction_counts *instruction;

	if (!is_demand(access)) {
		counts->prefetches++;
		return;
	}
	instruction = profile->instructions->pdata[access->instruction];
	instruction->misses[level]++;
	if (distance == FIRST_TOUCH)
		counts->misses[MISS_COMPULSORY]++;
	else
		counts->misses[distance >= cache->entries ? MISS_CAPACITY : MISS_CONFLICT]++;
}

/* For a touch that the first level has missed. */
static void fetch(struct profile *profile, struct hierarchy *hierarchy,
		  const struct touches *touches, size_t index, bool dirty)
{
	struct reuse reuse = touches->reuses[index];
	size_t missed = 1;

	for (; missed < hierarchy->count; missed++) {
		struct way *way = cache_find(&hierarchy->caches[missed], reuse.id);

		if (way) {
			cache_promote(&hierarchy->caches[missed], way);
			break;
		}
	}
	for (size_t level = missed; level--;) {
		struct cache *cache = &hierarchy->caches[level];
		uint32_t evicted =
			cache_fill(cache, touches->keys[index], reuse.id, dirty && !level);

		if (evicted)
			write_back(profile, level, evicted, touches->counted);
		if (touches->counted)
			count_miss(profile, hierarchy->first_level + level, cache,
				   touches->accesses[index], reuse.distance);
	}
}

static void simulate(struct profile *profile, struct hierarchy *hierarchy,
		     const struct touches *touches)
{
	unsigned int dirtying = hierarchy == profile->caches ? ACCESS_STORE : 0;
	struct cache *first = &hierarchy->caches[0];

	for (size_t level = 0; level < hierarchy->count; level++)
		cache_admit(&hierarchy->caches[level], stack_keys(hierarchy->stack));
	for (size_t i = 0; hierarchy->count && i < touches->count; i++) {
		struct way *way = cache_find(first, touches->reuses[i].id);
		bool dirty = touches->accesses[i]->kind & dirtying;

		if (!way) {
			fetch(profile, hierarchy, touches, i, dirty);
			continue;
		}
		if (dirty)
			way->dirty = true;
		cache_promote(first, way);
	}
}

static struct instruction_counts *counts_of(struct profile *profile, uint32_t instruction)
{
	GPtrArray *all = profile->instructions;

	if (G_UNLIKELY(instruction >= all->len))
		g_ptr_array_set_size(all, instruction + 1);
	if (G_UNLIKELY(!all->pdata[instruction]))
		all->pdata[instruction] = g_new0(struct instruction_counts, 1);
	return all->pdata[instruction];
}

static void count_reuses(struct profile *profile, const struct touches *touches)
{
	uint64_t accesses = 0, *reuses;

	if (stack_keys(profile->caches->stack) > profile->reuses->len)
		g_array_set_size(profile->reuses, stack_keys(profile->caches->stack));
	reuses = (uint64_t *)profile->reuses->data;
	for (size_t i = 0; i < touches->count; i++) {
		uint32_t distance = touches->reuses[i].distance;
		struct instruction_counts *instruction;

		if (!is_demand(touches->accesses[i]))
			continue;
		instruction = counts_of(profile, touches->accesses[i]->instruction);
		accesses++;
		if (distance == FIRST_TOUCH) {
			instruction->first_touches++;
		} else {
			instruction->reuses[bin_of(distance)]++;
			reuses[distance]++;
		}
	}
	profile->accesses += accesses;
}

/* A page that is touched again at once changes nothing in a TLB, so those touches go. */
static void turn_to_pages(struct touches *touches, unsigned int shift)
{
	uint64_t previous = UINT64_MAX;
	size_t kept = 0;

	for (size_t i = 0; i < touches->count; i++) {
		uint64_t page = touches->keys[i] >> shift;

		touches->keys[kept] = page;
		touches->accesses[kept] = touches->accesses[i];
		kept += page != previous;
		previous = page;
	}
	touches->count = kept;
}

static bool drain(struct profile *profile, struct touches *touches, GError **error)
{
	if (!stack_touch(profile->caches->stack, touches->keys, touches->count, touches->reuses,
			 error))
		return false;
	if (touches->counted)
		count_reuses(profile, touches);
	simulate(profile, profile->caches, touches);
	if (profile->tlbs->count) {
		turn_to_pages(touches,
			      __builtin_ctzll(profile->machine.page / profile->machine.line));
		if (!stack_touch(profile->tlbs->stack, touches->keys, touches->count,
				 touches->reuses, error))
			return false;
		simulate(profile, profile->tlbs, touches);
	}
	touches->count = 0;
	return true;
}

static void flush_line(struct profile *profile, uint64_t key, bool counted)
{
	struct hierarchy *hierarchy = profile->caches;
	uint32_t id = stack_forget(hierarchy->stack, key);

	for (size_t level = 0; id && level < hierarchy->count; level++) {
		struct way *way = cache_find(&hierarchy->caches[level], id);

		if (way && way->dirty)
			write_back(profile, level, id, counted);
		if (way)
			cache_invalidate(&hierarchy->caches[level], way);
	}
}

static void count_bytes(struct profile *profile, const struct access *accesses, size_t count)
{
	uint64_t loaded = 0, stored = 0, streamed = 0;

	for (const struct access *access = accesses; access < accesses + count; access++) {
		loaded += access->size * !!(access->kind & ACCESS_LOAD);
		stored += access->size * !!(access->kind & ACCESS_STORE);
		streamed += access->size * !!(access->kind & ACCESS_STREAM);
	}
	profile->loaded_bytes += loaded;
	profile->stored_bytes += stored;
	profile->streamed_bytes += streamed;
}

static bool take(struct trace_sink *sink, const struct access *accesses, size_t count, bool counted,
		 GError **error)
{
	struct profile *profile = (struct profile *)sink;
	unsigned int shift = __builtin_ctzll(profile->machine.line);
	struct touches touches;
	size_t length = 0;

	touches.counted = counted;
	if (counted)
		count_bytes(profile, accesses, count);
	for (const struct access *access = accesses; access < accesses + count; access++) {
		uint64_t key = access->address >> shift;
		uint64_t last = (access->address + access->size - 1) >> shift;
		bool flushes = access->kind & (ACCESS_FLUSH | ACCESS_STREAM);

		do {
			if (G_UNLIKELY(flushes || length == STACK_BATCH)) {
				touches.count = length;
				length = 0;
				if (touches.count && !drain(profile, &touches, error))
					return false;
			}
			touches.keys[length] = key;
			touches.accesses[length] = access;
			if (G_UNLIKELY(flushes))
				flush_line(profile, key, counted);
			else
				length++;
		} while (G_UNLIKELY(key++ < last));
	}
	touches.count = length;
	return drain(profile, &touches, error);
}

struct profile *profile_new(const struct description *machine)
{
	struct profile *profile = g_new(struct profile, 1);

	*profile = (struct profile){
		.sink = { take },
		.machine = *machine,
		.reuses = g_array_new(false, true, sizeof(uint64_t)),
		.instructions = g_ptr_array_new_with_free_func(g_free),
		.caches = hierarchy_new(machine->caches, machine->cache_count, machine->line, 0),
		.tlbs = hierarchy_new(machine->tlbs, machine->tlb_count, 1, machine->cache_count),
	};
	return profile;
}

void profile_free(struct profile *profile)
{
	hierarchy_free(profile->caches);
	hierarchy_free(profile->tlbs);
	g_array_unref(profile->reuses);
	g_ptr_array_unref(profile->instructions);
	g_free(profile);
}

uint64_t profile_distinct_lines(const struct profile *profile)
{
	return stack_keys(profile->caches->stack);
}

void profile_miss_curve(const struct profile *profile, const uint64_t *sizes, size_t count,
			uint64_t *misses)
{
	uint64_t left = profile->accesses;
	size_t distance = 0;

	for (size_t i = 0; i < count; i++) {
		for (; distance < MIN(sizes[i], profile->reuses->len); distance++)
			left -= g_array_index(profile->reuses, uint64_t, distance);
		misses[i] = left;
	}
}
