// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/inference.h"

#include "user/results/statistics.h"

#include <math.h>
#include <stdlib.h>

#define FRACTION_TERMS 500
#define FRACTION_TOLERANCE 1e-14
#define BISECTIONS 48
#define LARGEST_CRITICAL_T 16 /* one degree of freedom needs 12.7 */
#define MAX_EXACT_PAIRS 200   /* the exact distribution takes cubic time */

/* The regularised incomplete beta function, by Lentz's method on DLMF 8.17.22. */
static double beta_fraction(double a, double b, double x)
{
	double front = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x)) / a;
	double fraction = 1, upper = 1, lower = 0;

	for (int term = 1; term < FRACTION_TERMS; term++) {
		int m = term / 2;
		double factor = term % 2 ? -(a + m) * (a + b + m) : m * (b - m);
		double numerator = factor * x / ((a + term - 1) * (a + term));

		lower = 1 / (1 + numerator * lower);
		upper = 1 + numerator / upper;
		fraction *= upper * lower;
		if (fabs(upper * lower - 1) < FRACTION_TOLERANCE)
			break;
	}
	return front / fraction;
}

/* The chance that Student's t lies further from 0 than @t. */
static double student_tails(double t, double freedom)
{
	double a = freedom / 2, b = 0.5, x = freedom / (freedom + t * t);

	/* The fraction converges quickly only on this side. */
	if (x < (a + 1) / (a + b + 2))
		return beta_fraction(a, b, x);
	return 1 - beta_fraction(b, a, 1 - x);
}

static double critical_t(double freedom)
{
	double low = 0, high = LARGEST_CRITICAL_T;

	for (int i = 0; i < BISECTIONS; i++) {
		double middle = (low + high) / 2;

		if (student_tails(middle, freedom) > 1 - CONFIDENCE)
			low = middle;
		else
			high = middle;
	}
	return high;
}

struct estimate trimmed_mean(double *values, size_t count, double trim)
{
	size_t cut = trim * count, kept = count - 2 * cut;
	double sum = 0, squares = 0, low, high, winsorised_mean;

	if (!count)
		return (struct estimate){ NAN, NAN };
	sort_values(values, count);
	low = values[cut];
	high = values[count - 1 - cut];
	/* Summing from @low leaves equal values with a variance of exactly 0. */
	for (size_t i = cut; i < count - cut; i++)
		sum += values[i] - low;
	winsorised_mean = low + (sum + cut * (high - low)) / count;
	for (size_t i = 0; i < count; i++)
		squares += pow(CLAMP(values[i], low, high) - winsorised_mean, 2);
	return (struct estimate){ low + sum / kept, squares / (kept * (kept - 1.0)), kept - 1 };
}

struct estimate estimate_difference(struct estimate a, struct estimate b)
{
	double variance = a.variance + b.variance;
	double spread = pow(a.variance, 2) / a.freedom + pow(b.variance, 2) / b.freedom;

	return (struct estimate){ a.value - b.value, variance, pow(variance, 2) / spread };
}

struct interval estimate_interval(struct estimate estimate)
{
	double reach = sqrt(estimate.variance);

	if (reach > 0)
		reach *= critical_t(estimate.freedom);
	return (struct interval){ estimate.value, estimate.value - reach, estimate.value + reach };
}

double estimate_p(struct estimate estimate)
{
	if (isnan(estimate.variance))
		return NAN;
	if (!estimate.variance)
		return estimate.value == 0;
	return student_tails(estimate.value / sqrt(estimate.variance), estimate.freedom);
}

static int by_magnitude(const void *left, const void *right)
{
	double a = fabs(*(const double *)left), b = fabs(*(const double *)right);

	return (a > b) - (a < b);
}

/* Ranks are doubled, which makes those of ties whole. */
static void rank_magnitudes(double *values, size_t count, size_t *ranks)
{
	qsort(values, count, sizeof(*values), by_magnitude);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && fabs(values[end]) == fabs(values[first]))
			end++;
		for (size_t i = first; i < end; i++)
			ranks[i] = first + 1 + end;
	}
}

/* The chance that ranks, each taken on the toss of a coin, sum to at most @limit. */
static double exact_tail(const size_t *ranks, size_t count, size_t limit)
{
	g_autofree double *chances = g_new0(double, limit + 1);
	double tail = 0;

	chances[0] = 1;
	for (size_t i = 0; i < count; i++)
		for (size_t sum = limit + 1; sum-- > 0;)
			chances[sum] =
				(chances[sum] + (sum >= ranks[i] ? chances[sum - ranks[i]] : 0)) /
				2;
	for (size_t sum = 0; sum <= limit; sum++)
		tail += chances[sum];
	return tail;
}

double signed_rank_p(const double *differences, size_t count, double *effect)
{
	g_autofree double *nonzero = g_new(double, count + 1);
	g_autofree size_t *ranks = g_new(size_t, count + 1);
	double positive = 0, negative = 0, squares = 0;
	size_t pairs = 0;

	for (size_t i = 0; i < count; i++)
		if (differences[i] != 0)
			nonzero[pairs++] = differences[i];
	rank_magnitudes(nonzero, pairs, ranks);
	for (size_t i = 0; i < pairs; i++) {
		*(nonzero[i] > 0 ? &positive : &negative) += ranks[i];
		squares += pow(ranks[i], 2);
	}
	*effect = pairs ? (positive - negative) / (positive + negative) : 0;
	if (pairs > MAX_EXACT_PAIRS)
		return erfc(fabs(positive - negative) / sqrt(2 * squares));
	return fmin(1, 2 * exact_tail(ranks, pairs, MIN(positive, negative)));
}

double cliffs_delta(const double *a, size_t a_count, const double *b, size_t b_count)
{
	size_t below = 0, not_above = 0;
	double balance = 0;

	for (size_t i = 0; i < a_count; i++) {
		while (below < b_count && b[below] < a[i])
			below++;
		while (not_above < b_count && b[not_above] <= a[i])
			not_above++;
		balance += (double)below - (b_count - not_above);
	}
	return balance / a_count / b_count;
}

void holm_adjust(double *p_values, size_t count)
{
	g_autofree double *raw = g_memdup2(p_values, count * sizeof(*raw));

	for (size_t i = 0; i < count; i++) {
		size_t not_smaller = 0;

		for (size_t j = 0; j < count; j++)
			not_smaller += raw[j] >= raw[i];
		/* No larger p-value may end up below this one. */
		for (size_t j = 0; j < count; j++)
			if (raw[j] >= raw[i])
				p_values[j] = fmax(p_values[j], fmin(1, not_smaller * raw[i]));
	}
}
