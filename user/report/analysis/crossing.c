// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/analysis/crossing.h"

#include <math.h>

/* How many stages the average takes in on each side. */
static size_t reach_of(const struct track *track)
{
	return track->stages / 100;
}

/* Of sums, so that a rare dear stage weighs what it costs. */
static double log_of_ratio(const double *a, const double *b, size_t count)
{
	double above = 0, below = 0;

	for (size_t i = 0; i < count; i++) {
		if (isfinite(a[i]) && isfinite(b[i])) {
			above += a[i];
			below += b[i];
		}
	}
	return log(above) - log(below);
}

struct track *log_ratios(const struct track *a, const struct track *b)
{
	struct track *logs =
		track_new(MIN(a->replicates, b->replicates), MIN(a->stages, b->stages));

	logs->exact = a->exact && b->exact;
	for (size_t stage = 0; stage < logs->stages; stage++) {
		/* A lopsided window would shift a trend. */
		size_t reach = MIN(reach_of(logs), MIN(stage, logs->stages - 1 - stage));

		for (size_t replicate = 0; replicate < logs->replicates; replicate++)
			*track_at(logs, replicate, stage) =
				log_of_ratio(track_at(a, replicate, stage - reach),
					     track_at(b, replicate, stage - reach), 2 * reach + 1);
	}
	return logs;
}

struct estimate log_ratio_at(const struct track *logs, size_t stage)
{
	g_autofree double *values = g_new(double, logs->replicates);

	return centre_of_repeats(values, track_column(logs, stage, values), logs->exact);
}

/*
 * Among hundreds of stages some look clear by chance, each for as long as the average remembers.
 * So a lead counts only once it has lasted longer than that.
 */
static void drop_short_leads(enum finding *findings, size_t stages, size_t shortest)
{
	for (size_t first = 0, end = 0; first < stages; first = end) {
		while (end < stages && findings[end] == findings[first])
			end++;
		for (size_t i = first; end - first < shortest && i < end; i++)
			findings[i] = FINDING_UNCLEAR;
	}
}

/* Where it would be best to change from the one to the other, with the logarithms as the stakes. */
static double turning_point(const double *centres, const struct crossing *crossing)
{
	double sign = crossing->first_falls_behind ? 1 : -1, sum = 0, least = 0;
	size_t last = crossing->low;

	for (size_t stage = crossing->low + 1; stage < crossing->high; stage++) {
		if (isnan(centres[stage]))
			continue;
		sum += sign * centres[stage];
		if (sum < least) {
			least = sum;
			last = stage;
		}
	}
	return last + fmax(0, fmin(centres[last] / (centres[last] - centres[last + 1]), 1));
}

GArray *crossings_in(const struct track *logs)
{
	GArray *crossings = g_array_new(false, false, sizeof(struct crossing));
	g_autofree enum finding *findings = g_new(enum finding, logs->stages);
	g_autofree double *centres = g_new(double, logs->stages);
	struct crossing crossing = { 0 };
	enum finding lead = FINDING_UNCLEAR;

	for (size_t stage = 0; stage < logs->stages; stage++) {
		struct estimate estimate = log_ratio_at(logs, stage);

		centres[stage] = estimate.value;
		findings[stage] = finding_of(estimate, log1p(NOISE_MARGIN));
	}
	drop_short_leads(findings, logs->stages, 3 * (reach_of(logs) + 1));
	for (size_t stage = 0; stage < logs->stages; stage++) {
		if (findings[stage] != FINDING_CHEAPER && findings[stage] != FINDING_DEARER)
			continue;
		if (lead != FINDING_UNCLEAR && findings[stage] != lead) {
			crossing.high = stage;
			crossing.first_falls_behind = lead == FINDING_CHEAPER;
			crossing.stage = turning_point(centres, &crossing);
			g_array_append_val(crossings, crossing);
		}
		lead = findings[stage];
		crossing.low = stage;
	}
	return crossings;
}
