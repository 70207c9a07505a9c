// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Jaszkiewicz and Lust's hard streams: the points 1 - x, with x >= 0 uniform in the shell
 * 1 - thickness <= |x|^2 <= 1. The thinner the shell, the more of them are non-dominated.
 */
#include "user/population/evolve/maths.h"
#include "user/population/evolve/optimiser.h"

#include <math.h>

#define DEFAULT_SIZE 1000

static void step(struct search *search)
{
	unsigned int objectives = search->problem.objectives;
	double hollow = power(1 - search->parameters[THICKNESS], objectives / 2.0); /* by volume */

	for (size_t i = 0; i < search->size; i++) {
		double volume = hollow + (1 - hollow) * random_real(&search->random);
		double *f = search_f(search, i), squares = 0, scale;

		for (unsigned int j = 0; j < objectives; j++) {
			f[j] = fabs(random_normal(&search->random));
			squares += f[j] * f[j];
		}
		scale = power(volume, 1.0 / objectives) / sqrt(squares);
		for (unsigned int j = 0; j < objectives; j++)
			f[j] = 1 - scale * f[j];
	}
}

static bool settle(struct search *search, GError **error [[maybe_unused]])
{
	if (!search->problem.objectives)
		search->problem.objectives = 3;
	if (!search->size)
		search->size = DEFAULT_SIZE;
	return true;
}

static const struct parameter_default defaults[] = { { THICKNESS, 0.25 }, { PARAMETER_COUNT } };

const struct optimiser sphere_optimiser = { "sphere", "sphere",	    defaults, true,
					    settle,   search_start, step };
