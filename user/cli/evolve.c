// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/command.h"
#include "user/population/population.h"

static bool evolve(struct invocation *invocation, GError **error)
{
	struct population_source *source = invocation->settings;
	OWNED(population) population = nullptr;

	if (invocation->operand_count != 1)
		return reject(error, "name one optimiser: nsga2, moead, ihs, gde3 or sphere");
	source->evolution.optimiser = invocation->operands[0];
	population = population_load(source, invocation->observer, error);
	if (!population)
		return false;
	for (size_t i = 0; i < population->generation_count && !ferror(stdout); i++) {
		const struct generation *generation = &population->generations[i];

		if (!observer_progress(invocation->observer, "writing",
				       (double)i / population->generation_count, error))
			return false;
		if (i)
			putchar('\n');
		population_write_points(
			population, population->points + generation->first * population->objectives,
			generation->count, stdout);
	}
	return true;
}

static const struct option_group groups[] = { { "Options", evolution_options }, { nullptr } };

static const struct command evolve_definition = {
	.name = "evolve",
	.operands = "nsga2|moead|ihs|gde3|sphere",
	.summary = "Print an optimiser's population after each generation",
	.examples =
		"pmcctl evolve nsga2 --problem dtlz1 --variables 15 --population-size 208 --generations 300\n"
		"pmcctl evolve moead --problem wfg4 --objectives 5 --parameter neighbours=10 >points.txt\n"
		"pmcctl evolve sphere --objectives 8 --parameter thickness=0.01",
	.groups = groups,
	.settings_size = sizeof(struct population_source),
	.run = evolve,
};
REGISTER_COMMAND(evolve_definition);
