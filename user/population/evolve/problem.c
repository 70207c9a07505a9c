// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/evolve/problem.h"

static const struct suite *const suites[] = { &dtlz_suite, &zdt_suite, &wfg_suite };

bool name_matches(const char *typed, const char *name)
{
	for (;; typed++, name++) {
		while (g_ascii_ispunct(*typed))
			typed++;
		while (g_ascii_ispunct(*name))
			name++;
		if (!*typed || g_ascii_tolower(*typed) != g_ascii_tolower(*name))
			return !*typed && !*name;
	}
}

static bool find_problem(struct problem *problem, const char *name, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(suites); i++) {
		for (const char *digit = suites[i]->numbers; *digit; digit++) {
			g_autofree char *known = g_strdup_printf("%s%c", suites[i]->name, *digit);

			if (name_matches(name, known)) {
				problem->suite = suites[i];
				problem->number = g_ascii_digit_value(*digit);
				return true;
			}
		}
	}
	return reject(
		error,
		"unknown problem '%s'; there are dtlz1 to dtlz7, zdt1 to zdt4, zdt6 and wfg1 to wfg9 (sphere takes the optimiser's place)",
		name);
}

bool problem_init(struct problem *problem, const char *name, GError **error)
{
	struct bounds *bounds = &problem->bounds;

	if (!find_problem(problem, name, error))
		return false;
	if (problem->objectives == 1)
		return reject(error, "--objectives: %s needs at least 2", name);
	if (!problem->suite->settle(problem, error))
		return false;
	bounds->lower = g_new0(double, bounds->count);
	bounds->upper = g_new(double, bounds->count);
	for (size_t i = 0; i < bounds->count; i++) {
		bounds->upper[i] = 1;
		if (problem->suite->bound)
			problem->suite->bound(problem, i, &bounds->lower[i], &bounds->upper[i]);
	}
	return true;
}

void problem_clear(struct problem *problem)
{
	g_free(problem->bounds.lower);
	g_free(problem->bounds.upper);
}

void problem_shape(unsigned int objectives, double scale, const double *along, const double *across,
		   double *f)
{
	for (unsigned int i = 0; i + 1 < objectives; i++) {
		f[objectives - 1 - i] = scale * across[i];
		scale *= along[i];
	}
	f[0] = scale;
}
