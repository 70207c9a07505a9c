// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/analysis/track.h"

#include <math.h>

struct track *track_new(size_t replicates, size_t stages)
{
	struct track track = { replicates, stages };
	size_t count = replicates * stages;

	track.values = g_new(double, count);
	for (size_t i = 0; i < count; i++)
		track.values[i] = NAN;
	return g_memdup2(&track, sizeof(track));
}

void track_free(struct track *track)
{
	g_free(track->values);
	g_free(track);
}

size_t track_column(const struct track *track, size_t stage, double *values)
{
	size_t count = 0;

	for (size_t replicate = 0; replicate < track->replicates; replicate++)
		if (isfinite(*track_at(track, replicate, stage)))
			values[count++] = *track_at(track, replicate, stage);
	return count;
}

struct interval track_quartiles(const struct track *track, size_t stage)
{
	g_autofree double *values = g_new(double, track->replicates);
	size_t count = track_column(track, stage, values);
	struct interval quartiles = { quantile(values, count, 0.5), NAN, NAN };

	if (count > 1) {
		quartiles.low = quantile(values, count, 0.25);
		quartiles.high = quantile(values, count, 0.75);
	}
	return quartiles;
}

struct track *track_ratio(const struct track *a, const struct track *b)
{
	struct track *ratio =
		track_new(MIN(a->replicates, b->replicates), MIN(a->stages, b->stages));

	ratio->exact = a->exact && b->exact;
	for (size_t replicate = 0; replicate < ratio->replicates; replicate++)
		for (size_t stage = 0; stage < ratio->stages; stage++)
			*track_at(ratio, replicate, stage) =
				*track_at(a, replicate, stage) / *track_at(b, replicate, stage);
	return ratio;
}
