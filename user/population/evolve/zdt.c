// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Zitzler, Deb and Thiele's problems of two objectives. ZDT5, on bit strings, is left out. */
#include "user/population/evolve/maths.h"
#include "user/population/evolve/problem.h"

#include <math.h>

static double distance(const struct problem *problem, const double *x)
{
	size_t count = problem->bounds.count;
	double sum = 0;

	for (size_t i = 1; i < count; i++)
		sum += problem->number == 4 ? 10 + x[i] * x[i] - 10 * cos_pi(4 * x[i]) : x[i];
	if (problem->number == 4)
		return 1 + sum;
	sum /= count - 1;
	return 1 + 9 * (problem->number == 6 ? sqrt(sqrt(sum)) : sum);
}

static void evaluate(const struct problem *problem, const double *x, double *f)
{
	double g = distance(problem, x), ratio;

	f[0] = x[0];
	if (problem->number == 6)
		f[0] = 1 - exponential(-4 * x[0]) * power(fabs(sin_pi(6 * x[0])), 6);
	ratio = f[0] / g;
	if (problem->number == 2 || problem->number == 6)
		f[1] = g * (1 - ratio * ratio);
	else if (problem->number == 3)
		f[1] = g * (1 - sqrt(ratio) - ratio * sin_pi(10 * x[0]));
	else
		f[1] = g * (1 - sqrt(ratio));
}

static void bound(const struct problem *problem, size_t variable, double *lower, double *upper)
{
	if (problem->number == 4 && variable) {
		*lower = -5;
		*upper = 5;
	}
}

static bool settle(struct problem *problem, GError **error)
{
	if (problem->objectives > 2)
		return reject(error,
			      "--objectives: ZDT has 2, not %u; DTLZ and WFG take any number",
			      problem->objectives);
	problem->objectives = 2;
	if (!problem->bounds.count)
		problem->bounds.count = problem->number <= 3 ? 30 : 10;
	return true;
}

const struct suite zdt_suite = { "ZDT", "12346", settle, bound, evaluate };
