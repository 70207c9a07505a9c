// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The options that say where a population comes from, and which of them go together. */
#include "user/population/evolve/evolve.h"
#include "user/population/population.h"

#include <string.h>

#define FIELD(name) offsetof(struct population_source, name)

static bool option_seed(const struct option_spec *option, const char *text, void *field,
			GError **error)
{
	struct seed *seed = field;

	seed->given = true;
	return option_count(option, text, &seed->value, error);
}

/* As option_choice(), for an enum whose 0 means that nothing was chosen. */
static bool option_override(const struct option_spec *option, const char *text, void *field,
			    GError **error)
{
	if (!option_choice(option, text, field, error))
		return false;
	++*(int *)field;
	return true;
}

/* clang-format off */
#define EVOLUTION_OPTIONS                                                                          \
	{ "problem", "NAME", "dtlz1 to dtlz7, zdt1 to zdt4, zdt6, wfg1 to wfg9 (default dtlz1)",   \
	  option_text, FIELD(evolution.problem) },                                                 \
	{ "objectives", "M", "The problem's objectives (default 3; ZDT has 2)",                    \
	  option_count, FIELD(evolution.objectives), 1, MAX_OBJECTIVES },                          \
	{ "variables", "N", "The problem's variables (default: as its authors advise)",            \
	  option_count, FIELD(evolution.variables), 2, MAX_VARIABLES },                            \
	{ "population-size", "P", "Points in each generation (default about 100)",                 \
	  option_count, FIELD(evolution.size), 1, MAX_POINTS },                                    \
	{ "generations", "G", "Generations to evolve (default 100)",                               \
	  option_count, FIELD(evolution.generations), 1, MAX_POINTS },                             \
	{ "seed", "S", "The same seed gives the same points (default 1)",                          \
	  option_seed, FIELD(evolution.seed) },                                                    \
	{ "parameter", "NAME=VALUE", "Set a parameter of the optimiser or problem; may be repeated", \
	  option_list, FIELD(evolution.parameters) }
/* clang-format on */

const struct option_spec evolution_options[] = { EVOLUTION_OPTIONS, { nullptr } };

const struct option_spec population_options[] = {
	{ "population", "FILE", "Points to offer, one a row; - is standard input", option_text,
	  FIELD(file) },
	{ "columns", "LIST", "The objectives, by name or number: cost,time or 2-4", option_text,
	  FIELD(columns) },
	{ "maximise", "LIST", "The columns in which more is better", option_text, FIELD(maximise) },
	{ "blocks", "generations|runs", "Whether blocks feed one archive (default) or one each",
	  option_override, FIELD(blocks) },
	{ "group-by", "LIST", "Give each value of these columns its own archive", option_text,
	  FIELD(group_by) },
	{ "generation-column", "NAME", "Start a generation where this column changes", option_text,
	  FIELD(generation_column) },
	{ "generation-size", "N", "Start a generation every N points", option_count,
	  FIELD(generation_size), 1, MAX_POINTS },
	{ "shuffle", "SEED", "Offer each archive's points in random order", option_seed,
	  FIELD(shuffle) },
	{ "offer", "all|distinct", "Whether a point is offered again when it repeats (default all)",
	  option_choice, FIELD(offer) },
	{ "header", "yes|no", "Whether the file has a header, where that is ambiguous",
	  option_override, FIELD(hints.header) },
	{ "decimal", "point|comma", "The file's decimal mark, where that is ambiguous",
	  option_override, FIELD(hints.decimal) },
	{ "evolve", "NAME", "Generate the points with nsga2, moead, ihs, gde3 or sphere",
	  option_text, FIELD(evolution.optimiser) },
	EVOLUTION_OPTIONS,
	{ nullptr },
};

static bool same_setting(const struct option_spec *option, const struct population_source *first,
			 const struct population_source *second)
{
	const void *a = (const char *)first + option->offset;
	const void *b = (const char *)second + option->offset;
	const struct seed *seed_a = a, *seed_b = b;

	if (option->parse == option_text || option->parse == option_list)
		return !g_strcmp0(*(const char *const *)a, *(const char *const *)b);
	if (option->parse == option_seed)
		return seed_a->given == seed_b->given && seed_a->value == seed_b->value;
	return !memcmp(a, b, option->parse == option_count ? sizeof(uint64_t) : sizeof(int));
}

/* The name of the first of @options in which they differ, or null. */
static const char *first_difference(const struct option_spec *options,
				    const struct population_source *a,
				    const struct population_source *b)
{
	for (; options->name; options++)
		if (!same_setting(options, a, b))
			return options->name;
	return nullptr;
}

bool population_source_equal(const struct population_source *a, const struct population_source *b)
{
	return !first_difference(population_options, a, b);
}

bool population_source_check(const struct population_source *source, GError **error)
{
	const struct population_source unset = {};
	const struct population_source fileless = { .evolution = source->evolution,
						    .blocks = source->blocks,
						    .offer = source->offer,
						    .generation_size = source->generation_size,
						    .shuffle = source->shuffle };
	const char *for_optimisers = first_difference(evolution_options, source, &unset);
	const char *for_files = first_difference(population_options, source, &fileless);

	if (source->file && source->evolution.optimiser)
		return reject(error, "--population and --evolve both supply the points; drop one");
	if (for_optimisers && !source->evolution.optimiser)
		return reject(error, "--%s needs --evolve, such as --evolve nsga2", for_optimisers);
	if (for_files && !source->file)
		return reject(error, "--%s needs a file; name one with --population", for_files);
	if (source->generation_column && source->generation_size)
		return reject(
			error,
			"--generation-column and --generation-size both cut generations; drop one");
	return source->file || evolve_check(&source->evolution, error);
}
