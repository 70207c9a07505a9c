// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/statistics.h"

#include <math.h>
#include <stdlib.h>

#define RANK_TOLERANCE 1e-7 /* 0.99 x 100 must count as whole */

/* Moves the values below @limit to the front, with no branch to mispredict, and counts them. */
static size_t partition(double *values, size_t count, double limit)
{
	size_t below = 0;

	for (size_t i = 0; i < count; i++) {
		double value = values[i];

		values[i] = values[below];
		values[below] = value;
		below += value < limit;
	}
	return below;
}

/* Scattered positions, so that sorted and periodic samples split as well as any. */
static double choose_pivot(const double *values, size_t count)
{
	double a = values[(size_t)(count * (G_SQRT2 - 1))];
	double b = values[(size_t)(count * G_LN2)];
	double c = values[(size_t)(count * (G_PI - 3))];

	return MAX(MIN(a, b), MIN(MAX(a, b), c));
}

void select_rank(double *values, size_t count, size_t rank)
{
	while (count > 1) {
		double pivot = choose_pivot(values, count);
		size_t below = partition(values, count, pivot);

		if (rank < below) {
			count = below;
			continue;
		}
		/* The pivot is the minimum: shed its copies, of which counters give many. */
		if (!below)
			below = partition(values, count, nextafter(pivot, INFINITY));
		if (!below || rank < below)
			return;
		values += below;
		count -= below;
		rank -= below;
	}
}

double quantile(double *values, size_t count, double share)
{
	double position = share * count, lower = -INFINITY;
	size_t rank = position + RANK_TOLERANCE;

	if (!count)
		return NAN;
	select_rank(values, count, MIN(rank, count - 1));
	if (!rank || rank == count || position - rank > RANK_TOLERANCE)
		return values[MIN(rank, count - 1)];
	for (size_t i = 0; i < rank; i++)
		lower = MAX(lower, values[i]);
	return (lower + values[rank]) / 2;
}

static int ascending(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

void sort_values(double *values, size_t count)
{
	if (count)
		qsort(values, count, sizeof(*values), ascending);
}

size_t drop_gaps(const double *values, size_t count, double *kept)
{
	size_t kept_count = 0;

	for (size_t i = 0; i < count; i++)
		if (!isnan(values[i]))
			kept[kept_count++] = values[i];
	return kept_count;
}

bool statistics_of(const double *values, size_t count, struct statistics *statistics,
		   GError **error)
{
	g_autofree double *kept = allocate_array(count, sizeof(*kept), "statistics", error);
	double total = 0, min = INFINITY, max = -INFINITY;
	size_t counted;

	if (!kept)
		return false;
	counted = drop_gaps(values, count, kept);
	for (size_t i = 0; i < counted; i++) {
		total += kept[i];
		min = MIN(min, kept[i]);
		max = MAX(max, kept[i]);
	}
	if (!counted)
		total = min = max = NAN;
	*statistics = (struct statistics){ .gaps = count - counted,
					   .total = total,
					   .mean = total / counted,
					   .min = min,
					   .max = max };
	statistics->median = quantile(kept, counted, 0.5);
	statistics->q1 = quantile(kept, counted, 0.25);
	statistics->q3 = quantile(kept, counted, 0.75);
	statistics->p99 = quantile(kept, counted, 0.99);
	return true;
}
