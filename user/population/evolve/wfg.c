// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The Walking Fish Group's problems (Huband, Hingston, Barone and While, 2006). The variables,
 * scaled to y in [0, 1], pass through shifts and biases, are reduced to one value t an objective,
 * and those place a point on the front's shape. Single letters are the paper's.
 *
 * pagmo departs from the paper in two places, and is followed unless ->as_published is set.
 */
#include "user/population/evolve/maths.h"
#include "user/population/evolve/problem.h"
#include "user/population/population.h"

#include <math.h>

#define OPTIMUM 0.35 /* of a distance variable */
#define ADVISED_DISTANCE_VARIABLES 20

/* Rounding can carry a value just outside [0, 1]. */
static double unit(double y)
{
	return CLAMP(y, 0, 1);
}

static double shift_linear(double y)
{
	return y <= OPTIMUM ? (OPTIMUM - y) / OPTIMUM : (y - OPTIMUM) / (1 - OPTIMUM);
}

static double shift_deceptive(double y)
{
	const double a = OPTIMUM, b = 0.001, c = 0.05;
	double below = floor(y - a + b) * (1 - c + (a - b) / b) / (a - b);
	double above = floor(a + b - y) * (1 - c + (1 - a - b) / b) / (1 - a - b);

	return unit(1 + (fabs(y - a) - b) * (below + above + 1 / b));
}

static double shift_multimodal(double y, double hill_size)
{
	const double minima = 30;
	double offset = shift_linear(y) / 2;

	return unit(
		(1 + cos_pi((4 * minima + 2) * (0.5 - offset)) + 4 * hill_size * offset * offset) /
		(hill_size + 2));
}

static double bias_flat(double y)
{
	const double a = 0.8, b = 0.75, c = 0.85;

	if (y < b)
		return unit(a - a * (b - y) / b);
	return y > c ? unit(a + (1 - a) * (y - c) / (1 - c)) : a;
}

static double bias_dependent(double y, double u)
{
	const double a = 0.98 / 49.98, b = 0.02, c = 50;

	return power(y, b + (c - b) * (a - (1 - 2 * u) * fabs(floor(0.5 - u) + a)));
}

/* Biases each of the first @biased by the mean of those after it. */
static void bias_by_later(double *y, size_t biased, size_t count)
{
	double sum = 0;

	for (size_t i = count; i--;) {
		double original = y[i];

		if (i < biased)
			y[i] = bias_dependent(original, sum / (count - 1 - i));
		sum += original;
	}
}

/* Biases each distance variable by the mean of those before it; pagmo's are already biased. */
static void bias_by_earlier(const struct problem *problem, double *y)
{
	double sum = 0;

	for (size_t i = 0; i < problem->bounds.count; i++) {
		double original = y[i];

		if (i >= problem->position)
			y[i] = bias_dependent(original, sum / i);
		sum += problem->as_published ? original : y[i];
	}
}

/* pagmo rounds the first half down, so that an odd @count can give more than 1. */
static double reduce_nonseparably(const struct problem *problem, const double *y, size_t count)
{
	size_t half = (count + 1) / 2;
	size_t first_half = problem->as_published || count == 1 ? half : count / 2;
	double sum = 0;

	for (size_t i = 0; i < count; i++) {
		sum += y[i];
		for (size_t j = 0; j < i; j++)
			sum += 2 * fabs(y[i] - y[j]);
	}
	return sum / (first_half * (1 + 2 * count - 2 * half));
}

static double reduce(const struct problem *problem, const double *y, size_t first, size_t end)
{
	double sum = 0, weights = 0;

	if (problem->number == 6 || problem->number == 9)
		return reduce_nonseparably(problem, y + first, end - first);
	for (size_t i = first; i < end; i++) {
		double weight = problem->number == 1 ? 2 * (i + 1) : 1;

		sum += weight * y[i];
		weights += weight;
	}
	return unit(sum / weights);
}

static double shift(unsigned int number, double y, bool is_distance)
{
	switch (number) {
	case 1:
		return power(is_distance ? bias_flat(shift_linear(y)) : y, 0.02);
	case 4:
		return shift_multimodal(y, 10);
	case 5:
		return shift_deceptive(y);
	case 9:
		return is_distance ? shift_multimodal(y, 95) : shift_deceptive(y);
	default:
		return is_distance ? shift_linear(y) : y;
	}
}

/* Gives how many values are left in @y. */
static size_t transform(const struct problem *problem, double *y)
{
	size_t k = problem->position, count = problem->bounds.count;

	if (problem->number == 7 || problem->number == 9)
		bias_by_later(y, problem->number == 7 ? k : count - 1, count);
	if (problem->number == 8)
		bias_by_earlier(problem, y);
	for (size_t i = 0; i < count; i++)
		y[i] = shift(problem->number, y[i], i >= k);
	if (problem->number != 2 && problem->number != 3)
		return count;
	for (size_t pair = 0; pair < (count - k) / 2; pair++)
		y[k + pair] = reduce_nonseparably(problem, y + k + 2 * pair, 2);
	return k + (count - k) / 2;
}

static void shape(const struct problem *problem, const double *t, double *h)
{
	unsigned int last = problem->objectives - 1;
	double along[MAX_OBJECTIVES], across[MAX_OBJECTIVES];

	for (unsigned int i = 0; i < last; i++) {
		double least_spread = problem->number == 3 && i ? 0 : 1; /* WFG3 is degenerate */
		double x = MAX(t[last], least_spread) * (t[i] - 0.5) + 0.5;

		if (problem->number <= 2) { /* convex */
			along[i] = 1 - cos_pi(x / 2);
			across[i] = 1 - sin_pi(x / 2);
		} else if (problem->number == 3) { /* linear */
			along[i] = x;
			across[i] = 1 - x;
		} else { /* concave */
			along[i] = sin_pi(x / 2);
			across[i] = cos_pi(x / 2);
		}
	}
	problem_shape(problem->objectives, 1, along, across, h);
	if (problem->number == 1) /* mixed */
		h[last] = 1 - t[0] - cos_pi(10 * t[0] + 0.5) / (10 * M_PI);
	if (problem->number == 2) /* disconnected */
		h[last] = 1 - t[0] * cos_pi(5 * t[0]) * cos_pi(5 * t[0]);
}

static void evaluate(const struct problem *problem, const double *x, double *f)
{
	unsigned int last = problem->objectives - 1;
	size_t group = problem->position / last, count;
	double y[MAX_VARIABLES], t[MAX_OBJECTIVES];

	for (size_t i = 0; i < problem->bounds.count; i++)
		y[i] = x[i] / problem->bounds.upper[i];
	count = transform(problem, y);
	for (unsigned int i = 0; i <= last; i++)
		t[i] = reduce(problem, y, i * group, i < last ? (i + 1) * group : count);
	shape(problem, t, f);
	for (unsigned int i = 0; i <= last; i++)
		f[i] = t[last] + 2 * (i + 1) * f[i];
}

static void bound(const struct problem *problem [[maybe_unused]], size_t variable, double *lower,
		  double *upper)
{
	*lower = 0;
	*upper = 2 * (variable + 1);
}

static bool settle(struct problem *problem, GError **error)
{
	size_t *count = &problem->bounds.count, groups, step = 1;

	if (!problem->objectives)
		problem->objectives = 3;
	groups = problem->objectives - 1;
	if (!problem->position)
		problem->position = MAX(4, 2 * groups);
	if (problem->position % groups)
		return reject(
			error,
			"--parameter: WFG with %u objectives needs a multiple of %zu position-variables, not %zu",
			problem->objectives, groups, problem->position);
	if (!*count)
		*count = problem->position + ADVISED_DISTANCE_VARIABLES;
	if (problem->number == 2 || problem->number == 3)
		step = 2;
	if (*count <= problem->position)
		return reject(
			error,
			"--variables: WFG%u needs at least %zu, since %zu are position-variables",
			problem->number, problem->position + step, problem->position);
	if ((*count - problem->position) % step)
		return reject(
			error,
			"--variables: WFG%u pairs those after its %zu position-variables, so %zu does not work; try %zu",
			problem->number, problem->position, *count, *count + 1);
	return true;
}

const struct suite wfg_suite = { "WFG", "123456789", settle, bound, evaluate };
