// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/arrange.h"

#include "user/population/evolve/random.h"

#include <string.h>

bool arrange_next_archive(const struct population *population, struct archive_extent *extent)
{
	if (extent->end_generation == population->generation_count)
		return false;
	extent->first += extent->count;
	extent->count = 0;
	do
		extent->count += population->generations[extent->end_generation++].count;
	while (extent->end_generation < population->generation_count &&
	       !population->generations[extent->end_generation].starts_archive);
	return true;
}

void arrange_add_generation(struct population *population, size_t count, bool starts_archive)
{
	struct generation *added = &population->generations[population->generation_count];

	*added = (struct generation){ .count = count, .starts_archive = starts_archive };
	if (population->generation_count++) {
		added->first = added[-1].first + added[-1].count;
		added->number = starts_archive ? 0 : added[-1].number + 1;
	}
}

/* Replaces the array whose pointer is at @array. */
static bool permute(void *array, size_t count, size_t size, const uint32_t *order, GError **error)
{
	char *before = *(void **)array, *after = allocate_array(count, size, "the points", error);

	if (!after)
		return false;
	for (size_t i = 0; i < count; i++)
		memcpy(after + i * size, before + order[i] * size, size);
	g_free(before);
	*(void **)array = after;
	return true;
}

bool arrange_in_order(struct population *population, const uint32_t *order, GError **error)
{
	return permute(&population->points, population->count,
		       population->objectives * sizeof(double), order, error) &&
	       (!population->lines ||
		permute(&population->lines, population->count, sizeof(uint32_t), order, error));
}

bool arrange_cut(struct population *population, size_t generation_size, GError **error)
{
	struct population uncut = *population;
	struct archive_extent archive = {};
	struct generation *generations =
		allocate_array(uncut.count / generation_size + uncut.generation_count,
			       sizeof(*generations), "the generations", error);

	if (!generations)
		return false;
	population->generations = generations;
	population->generation_count = 0;
	while (arrange_next_archive(&uncut, &archive))
		for (size_t done = 0; done < archive.count; done += generation_size)
			arrange_add_generation(population,
					       MIN(generation_size, archive.count - done), !done);
	g_free(uncut.generations);
	return true;
}

bool arrange_shuffle(struct population *population, uint64_t seed, GError **error)
{
	g_autofree uint32_t *order =
		allocate_array(population->count, sizeof(*order), "shuffling", error);
	struct random random = random_seeded(seed);
	struct archive_extent archive = {};

	if (!order)
		return false;
	for (size_t i = 0; i < population->count; i++)
		order[i] = i;
	while (arrange_next_archive(population, &archive))
		random_shuffle(&random, order + archive.first, archive.count);
	return arrange_in_order(population, order, error);
}

void arrange_remove(struct population *population, const bool *unwanted)
{
	size_t width = population->objectives, kept = 0, generations_kept = 0;

	for (size_t g = 0; g < population->generation_count; g++) {
		struct generation generation = population->generations[g];
		size_t first = kept;

		for (size_t i = generation.first; i < generation.first + generation.count; i++) {
			if (unwanted[i])
				continue;
			memmove(population->points + kept * width, population->points + i * width,
				width * sizeof(double));
			if (population->lines)
				population->lines[kept] = population->lines[i];
			kept++;
		}
		generation.first = first;
		generation.count = kept - first;
		if (generation.count)
			population->generations[generations_kept++] = generation;
	}
	population->count = kept;
	population->generation_count = generations_kept;
}
