// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/evolve/parameters.h"

#include "user/population/sheet/decimal.h"

#include <math.h>
#include <string.h>

#define MAX_INDEX 1000

static const struct parameter_range {
	const char *name;
	double min, max;
	bool whole;
	const char *problem; /* how the names of the problems that take it begin */
} ranges[PARAMETER_COUNT] = {
	[CROSSOVER_RATE] = { "crossover-rate", 0, 1 },
	[CROSSOVER_INDEX] = { "crossover-index", 0, MAX_INDEX },
	[MUTATION_RATE] = { "mutation-rate", 0, 1 },
	[MUTATION_INDEX] = { "mutation-index", 0, MAX_INDEX },
	[SCALE_FACTOR] = { "scale-factor", 0, 2 },
	[NEIGHBOURS] = { "neighbours", 2, 1000, true },
	[LOCALITY] = { "locality", 0, 1 },
	[REPLACEMENT_LIMIT] = { "replacement-limit", 1, MAX_SEARCH_SIZE, true },
	[MEMORY_RATE] = { "memory-rate", 0, 1 },
	[PITCH_MIN] = { "pitch-min", 0, 1 },
	[PITCH_MAX] = { "pitch-max", 0, 1 },
	[BANDWIDTH_MIN] = { "bandwidth-min", 0, 1 },
	[BANDWIDTH_MAX] = { "bandwidth-max", 0, 1 },
	[EVALUATIONS] = { "evaluations", 1, MAX_SEARCH_SIZE, true },
	[THICKNESS] = { "thickness", 0, 1 },
	[ALPHA] = { "alpha", 1, MAX_INDEX, false, "dtlz4" },
	[POSITION_VARIABLES] = { "position-variables", 1, MAX_VARIABLES / 2.0, true, "wfg" },
	[AS_PUBLISHED] = { "as-published", 0, 1, true, "wfg" },
};

static bool is_taken(const struct search *search, const char *problem, enum parameter parameter)
{
	const char *prefix = ranges[parameter].problem;

	for (const struct parameter_default *entry = search->optimiser->defaults;
	     entry->parameter != PARAMETER_COUNT; entry++)
		if (entry->parameter == parameter)
			return true;
	return prefix && !g_ascii_strncasecmp(problem, prefix, strlen(prefix));
}

static bool set_value(const struct parameter_range *range, const char *text, double *value,
		      GError **error)
{
	if (decimal_parse(text, strlen(text), '.', value) && *value >= range->min &&
	    *value <= range->max && (!range->whole || *value == floor(*value)))
		return true;
	return reject(error, "--parameter: %s takes a %snumber from %g to %g, not '%s'",
		      range->name, range->whole ? "whole " : "", range->min, range->max, text);
}

static bool assign(struct search *search, const char *problem, const char *assignment,
		   GError **error)
{
	g_auto(GStrv) sides = g_strsplit(assignment, "=", 2);
	g_autoptr(GString) known = g_string_new(nullptr);

	if (g_strv_length(sides) != 2)
		return reject(error, "--parameter: '%s' is not NAME=VALUE", assignment);
	g_strstrip(sides[0]);
	for (enum parameter i = 0; i < PARAMETER_COUNT; i++) {
		if (!is_taken(search, problem, i))
			continue;
		if (name_matches(sides[0], ranges[i].name))
			return set_value(&ranges[i], g_strstrip(sides[1]), &search->parameters[i],
					 error);
		g_string_append_printf(known, "%s%s", known->len ? ", " : "", ranges[i].name);
	}
	return reject(error, "--parameter: %s has no '%s' here, only %s", search->optimiser->title,
		      sides[0], known->str);
}

bool parameters_apply(struct search *search, const char *problem, const char *assignments,
		      GError **error)
{
	g_auto(GStrv) list = g_strsplit_set(assignments ? assignments : "", ",\n", -1);

	for (const struct parameter_default *entry = search->optimiser->defaults;
	     entry->parameter != PARAMETER_COUNT; entry++)
		search->parameters[entry->parameter] = entry->value;
	for (char **assignment = list; *assignment; assignment++)
		if (!assign(search, problem, *assignment, error))
			return false;
	return true;
}
