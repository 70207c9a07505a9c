// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/bounds/loop.h"

#include "user/base/text.h"
#include "user/model/traffic.h"

#include <math.h>

#define TIMING_NANOSECONDS 3e8
#define FEWEST_REPEATS 3
#define MOST_REPEATS 50

/* A step runs at least twice, so that the first can fill the caches. */
static struct specimen *prepare(struct job *job, struct target *target, GError **error)
{
	struct population *population = bench_population(target->bench);
	struct specimen *specimen = specimen_new(job, &population, target->observer, error);

	if (!specimen || specimen->population || job->operations || specimen->operations > 1)
		return specimen;
	specimen_free(specimen);
	job->operations = 2;
	return specimen_new(job, &population, target->observer, error);
}

static uint64_t choose_repeats(const struct rehearsal *rehearsal)
{
	double ticks = rehearsal->longest_ticks; /* often the setup's */

	for (uint64_t i = 0; i < rehearsal->operations; i++)
		ticks += rehearsal->ticks[i];
	return fmax(fmin(TIMING_NANOSECONDS * machine_tsc_ghz() / ticks, MOST_REPEATS),
		    FEWEST_REPEATS);
}

static void take_traffic(struct loop *loop, const struct traffic *traffic)
{
	const struct arithmetic *arithmetic = &traffic->arithmetic;
	double operations = traffic->operations;

	loop->footprint = traffic->footprint;
	loop->comparisons = arithmetic->comparisons / operations;
	loop->demand = (struct demand){ arithmetic->flops / operations + loop->comparisons,
					/* The trace does not say how wide comparisons are. */
					arithmetic->vector || arithmetic->comparisons,
					arithmetic->fused, arithmetic->single };
	for (size_t path = 0; path < MAX_PATHS; path++) {
		loop->demand.loaded[path] = traffic->levels[path].loaded / operations;
		loop->demand.stored[path] = traffic->levels[path].stored / operations;
	}
}

bool loop_trace(struct loop *loop, const struct job *job, struct target *target, GError **error)
{
	OWNED(specimen) specimen = nullptr;
	struct traffic traffic;

	*loop = (struct loop){ *job };
	specimen = prepare(&loop->job, target, error);
	if (!specimen ||
	    !traffic_trace(specimen, &target->machine,
			   !specimen->population && specimen->operations > 1, &traffic, error))
		return false;
	take_traffic(loop, &traffic);
	loop->name = g_intern_string(specimen->image->name);
	loop->is_archive = specimen->population;
	loop->job.operations = specimen->operations;
	loop->job.per = PER_RUN;
	loop->job.events = "time";
	loop->job.cpu = interned("%u", g_array_index(target->cpus, unsigned int, 0));
	if (!job->repeats)
		loop->job.repeats = choose_repeats(specimen->rehearsal);
	return true;
}

bool loop_time(const struct loop *loop, struct target *target, double *nanoseconds, GError **error)
{
	struct trial trial [[gnu::cleanup(trial_clear)]] = { &loop->job };
	const struct series *time;

	*nanoseconds = NAN;
	if (!target->here)
		return true;
	if (!bench_measure(target->bench, &trial, 1, error))
		return false;
	time = measurement_series(trial.measurement, "time");
	for (size_t i = 0; i < time->repeats; i++)
		if (time->repeat_totals[i] > 0)
			*nanoseconds =
				fmin(*nanoseconds, time->repeat_totals[i] / loop->job.operations);
	return true;
}
