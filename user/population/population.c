// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/population.h"

#include "user/population/arrange.h"
#include "user/population/evolve/evolve.h"
#include "user/population/reader.h"
#include "user/population/sheet/decimal.h"
#include "user/population/survey.h"

#include <xxhash.h>

static bool cut_and_order(struct population *population, const struct population_source *source,
			  GString *note, GError **error)
{
	if (source->generation_size) {
		if (!arrange_cut(population, source->generation_size, error))
			return false;
		g_string_append_printf(note, "; cut into %zu generations of up to %lu",
				       population->generation_count, source->generation_size);
	}
	if (!source->shuffle.given)
		return true;
	g_string_append_printf(note, "; shuffled with seed %lu", source->shuffle.value);
	return arrange_shuffle(population, source->shuffle.value, error);
}

static bool handle_repeats(struct population *population, enum offer_choice offer, GString *note,
			   struct observer *observer, GError **error)
{
	g_autofree bool *repeated =
		allocate_array(population->count, sizeof(bool), "finding repeats", error);
	size_t repeats;

	if (!repeated || !survey_repeats(population, repeated, &repeats, observer, error))
		return false;
	g_string_append_printf(note, "; %.3g%% repeated points",
			       100.0 * repeats / population->count);
	if (offer == OFFER_DISTINCT && repeats) {
		arrange_remove(population, repeated);
		g_string_append_printf(note, " dropped, leaving %zu", population->count);
	}
	return true;
}

struct population *population_load(const struct population_source *source,
				   struct observer *observer, GError **error)
{
	OWNED(population) population = g_new0(struct population, 1);
	g_autoptr(GString) note = g_string_new(nullptr);
	size_t count;

	if (!population_source_check(source, error) ||
	    !(source->file ? reader_load : evolve_load)(population, source, note, observer,
							error) ||
	    !cut_and_order(population, source, note, error))
		return nullptr;
	count = population->count;
	if ((observer || source->offer == OFFER_DISTINCT) &&
	    !handle_repeats(population, source->offer, note, observer, error))
		return nullptr;
	if (observer && !survey_front(population, note, error))
		return nullptr;
	observer_notice(observer, "%s: %zu point%s of %u objective%s; %s", population->name, count,
			count == 1 ? "" : "s", population->objectives,
			population->objectives == 1 ? "" : "s", note->str);
	return g_steal_pointer(&population);
}

void population_free(struct population *population)
{
	if (!population)
		return;
	g_free(population->points);
	g_free(population->generations);
	g_free(population->name);
	g_free(population->lines);
	g_free(population);
}

char *population_locate(const struct population *population, size_t index)
{
	if (population->lines)
		return g_strdup_printf("%s:%u", population->name, population->lines[index]);
	return g_strdup_printf("point %zu of %s", index, population->name);
}

char *population_hash(const struct population *population)
{
	XXH128_hash_t hash = XXH3_128bits_withSeed(
		population->points, population->count * population->objectives * sizeof(double),
		population->objectives);

	for (size_t i = 0; i < population->generation_count; i++) {
		const struct generation *generation = &population->generations[i];
		uint64_t chain[] = { hash.high64, hash.low64, generation->count,
				     generation->number };

		hash = XXH3_128bits(chain, sizeof(chain));
	}
	return g_strdup_printf("%016lx%016lx", hash.high64, hash.low64);
}

void population_write_points(const struct population *population, const double *points,
			     size_t count, FILE *stream)
{
	char line[MAX_OBJECTIVES * (DECIMAL_MAX_LENGTH + 1)];

	for (; count--; points += population->objectives) {
		char *end = line;

		for (unsigned int i = 0; i < population->objectives; i++) {
			end = decimal_format(end, population->maximised >> i & 1 ? -points[i]
										 : points[i]);
			*end++ = i + 1 < population->objectives ? ' ' : '\n';
		}
		fwrite_unlocked(line, 1, end - line, stream);
	}
}
