// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/analysis/crossing.h"

#include <math.h>

#define FLICKER 0.2 /* of the run */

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

/*
 * From the crossing outwards in steps of @direction, the first stage that is surely on the side
 * @side, as are the next few. It goes no further than @limit.
 */
static size_t first_sure(const struct estimate *estimates, size_t stage, int direction,
			 size_t limit, enum finding side, size_t few)
{
	size_t sure = 0;

	for (; stage != limit && sure <= few; stage += direction)
		sure = finding_of(estimates[stage], 0) == side ? sure + 1 : 0;
	return stage - direction * sure;
}

/* Where it would be best to change from the one to the other, with the logarithms as the stakes. */
static double turning_point(const struct crossing *crossing, const struct estimate *estimates)
{
	double sign = crossing->first_falls_behind ? 1 : -1, sum = 0, least = 0, step;
	size_t last = crossing->low;

	for (size_t stage = crossing->low + 1; stage < crossing->high; stage++) {
		if (isnan(estimates[stage].value))
			continue;
		sum += sign * estimates[stage].value;
		if (sum < least) {
			least = sum;
			last = stage;
		}
	}
	step = estimates[last].value - estimates[last + 1].value;
	return last + fmax(0, fmin(estimates[last].value / step, 1));
}

/*
 * Close rivals trade the lead with every burst of work. Crossings that follow each other closely
 * are one, with an interval over them all, or none if the first leader ends in front again.
 */
static void join_flickers(GArray *array, const struct estimate *estimates, size_t stages)
{
	struct crossing *crossings = (void *)array->data;
	unsigned int kept = 0;

	for (unsigned int first = 0, end = 1; first < array->len; first = end++) {
		struct crossing joined = crossings[first];

		while (end < array->len &&
		       crossings[end].stage - crossings[end - 1].stage < FLICKER * stages)
			joined.high = crossings[end++].high;
		if (end - first > 1)
			joined.stage = turning_point(&joined, estimates);
		if ((end - first) % 2)
			crossings[kept++] = joined;
	}
	g_array_set_size(array, kept);
}

GArray *crossings_in(const struct track *logs)
{
	GArray *crossings = g_array_new(false, false, sizeof(struct crossing));
	g_autofree enum finding *findings = g_new(enum finding, logs->stages);
	g_autofree struct estimate *estimates = g_new(struct estimate, logs->stages);
	enum finding lead = FINDING_UNCLEAR;
	size_t reach = reach_of(logs);
	size_t led = 0; /* the last stage of that lead */

	for (size_t stage = 0; stage < logs->stages; stage++) {
		estimates[stage] = log_ratio_at(logs, stage);
		findings[stage] = finding_of(estimates[stage], log1p(NOISE_MARGIN));
	}
	drop_short_leads(findings, logs->stages, 3 * (reach + 1));
	for (size_t stage = 0; stage < logs->stages; stage++) {
		struct crossing crossing = { NAN, led, stage, lead == FINDING_CHEAPER };

		if (findings[stage] != FINDING_CHEAPER && findings[stage] != FINDING_DEARER)
			continue;
		if (lead != FINDING_UNCLEAR && findings[stage] != lead) {
			crossing.stage = turning_point(&crossing, estimates);
			crossing.low =
				first_sure(estimates, crossing.stage, -1, led, lead, reach / 2);
			crossing.high = first_sure(estimates, ceil(crossing.stage), 1, stage,
						   findings[stage], reach / 2);
			g_array_append_val(crossings, crossing);
		}
		lead = findings[stage];
		led = stage;
	}
	join_flickers(crossings, estimates, logs->stages);
	return crossings;
}
