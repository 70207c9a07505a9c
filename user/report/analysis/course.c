// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/analysis/course.h"

#include "user/base/text.h"
#include "user/results/load.h"

#include <math.h>

#define MAX_STAGES 320
#define MAX_REPLICATES 1000
#define FEWEST_GENERATIONS 8

bool has_course(const struct measurement *run)
{
	return run->objectives && !run->isolated;
}

bool has_costed_course(const struct measurement *run)
{
	return has_course(run) && run->per != PER_RUN;
}

static void choose_stages(struct course *course, const struct measurement *run)
{
	uint64_t generations = 1, inserts = 1, offered = 0, steps;

	for (size_t i = 0; i < run->generation_count; i++) {
		const struct generation_outcome *generation = &run->generations[i];

		offered = (generation->number ? offered : 0) + generation_offers(generation);
		generations = MAX(generations, generation->number + 1);
		inserts = MAX(inserts, offered);
	}
	course->by_insert = generations < FEWEST_GENERATIONS && run->outcomes;
	course->step = course->by_insert ? "insert" : "generation";
	steps = course->by_insert ? inserts : generations;
	course->width = (steps - 1) / MAX_STAGES + 1;
	course->stages = (steps - 1) / course->width + 1;
}

/* Walks through a run, one generation or insert at a time. */
struct walk {
	struct course *course;
	size_t sample;
	uint64_t offered; /* to this archive */
};

static void take_step(struct walk *walk, const struct generation_outcome *step, size_t samples)
{
	struct course *course = walk->course;
	size_t position = step->number / course->width;
	uint64_t offers = generation_offers(step);
	struct stage *stage;

	walk->offered += offers;
	walk->sample += samples;
	if (position >= course->stages)
		return;
	stage = (struct stage *)course_stage(course, course->archives - 1, position);
	if (!stage->steps++)
		stage->first_sample = walk->sample - samples;
	stage->samples += samples;
	stage->offers += offers;
	for (int outcome = 0; outcome < OUTCOMES; outcome++)
		stage->outcomes[outcome] += step->outcomes[outcome];
	stage->size = step->size;
	stage->offered = walk->offered;
}

static void take_generation(struct walk *walk, const struct measurement *run,
			    const struct generation_outcome *generation)
{
	size_t samples = MIN(generation_samples(run, generation), run->sample_count - walk->sample);

	if (!walk->course->by_insert) {
		take_step(walk, generation, samples);
		return;
	}
	for (size_t i = 0; run->outcomes && i < samples; i++) {
		struct generation_outcome insert = { walk->offered,
						     .size = run->sizes[walk->sample] };

		insert.outcomes[run->outcomes[walk->sample]] = 1;
		take_step(walk, &insert, 1);
	}
}

static void add_archives(struct course *course, const struct measurement *run)
{
	struct walk walk = { course };

	for (size_t i = 0; i < run->generation_count; i++) {
		if (!i || !run->generations[i].number) {
			if (course->archives == MAX_REPLICATES)
				return;
			g_array_set_size(course->grid, ++course->archives * course->stages);
			walk.offered = 0;
		}
		take_generation(&walk, run, &run->generations[i]);
	}
}

/* A gap is taken to cost what the other samples of its stage do. */
static double mean_cost(const struct stage *stage, const struct series *series)
{
	double sum = 0, counted = 0;

	for (size_t i = stage->first_sample; i < stage->first_sample + stage->samples; i++) {
		if (!isnan(series->values[i])) {
			sum += series->values[i];
			counted++;
		}
	}
	if (series_is_level(series))
		return sum / counted;
	return sum / counted * stage->samples / stage->offers;
}

struct repeats {
	const struct course *course;
	const struct measurement *run;
	const struct series *series;
	struct track *gross; /* an insert's mean count, with the probe's cost */
	size_t stage;	     /* where the last sample lay */
};

static void add_count(struct repeats *repeats, size_t repeat, size_t sample, uint64_t raw)
{
	const struct course *course = repeats->course;
	const struct series *series = repeats->series;
	const struct stage *stage = course_stage(course, 0, sample ? repeats->stage : 0);
	double count = (double)raw * series->scale;

	repeats->stage = sample ? repeats->stage : 0;
	for (; sample >= stage->first_sample + stage->samples; stage++, repeats->stage++)
		if (repeats->stage + 1 == course->stages)
			return;
	if (isnan(series->values[sample]))
		return;
	/* An insert's median can stand in for it. Of a generation, too much would be made up. */
	if (raw & RAW_DISTURBED)
		count = repeats->run->per == PER_INSERT ? series->values[sample] + series->overhead
							: NAN;
	*track_at(repeats->gross, repeat, repeats->stage) += count / stage->offers;
}

static void add_counts(const uint64_t *raw, size_t count, size_t first, void *context)
{
	struct repeats *repeats = context;
	size_t samples = repeats->run->sample_count;
	size_t repeat = first / samples, sample = first % samples;

	for (size_t i = 0; i < count && repeat < repeats->gross->replicates; i++) {
		add_count(repeats, repeat, sample, raw[i]);
		if (++sample == samples) {
			sample = 0;
			repeat++;
		}
	}
}

/* The net cost gives each stage's centre, and the raw counts give the spread about it. */
static bool spread_over_repeats(struct course *course, struct store *store,
				const struct digest *digest, const struct measurement *run,
				const struct series *series, GError **error)
{
	OWNED(track) net = g_steal_pointer(&course->cost);
	struct track *gross = track_new(MIN(series->repeats, MAX_REPLICATES), course->stages);

	course->cost = gross;
	for (size_t i = 0; i < gross->replicates * gross->stages; i++)
		gross->values[i] = 0;
	if (!load_raw(store, digest, series, add_counts,
		      &(struct repeats){ course, run, series, gross }, error))
		return false;
	for (size_t stage = 0; stage < course->stages; stage++) {
		double shift = *track_at(net, 0, stage) - track_quartiles(gross, stage).value;

		for (size_t repeat = 0; repeat < gross->replicates; repeat++)
			*track_at(gross, repeat, stage) += shift;
	}
	return true;
}

static void add_costs(struct course *course, const struct series *series)
{
	struct track *cost = course->cost ? course->cost : track_new(0, course->stages);

	course->cost = cost;
	cost->values = g_renew(double, cost->values, course->grid->len);
	for (size_t i = cost->replicates * cost->stages; i < course->grid->len; i++)
		cost->values[i] = mean_cost(&g_array_index(course->grid, struct stage, i), series);
	cost->replicates = course->archives;
	cost->exact = series_is_exact(series);
}

struct course *course_load(struct store *store, const GPtrArray *digests, const char *event,
			   GError **error)
{
	OWNED(course) course = g_new0(struct course, 1);

	course->grid = g_array_new(false, true, sizeof(struct stage));
	for_each(const struct digest, digest, digests) {
		OWNED(measurement) run = load_samples(store, digest, event ? event : "", error);
		const struct series *series =
			run && event ? measurement_series(run, event) : nullptr;

		if (!run)
			return nullptr;
		if (!course->stages)
			choose_stages(course, run);
		add_archives(course, run);
		if (!series)
			continue;
		add_costs(course, series);
		if (digests->len == 1 && course->archives == 1 && !course->cost->exact &&
		    !spread_over_repeats(course, store, digest, run, series, error))
			return nullptr;
	}
	return g_steal_pointer(&course);
}

void course_free(struct course *course)
{
	g_array_unref(course->grid);
	g_clear_pointer(&course->cost, track_free);
	g_free(course);
}

const struct stage *course_stage(const struct course *course, size_t replicate, size_t stage)
{
	size_t archive = course->archives > 1 ? replicate : 0;

	return &g_array_index(course->grid, struct stage, archive * course->stages + stage);
}

double course_position(const struct course *course, double stage)
{
	return (stage + 0.5) * course->width - 0.5;
}

double stage_size(const struct stage *stage, double cost [[maybe_unused]])
{
	return stage->size;
}

double stage_offered(const struct stage *stage, double cost [[maybe_unused]])
{
	return stage->offered;
}

struct track *course_track(const struct course *course, stage_measure *measure)
{
	const struct track *cost = course->cost;
	struct track *track = track_new(cost ? cost->replicates : course->archives, course->stages);

	for (size_t replicate = 0; replicate < track->replicates; replicate++) {
		for (size_t i = 0; i < track->stages; i++) {
			const struct stage *stage = course_stage(course, replicate, i);

			if (stage->steps)
				*track_at(track, replicate, i) =
					measure(stage, cost ? *track_at(cost, replicate, i) : NAN);
		}
	}
	return track;
}

struct track *course_cost_by_size(const struct course *course, double factor)
{
	size_t bins = log(G_MAXUINT32) / log(factor) + 1;
	struct track *track = track_new(course->cost->replicates, bins);

	track->exact = course->cost->exact;
	for (size_t replicate = 0; replicate < track->replicates; replicate++) {
		g_autofree double *sums = g_new0(double, bins), *offers = g_new0(double, bins);

		for (size_t i = 0; i < course->stages; i++) {
			const struct stage *stage = course_stage(course, replicate, i);
			double cost = *track_at(course->cost, replicate, i);
			size_t bin = fmin(log(MAX(stage->size, 1) + 0.5) / log(factor), bins - 1);

			if (!isfinite(cost))
				continue;
			sums[bin] += cost * stage->offers;
			offers[bin] += stage->offers;
		}
		for (size_t bin = 0; bin < bins; bin++)
			*track_at(track, replicate, bin) = sums[bin] / offers[bin];
	}
	return track;
}

const char *course_basis(const struct course *course, const struct track *track)
{
	if (track->replicates == 1)
		return "one run";
	return interned("%s%zu %s", track->replicates == MAX_REPLICATES ? "the first " : "",
			track->replicates, course->archives > 1 ? "runs" : "repeats");
}
