// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/survey.h"

#include "user/population/arrange.h"
#include "user/population/evolve/ranking.h"

#include <string.h>
#include <xxhash.h>

#define BATCH 32 /* points whose slots are fetched from memory together */
#define POINTS_BETWEEN_PROGRESS (BATCH << 14)
#define QUICK_SAMPLE 128 /* nearly always finds a dominated point where there is one */
#define FULL_SAMPLE 4096 /* comparing more would take longer than reading them */

/* An open-addressed set of points. A slot holds an index plus one, under spare bits of the hash. */
struct point_set {
	const double *points;
	unsigned int objectives;
	uint32_t *slots;
	size_t slot_count;
	uint32_t index_mask;
};

static uint64_t hash_point(const struct point_set *set, size_t index)
{
	double canonical[MAX_OBJECTIVES];

	for (unsigned int i = 0; i < set->objectives; i++)
		canonical[i] =
			set->points[index * set->objectives + i] + 0.0; /* -0.0 becomes 0.0 */
	return XXH3_64bits(canonical, set->objectives * sizeof(double));
}

static size_t home_slot(const struct point_set *set, uint64_t hash)
{
	return (hash >> 32) * set->slot_count >> 32;
}

/* False if an equal point is there already. */
static bool set_add(struct point_set *set, size_t index, uint64_t hash)
{
	uint32_t tag = hash & ~set->index_mask;
	size_t slot = home_slot(set, hash);

	for (; set->slots[slot]; slot = slot + 1 == set->slot_count ? 0 : slot + 1) {
		size_t other = (set->slots[slot] & set->index_mask) - 1;

		if ((set->slots[slot] & ~set->index_mask) == tag &&
		    points_equal(set->points + other * set->objectives,
				 set->points + index * set->objectives, set->objectives))
			return false;
	}
	set->slots[slot] = tag | (index + 1);
	return true;
}

static size_t add_batch(struct point_set *set, size_t first, size_t count, bool *repeated)
{
	uint64_t hashes[BATCH];
	size_t repeats = 0;

	for (size_t i = 0; i < count; i++) {
		hashes[i] = hash_point(set, first + i);
		__builtin_prefetch(&set->slots[home_slot(set, hashes[i])]);
	}
	for (size_t i = 0; i < count; i++) {
		repeated[first + i] = !set_add(set, first + i, hashes[i]);
		repeats += repeated[first + i];
	}
	return repeats;
}

bool survey_repeats(const struct population *population, bool *repeated, size_t *count,
		    struct observer *observer, GError **error)
{
	g_autofree uint32_t *slots =
		allocate_array(2 * population->count, sizeof(*slots), "finding repeats", error);
	struct archive_extent archive = {};

	*count = 0;
	while (slots && arrange_next_archive(population, &archive)) {
		struct point_set set = { population->points +
						 archive.first * population->objectives,
					 population->objectives, slots + 2 * archive.first,
					 2 * archive.count,
					 (UINT32_C(1) << g_bit_storage(archive.count)) - 1 };

		for (size_t done = 0; done < archive.count; done += BATCH) {
			*count += add_batch(&set, done, MIN(BATCH, archive.count - done),
					    repeated + archive.first);
			if (done && done % POINTS_BETWEEN_PROGRESS == 0 &&
			    !observer_progress(observer, "finding repeats",
					       (double)(archive.first + done) / population->count,
					       error))
				return false;
		}
	}
	return slots;
}

/* Compares up to @budget points, spread evenly over the first archives. */
static bool find_dominated(const struct population *population, size_t budget, bool *found,
			   GError **error)
{
	size_t width = population->objectives, capacity = MIN(budget, population->count);
	OWNED(ranking) ranking = ranking_new(capacity, width, error);
	g_autofree double *sample = g_new(double, capacity *width);
	struct archive_extent archive = {};

	while (ranking && budget && !*found && arrange_next_archive(population, &archive)) {
		size_t count = MIN(budget, archive.count);

		for (size_t i = 0; i < count; i++)
			memcpy(sample + i * width,
			       population->points +
				       (archive.first + i * archive.count / count) * width,
			       width * sizeof(double));
		ranking_sort(ranking, sample, count);
		*found = ranking->front_count > 1;
		budget -= count;
	}
	return ranking;
}

bool survey_front(const struct population *population, GString *note, GError **error)
{
	bool dominated = false;

	if (!find_dominated(population, QUICK_SAMPLE, &dominated, error) ||
	    (!dominated && !find_dominated(population, FULL_SAMPLE, &dominated, error)))
		return false;
	if (dominated)
		g_string_append(note, "; not a finished front");
	else if (population->count <= FULL_SAMPLE)
		g_string_append(note, "; a finished front already, so no insert removes a member");
	else
		g_string_append_printf(
			note,
			"; perhaps a finished front already (none of %d sampled points dominates another)",
			FULL_SAMPLE);
	return true;
}
