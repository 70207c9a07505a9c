// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Reuse distances and caches, against lists that are searched and shifted. */
#include "user/model/locality/profile.h"
#include "user/model/locality/stack.h"

#include "tests/unit/support/unit.h"

#include <math.h>
#include <string.h>

#define LINE 64
#define MOST_KEYS 16384

struct naive_stack {
	size_t depth;
	uint64_t keys[MOST_KEYS]; /* the newest last */
};

/* Takes @key out, and gives how many lay above it. */
static uint32_t naive_remove(struct naive_stack *stack, uint64_t key)
{
	for (size_t above = 0; above < stack->depth; above++) {
		uint64_t *place = &stack->keys[stack->depth - 1 - above];

		if (*place == key) {
			memmove(place, place + 1, above * sizeof(*place));
			stack->depth--;
			return above;
		}
	}
	return FIRST_TOUCH;
}

static uint32_t naive_touch(struct naive_stack *stack, uint64_t key)
{
	uint32_t distance = naive_remove(stack, key);

	stack->keys[stack->depth++] = key;
	return distance;
}

static void the_papers_trace_has_its_distances(void **state)
{
	const uint64_t keys[] = { 'A', 'E', 'C', 'D', 'B', 'A', 'B', 'C', 'E' };
	struct reuse reuses[G_N_ELEMENTS(keys)];
	OWNED(stack) stack = stack_new();

	assert_true(stack_touch(stack, keys, G_N_ELEMENTS(keys), reuses, nullptr));
	assert_int_equal(reuses[4].distance, FIRST_TOUCH);
	assert_int_equal(reuses[5].distance, 4);
	assert_int_equal(reuses[7].distance, 3);
}

/* Mostly among a few, so that the naive search stays short. */
static uint64_t skewed_key(GRand *random, int keys)
{
	return g_rand_int_range(random, 0, g_rand_int_range(random, 0, 40) ? MIN(keys, 30) : keys);
}

static void compare_stacks(uint32_t seed, int key_count, uint64_t stride, size_t length)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autofree struct naive_stack *naive = g_new0(struct naive_stack, 1);
	OWNED(stack) stack = stack_new();

	for (size_t done = 0, count; done < length; done += count) {
		uint64_t keys[STACK_BATCH], forgotten = skewed_key(random, key_count) * stride;
		struct reuse reuses[STACK_BATCH];

		count = g_rand_int_range(random, 0, STACK_BATCH + 1);
		for (size_t i = 0; i < count; i++)
			keys[i] = skewed_key(random, key_count) * stride;
		assert_true(stack_touch(stack, keys, count, reuses, nullptr));
		for (size_t i = 0; i < count; i++)
			assert_int_equal(reuses[i].distance, naive_touch(naive, keys[i]));
		stack_forget(stack, forgotten);
		naive_remove(naive, forgotten);
	}
}

/* The long ones make the table grow and the stamps run out. */
static void distances_equal_a_naive_stacks(void **state)
{
	for (uint32_t seed = 0; seed < fuzz_rounds(30); seed++)
		compare_stacks(seed, 1 + seed * seed % 1000, UINT64_C(1) << seed % 50, 5000);
	compare_stacks(1, 6000, 1, 300000);
	compare_stacks(2, 100, UINT64_MAX, 560000);
}

/* Forwards over N keys, each distance is N - 1; on turning back, they count up from 0. */
static void long_distances_are_exact(void **state)
{
	const uint32_t keys = 70000, passes = 32;
	OWNED(stack) stack = stack_new();
	struct reuse reuse;

	for (uint64_t i = 0, key; i < (uint64_t)keys * (passes + 1); i++) {
		bool back = i / keys == passes;

		key = back ? keys - 1 - i % keys : i % keys;
		stack_touch(stack, &key, 1, &reuse, nullptr);
		if (i >= keys && reuse.distance != (back ? i % keys : keys - 1))
			fail_msg("touch %lu has the distance %u", i, reuse.distance);
	}
}

static void bins_start_at_powers_of_the_fourth_root_of_two(void **state)
{
	assert_int_equal(bin_of(0), 0);
	assert_int_equal(bin_of(UINT32_MAX), BINS - 1);
	for (size_t bin = 1; bin < BINS; bin++)
		assert_int_equal(bin_start(bin), (uint64_t)ceill(powl(2, (bin - 1) / 4.0L)));
}

/* Sets of lines, the newest first. 0 is an empty way. */
struct naive_cache {
	size_t sets, ways;
	uint64_t lines[1024];
	uint64_t misses[MISS_KINDS];
};

static bool naive_hit(struct naive_cache *cache, uint64_t key, uint32_t distance)
{
	uint64_t *set = &cache->lines[key % cache->sets * cache->ways];
	size_t way = 0;
	bool hit;

	while (way + 1 < cache->ways && set[way] != key)
		way++;
	hit = set[way] == key;
	memmove(set + 1, set, way * sizeof(*set));
	set[0] = key;
	if (distance == FIRST_TOUCH)
		cache->misses[MISS_COMPULSORY] += !hit;
	else
		cache->misses[distance < cache->sets * cache->ways ? MISS_CONFLICT
								   : MISS_CAPACITY] += !hit;
	return hit;
}

static struct level random_level(GRand *random, struct naive_cache *cache, uint64_t unit)
{
	cache->sets = g_rand_int_range(random, 1, 17);
	cache->ways = g_rand_int_range(random, 1, 17);
	return (struct level){ cache->sets * cache->ways * unit,
			       cache->sets == 1 ? FULLY_ASSOCIATIVE : cache->ways };
}

static void naive_look_up(struct naive_stack *stack, struct naive_cache *levels, size_t count,
			  uint64_t key)
{
	uint32_t distance = naive_touch(stack, key);

	for (size_t level = 0; level < count && !naive_hit(&levels[level], key, distance); level++)
		continue;
}

static void compare_machines(uint32_t seed)
{
	enum {
		CACHES = 3,
		TLBS = 2,
		PAGE = 256
	};
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	g_autofree struct naive_cache *levels = g_new0(struct naive_cache, CACHES + TLBS);
	g_autofree struct naive_stack *stacks = g_new0(struct naive_stack, 2);
	struct description machine = { "", LINE, PAGE, CACHES, TLBS };
	OWNED(profile) profile = nullptr;
	struct access batch[ACCESS_BATCH];

	for (size_t i = 0; i < CACHES; i++)
		machine.caches[i] = random_level(random, &levels[i], LINE);
	for (size_t i = 0; i < TLBS; i++)
		machine.tlbs[i] = random_level(random, &levels[CACHES + i], 1);
	profile = profile_new(&machine);
	for (int round = 0; round < 4; round++) {
		for (struct access *access = batch; access < batch + ACCESS_BATCH; access++) {
			*access = (struct access){ g_rand_int_range(random, PAGE, 300 * LINE),
						   round, g_rand_int_range(random, 1, 3 * LINE),
						   g_rand_int_range(random, ACCESS_LOAD,
								    ACCESS_MODIFY + 1) };
			for (uint64_t line = access->address / LINE;
			     line * LINE < access->address + access->size; line++) {
				naive_look_up(&stacks[0], levels, CACHES, line);
				naive_look_up(&stacks[1], levels + CACHES, TLBS,
					      line * LINE / PAGE);
			}
		}
		assert_true(profile->sink.take(&profile->sink, batch, ACCESS_BATCH, true, nullptr));
	}
	for (size_t i = 0; i < CACHES + TLBS; i++)
		assert_memory_equal(profile->levels[i].misses, levels[i].misses,
				    sizeof(levels[i].misses));
}

static void misses_equal_those_of_naive_caches_and_tlbs(void **state)
{
	for (uint32_t seed = 0; seed < fuzz_rounds(40); seed++)
		compare_machines(seed);
}

static void feed(struct profile *profile, enum access_kind kind, uint64_t line, bool counted)
{
	assert_true(profile->sink.take(&profile->sink, &(struct access){ line * LINE, 0, 1, kind },
				       1, counted, nullptr));
}

static const struct description two_lines = { "", LINE, 4096, 1, .caches = { { 2 * LINE, 2 } } };

static void a_flush_frees_its_way_and_writes_it_back(void **state)
{
	OWNED(profile) profile = profile_new(&two_lines);

	feed(profile, ACCESS_LOAD, 1, true);
	feed(profile, ACCESS_STORE, 2, true);
	feed(profile, ACCESS_FLUSH, 2, true);
	feed(profile, ACCESS_LOAD, 2, true);
	feed(profile, ACCESS_LOAD, 1, true);
	assert_int_equal(profile->accesses, 4);
	assert_int_equal(profile_misses(profile, 0), 3);
	assert_int_equal(profile->levels[0].write_backs, 1);
}

static void the_setup_and_prefetches_warm_the_cache(void **state)
{
	OWNED(profile) profile = profile_new(&two_lines);

	feed(profile, ACCESS_LOAD, 1, false);
	feed(profile, ACCESS_PREFETCH, 2, true);
	feed(profile, ACCESS_LOAD, 1, true);
	feed(profile, ACCESS_LOAD, 2, true);
	assert_int_equal(profile->accesses, 2);
	assert_int_equal(profile_misses(profile, 0), 0);
	assert_int_equal(profile->levels[0].prefetches, 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_papers_trace_has_its_distances),
		cmocka_unit_test(distances_equal_a_naive_stacks),
		cmocka_unit_test(long_distances_are_exact),
		cmocka_unit_test(bins_start_at_powers_of_the_fourth_root_of_two),
		cmocka_unit_test(misses_equal_those_of_naive_caches_and_tlbs),
		cmocka_unit_test(a_flush_frees_its_way_and_writes_it_back),
		cmocka_unit_test(the_setup_and_prefetches_warm_the_cache),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
