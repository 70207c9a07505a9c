// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Improved harmony search (Mahdavi, Fesanghary and Damangir, 2007), keeping the best by front and
 * crowding. Like pagmo's, it runs its schedule of pitch and bandwidth within each generation.
 */
#include "user/population/evolve/maths.h"
#include "user/population/evolve/optimiser.h"

static double reflect(double x, double lower, double upper)
{
	if (x < lower)
		return 2 * lower - x;
	return x > upper ? 2 * upper - x : x;
}

static void improvise(struct search *search, double pitch_rate, double bandwidth, double *x)
{
	const struct bounds *bounds = &search->problem.bounds;
	struct random *random = &search->random;

	vary_uniformly(random, bounds, x);
	for (size_t i = 0; i < bounds->count; i++) {
		double lower = bounds->lower[i], upper = bounds->upper[i];

		if (random_real(random) >= search->parameters[MEMORY_RATE])
			continue;
		x[i] = search_x(search, random_below(random, search->size))[i];
		if (random_real(random) < pitch_rate)
			x[i] = reflect(x[i] + (2 * random_real(random) - 1) * bandwidth *
						       (upper - lower),
				       lower, upper);
	}
}

/*
 * pagmo moves the survivors into place one by one, so one that has been overwritten gives way to
 * a copy of a better one. Its streams owe their many repeats and small archives to that.
 */
static void survive_as_in_pagmo(struct search *search)
{
	search_select(search, search->size + 1);
	for (size_t i = 0; i < search->size; i++)
		if (search->survivors[i] != i)
			search_copy(search, i, search->survivors[i]);
}

static void step(struct search *search)
{
	const double *parameters = search->parameters;
	size_t evaluations = parameters[EVALUATIONS];

	for (size_t done = 1; done <= evaluations; done++) {
		double share = (double)done / evaluations;
		double pitch_rate =
			parameters[PITCH_MIN] * (1 - share) + parameters[PITCH_MAX] * share;
		double bandwidth = power(parameters[BANDWIDTH_MAX], 1 - share) *
				   power(parameters[BANDWIDTH_MIN], share);

		improvise(search, pitch_rate, bandwidth, search_x(search, search->size));
		search_evaluate(search, search->size);
		if (parameters[AS_PUBLISHED])
			search_survive(search, search->size + 1);
		else
			survive_as_in_pagmo(search);
	}
}

static bool settle(struct search *search, GError **error)
{
	return search_settle_size(search, 1, error);
}

static const struct parameter_default defaults[] = {
	{ MEMORY_RATE, 0.85 }, { PITCH_MIN, 0.35 }, { PITCH_MAX, 0.99 }, { BANDWIDTH_MIN, 1e-5 },
	{ BANDWIDTH_MAX, 1 },  { EVALUATIONS, 1 },  { AS_PUBLISHED, 0 }, { PARAMETER_COUNT },
};

const struct optimiser ihs_optimiser = { "ihs", "IHS", defaults, false, settle, search_start_ranked,
					 step };
