/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Confidence intervals and tests. Intervals hold 95%, and every p-value is two-sided. */
#pragma once

#include <stddef.h>

#define CONFIDENCE 0.95

/* ->low and ->high are NaN where the data give no interval. */
struct interval {
	double value, low, high;
};

/* An estimate whose error follows Student's t. */
struct estimate {
	double value, variance, freedom;
};

/* The mean after cutting the share @trim off each end, with Yuen's error. Sorts @values. */
struct estimate trimmed_mean(double *values, size_t count, double trim);
/* @a less @b, for independent estimates, with Welch's degrees of freedom. */
struct estimate estimate_difference(struct estimate a, struct estimate b);
struct interval estimate_interval(struct estimate estimate);
/* Against a true value of 0. */
double estimate_p(struct estimate estimate);

/*
 * Wilcoxon's signed-rank test of paired @differences, exact even with ties; zeros are dropped.
 * @effect is the rank-biserial correlation: 1 when all are positive, -1 when all are negative.
 */
double signed_rank_p(const double *differences, size_t count, double *effect);

/* Cliff's delta, the same effect size for unpaired samples. Both are sorted. */
double cliffs_delta(const double *a, size_t a_count, const double *b, size_t b_count);

/* Holm's correction, in place. NaN is no test. */
void holm_adjust(double *p_values, size_t count);
