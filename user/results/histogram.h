/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Samples counted in fixed logarithmic bins, so that any two histograms share an axis. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define BINS_PER_OCTAVE 4
#define HISTOGRAM_BINS (40 * BINS_PER_OCTAVE)

/* The first bin also takes all below 1, and the last all above. */
struct histogram {
	uint64_t counts[HISTOGRAM_BINS];
};

/* From ->first up to, but not including, ->end. Start with { HISTOGRAM_BINS, 0 }. */
struct bin_range {
	int first, end;
};

int histogram_bin(double value);
/* Where @bin starts. */
double histogram_edge(int bin);

/* Skips gaps. */
void histogram_add(struct histogram *histogram, const double *values, size_t count);

/* Widens @range to hold every sample of @histogram. */
void histogram_cover(const struct histogram *histogram, struct bin_range *range);

/* One line of block characters, for the caller to free. */
char *histogram_text(const struct histogram *histogram, struct bin_range range);
