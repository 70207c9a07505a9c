// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/histogram.h"

#include <glib.h>
#include <math.h>

#define MAX_COLUMNS 32

int histogram_bin(double value)
{
	int bin = value > 1 ? BINS_PER_OCTAVE * log2f(MIN(value, G_MAXFLOAT)) : 0;

	return MIN(bin, HISTOGRAM_BINS - 1);
}

double histogram_edge(int bin)
{
	return exp2((double)bin / BINS_PER_OCTAVE);
}

void histogram_add(struct histogram *histogram, const double *values, size_t count)
{
	for (size_t i = 0; i < count; i++)
		histogram->counts[histogram_bin(values[i])] += !isnan(values[i]);
}

void histogram_cover(const struct histogram *histogram, struct bin_range *range)
{
	for (int bin = 0; bin < HISTOGRAM_BINS; bin++) {
		if (histogram->counts[bin]) {
			range->first = MIN(range->first, bin);
			range->end = MAX(range->end, bin + 1);
		}
	}
}

char *histogram_text(const struct histogram *histogram, struct bin_range range)
{
	static const char *const blocks[] = { " ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█" };
	const size_t tallest_block = G_N_ELEMENTS(blocks) - 1;
	int bins_per_column = (range.end - range.first - 1) / MAX_COLUMNS + 1;
	double columns[MAX_COLUMNS] = {}, tallest = 1;
	GString *text = g_string_new(nullptr);
	int width = 0;

	for (int bin = range.first; bin < range.end; bin++) {
		int column = (bin - range.first) / bins_per_column;

		columns[column] += histogram->counts[bin];
		tallest = MAX(tallest, columns[column]);
		if (columns[column])
			width = column + 1;
	}
	/* Rounding up keeps a single outlier visible. */
	for (int i = 0; i < width; i++)
		g_string_append(text, blocks[(size_t)ceil(columns[i] / tallest * tallest_block)]);
	return g_string_free(text, false);
}
