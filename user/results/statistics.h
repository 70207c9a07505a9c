/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The figures that describe a set of samples. */
#pragma once

#include "user/base/error.h"

#include <stddef.h>

/* A gap counts towards no figure. When every sample is a gap, every figure is NaN. */
struct statistics {
	size_t gaps;
	double total, mean, min, q1, median, q3, p99, max;
};

/* NaN in @values is a gap. Takes linear time. */
bool statistics_of(const double *values, size_t count, struct statistics *statistics,
		   GError **error);

/*
 * The smallest value that at least @share of @values do not exceed; the mean of two where the share
 * falls exactly between them (R's type 2). Reorders @values, which hold no NaN. NaN for none.
 */
double quantile(double *values, size_t count, double share);

/* Puts the value of @rank in its sorted place, with none larger before it nor smaller after. */
void select_rank(double *values, size_t count, size_t rank);

void sort_values(double *values, size_t count);

/* Copies the values that are not NaN to @kept, which may be @values, and counts them. */
size_t drop_gaps(const double *values, size_t count, double *kept);
