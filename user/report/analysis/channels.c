// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/analysis/channels.h"

#include "user/results/statistics.h"

#define LEAST_SHARE 0.05
#define LEAST_GAP 0.05 /* of the span from the 5th to the 95th percentile */
#define MAX_VALUES 100000

GArray *channels_of(const double *values, size_t count)
{
	GArray *channels = g_array_new(false, false, sizeof(struct channel));
	size_t stride = count / MAX_VALUES + 1, kept = 0, tail;
	g_autofree double *sorted = g_new(double, count / stride + 1);
	double gap;

	for (size_t i = 0; i < count; i += stride)
		kept += drop_gaps(&values[i], 1, &sorted[kept]);
	if (!kept)
		return channels;
	sort_values(sorted, kept);
	tail = kept * LEAST_SHARE;
	gap = LEAST_GAP * (sorted[kept - 1 - tail] - sorted[tail]);
	for (size_t first = 0, end = 1; first < kept; first = end++) {
		struct channel channel;

		while (end < kept && sorted[end] - sorted[end - 1] <= gap)
			end++;
		channel =
			(struct channel){ sorted[(first + end) / 2], (double)(end - first) / kept };
		if (channel.share >= LEAST_SHARE)
			g_array_append_val(channels, channel);
	}
	return channels;
}
