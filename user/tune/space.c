// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/space.h"

#include <math.h>
#include <xxhash.h>

#define MOST_LISTED 65536
#define MOST_DRAWS 1000000

static size_t config_size(size_t knobs)
{
	return sizeof(struct config) + knobs * sizeof(uint32_t);
}

struct config *config_new(size_t knobs)
{
	struct config *config = g_malloc0(config_size(knobs));

	config->count = knobs;
	return config;
}

struct config *config_copy(const struct config *config)
{
	return g_memdup2(config, config_size(config->count));
}

static unsigned int config_hash(const void *key)
{
	return XXH3_64bits(key, config_size(((const struct config *)key)->count));
}

static gboolean config_equal(const void *a, const void *b)
{
	return !memcmp(a, b, config_size(((const struct config *)a)->count));
}

GHashTable *config_table_new(GDestroyNotify free_value)
{
	return g_hash_table_new_full(config_hash, config_equal, nullptr, free_value);
}

struct space *space_new(void)
{
	struct space *space = g_new0(struct space, 1);

	space->knobs = g_ptr_array_new_with_free_func((GDestroyNotify)knob_free);
	space->index = config_table_new(g_free);
	return space;
}

void space_free(struct space *space)
{
	g_ptr_array_unref(space->knobs);
	g_clear_pointer(&space->constraint, condition_free);
	g_clear_pointer(&space->listed, g_ptr_array_unref);
	g_hash_table_unref(space->index);
	g_free(space);
}

bool space_add_knob(struct space *space, struct knob *knob, GError **error)
{
	g_ptr_array_add(space->knobs, knob);
	for (size_t i = 0; i + 1 < space->knobs->len; i++)
		if (space_knob(space, i)->name == knob->name)
			return reject(error, "two knobs are named '%s'; rename one", knob->name);
	return space->knobs->len <= MAX_KNOBS ||
	       reject(error, "there are more than %d knobs; leave some out", MAX_KNOBS);
}

void space_list(struct space *space, struct config *config)
{
	if (!space->listed)
		space->listed = g_ptr_array_new();
	g_ptr_array_add(space->listed, config);
	g_hash_table_add(space->index, config);
}

static bool meets_constraint(const struct space *space, const struct config *config)
{
	if (!space->constraint)
		return true;
	for (size_t i = 0; i < config->count; i++)
		condition_set(space->constraint, i, space_value(space, config, i));
	return condition_holds(space->constraint);
}

static void list_if_small(struct space *space)
{
	double size = 1;

	for (size_t i = 0; i < space->knobs->len; i++)
		size *= space_levels(space, i);
	for (size_t number = 0; size <= MOST_LISTED && number < size; number++) {
		struct config *config = config_new(space->knobs->len);

		for (size_t i = config->count, rest = number; i--; rest /= space_levels(space, i))
			config->level[i] = rest % space_levels(space, i);
		space_list(space, config);
	}
}

static void strike_forbidden(struct space *space)
{
	size_t kept = 0;

	for (size_t i = 0; i < space->listed->len; i++) {
		struct config *config = space->listed->pdata[i];

		if (meets_constraint(space, config))
			space->listed->pdata[kept++] = config;
		else
			g_hash_table_remove(space->index, config);
	}
	g_ptr_array_set_size(space->listed, kept);
}

bool space_settle(struct space *space, const char *constraints, GError **error)
{
	g_autofree const char **names = g_new0(const char *, space->knobs->len + 1);
	g_autofree struct config *example = config_new(space->knobs->len);
	struct random random = random_seeded(0);

	for (size_t i = 0; i < space->knobs->len; i++)
		names[i] = space_knob(space, i)->name;
	if (constraints) {
		space->constraint = condition_new(constraints, names, error);
		if (!space->constraint)
			return false;
	}
	if (!space->listed)
		list_if_small(space);
	if (space->listed)
		strike_forbidden(space);
	return space_draw(space, &random, example) ||
	       reject(error, "found no setting that meets the constraints; loosen them%s",
		      space->listed ? "" : ", or narrow the knobs' ranges");
}

double space_number(const struct space *space, const struct config *config, enum knob_kind kind)
{
	for (size_t i = 0; i < config->count; i++)
		if (space_knob(space, i)->kind == kind)
			return space_value(space, config, i)->number;
	return NAN;
}

char *space_describe(const struct space *space, const struct config *config)
{
	GString *text = g_string_new(nullptr);

	for (size_t i = 0; i < config->count; i++)
		g_string_append_printf(text, "%s%s=%s", i ? " " : "", space_knob(space, i)->name,
				       level_text(space_value(space, config, i)));
	return g_string_free(text, false);
}

bool space_allows(const struct space *space, const struct config *config)
{
	return space->listed ? g_hash_table_contains(space->index, config)
			     : meets_constraint(space, config);
}

bool space_draw(const struct space *space, struct random *random, struct config *config)
{
	if (space->listed) {
		if (space->listed->len)
			memcpy(config,
			       space->listed->pdata[random_below(random, space->listed->len)],
			       config_size(config->count));
		return space->listed->len;
	}
	for (size_t draw = 0; draw < MOST_DRAWS; draw++) {
		for (size_t i = 0; i < config->count; i++)
			config->level[i] = random_below(random, space_levels(space, i));
		if (meets_constraint(space, config))
			return true;
	}
	return false;
}

/* Stops counting at @enough. */
static double distance(const struct space *space, const struct config *a, const struct config *b,
		       double enough)
{
	double sum = 0;

	for (size_t i = 0; i < a->count && sum < enough; i++) {
		double gap = fabs((double)a->level[i] - b->level[i]);

		if (gap)
			sum += space_knob(space, i)->ordered ? gap / (space_levels(space, i) - 1)
							     : 1;
	}
	return sum;
}

bool space_repair(const struct space *space, struct config *config)
{
	const struct config *nearest = config;
	double least = INFINITY;

	if (space_allows(space, config))
		return true;
	if (!space->listed)
		return false;
	for (size_t i = 0; i < space->listed->len; i++) {
		double gap = distance(space, config, space->listed->pdata[i], least);

		if (gap < least) {
			least = gap;
			nearest = space->listed->pdata[i];
		}
	}
	memmove(config, nearest, config_size(config->count));
	return true;
}
