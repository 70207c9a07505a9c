// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Deb, Thiele, Laumanns and Zitzler's problems. The last variables set the distance g. */
#include "user/population/evolve/maths.h"
#include "user/population/evolve/problem.h"
#include "user/population/population.h"

static double multimodal_term(double x)
{
	return 100 * (1 + (x - 0.5) * (x - 0.5) - cos_pi(20 * (x - 0.5)));
}

static double distance(const struct problem *problem, const double *x)
{
	size_t first = problem->objectives - 1, count = problem->bounds.count;
	double sum = 0;

	for (size_t i = first; i < count; i++) {
		switch (problem->number) {
		case 1:
		case 3:
			sum += multimodal_term(x[i]);
			break;
		case 6:
			sum += power(x[i], 0.1);
			break;
		case 7:
			sum += x[i];
			break;
		default:
			sum += (x[i] - 0.5) * (x[i] - 0.5);
		}
	}
	return problem->number == 7 ? 1 + 9 * sum / (count - first) : sum;
}

static void linear_front(const struct problem *problem, const double *x, double g, double *f)
{
	double across[MAX_OBJECTIVES];

	for (unsigned int i = 0; i + 1 < problem->objectives; i++)
		across[i] = 1 - x[i];
	problem_shape(problem->objectives, (1 + g) / 2, x, across, f);
}

static void spherical_front(const struct problem *problem, const double *x, double g, double *f)
{
	double along[MAX_OBJECTIVES], across[MAX_OBJECTIVES];

	for (unsigned int i = 0; i + 1 < problem->objectives; i++) {
		double right_angles = x[i];

		if (problem->number == 4)
			right_angles = power(x[i], problem->alpha);
		else if (problem->number >= 5 && i)
			right_angles = (0.5 + g * x[i]) / (1 + g);
		along[i] = cos_pi(right_angles / 2);
		across[i] = sin_pi(right_angles / 2);
	}
	problem_shape(problem->objectives, 1 + g, along, across, f);
}

static void disconnected_front(const struct problem *problem, const double *x, double g, double *f)
{
	double last = (1 + g) * problem->objectives;

	for (unsigned int i = 0; i + 1 < problem->objectives; i++) {
		f[i] = x[i];
		last -= x[i] * (1 + sin_pi(3 * x[i]));
	}
	f[problem->objectives - 1] = last;
}

static void evaluate(const struct problem *problem, const double *x, double *f)
{
	double g = distance(problem, x);

	if (problem->number == 1)
		linear_front(problem, x, g, f);
	else if (problem->number == 7)
		disconnected_front(problem, x, g, f);
	else
		spherical_front(problem, x, g, f);
}

static bool settle(struct problem *problem, GError **error)
{
	static const size_t advised_distance_variables[] = { 5, 10, 10, 10, 10, 10, 20 };

	if (!problem->objectives)
		problem->objectives = 3;
	if (!problem->alpha)
		problem->alpha = 100;
	if (!problem->bounds.count)
		problem->bounds.count =
			problem->objectives - 1 + advised_distance_variables[problem->number - 1];
	if (problem->bounds.count < problem->objectives)
		return reject(
			error,
			"--variables: DTLZ with %u objectives needs at least as many variables, not %zu",
			problem->objectives, problem->bounds.count);
	return true;
}

const struct suite dtlz_suite = { "DTLZ", "1234567", settle, nullptr, evaluate };
