// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/search/features.h"

#include <math.h>

#define FEW_LEVELS 16
#define WIDEST_ALIGNMENT 6 /* as a power of two */

/* Numbers come first, so any words such as "auto" lie past the end of the scale. */
static bool is_scale(const struct knob *knob)
{
	return knob->levels->len > 2 && !isnan(knob_level(knob, 2)->number);
}

static bool is_long_scale(const struct knob *knob)
{
	return is_scale(knob) && knob->levels->len > FEW_LEVELS;
}

static bool is_choice(const struct knob *knob)
{
	return knob->levels->len == 2 || (knob->levels->len > 2 && !knob->ordered);
}

/* Numbers may be mere labels, and a short scale may have one odd value. */
static bool is_short_scale(const struct knob *knob)
{
	return is_scale(knob) && knob->levels->len <= 4 * FEW_LEVELS;
}

static bool counts_things(const struct knob *knob)
{
	return is_long_scale(knob) && knob->ordered && knob_level(knob, 0)->number >= 0 &&
	       knob_level(knob, 1)->number == knob_level(knob, 0)->number + 1;
}

static float identity(const struct knob *knob [[maybe_unused]], uint32_t level)
{
	return level;
}

static float rank(const struct knob *knob, uint32_t level)
{
	return (float)level / (knob->levels->len - 1);
}

static float log_rank(const struct knob *knob, uint32_t level)
{
	return log1p(level) / log(knob->levels->len);
}

/* Sizes that fill vectors and cache lines behave alike. */
static float alignment(const struct knob *knob, uint32_t level)
{
	uint32_t low_bits = fmod(knob_level(knob, level)->number, 1 << WIDEST_ALIGNMENT);

	return (float)__builtin_ctz(low_bits | 1 << WIDEST_ALIGNMENT) / WIDEST_ALIGNMENT;
}

static const struct view {
	bool (*applies)(const struct knob *knob);
	float (*value)(const struct knob *knob, uint32_t level);
	double weight;
} views[] = {
	{ is_choice, identity, 1 },	   { is_scale, rank, 2 },
	{ is_short_scale, identity, 0.1 }, { is_long_scale, log_rank, 2 },
	{ counts_things, alignment, 0.2 },
};

struct features *features_new(const struct space *space, const GPtrArray *configs)
{
	size_t knobs = space->knobs->len, most = knobs * G_N_ELEMENTS(views);
	struct features *features = g_new(struct features, 1);
	float *value = g_malloc_n(most, configs->len * sizeof(float));

	*features = (struct features){ 0, configs->len, value, g_new(double, most) };
	for (size_t i = 0; i < knobs; i++) {
		const struct knob *knob = space_knob(space, i);

		for (const struct view *view = views; view < views + G_N_ELEMENTS(views); view++) {
			if (!view->applies(knob))
				continue;
			features->typical[features->count++] = view->weight / knobs;
			for (size_t point = 0; point < configs->len; point++)
				*value++ = view->value(
					knob, ((struct config *)configs->pdata[point])->level[i]);
		}
	}
	return features;
}

void features_free(struct features *features)
{
	g_free(features->values);
	g_free(features->typical);
	g_free(features);
}
