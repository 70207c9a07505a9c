// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "tests/unit/support/synthetic.h"

#include "user/base/text.h"

#include <math.h>

#define TICKS 1000 /* raw counts in a unit */
#define OVERHEAD 20

/* Box and Muller's transform. */
double standard_normal(GRand *random)
{
	double radius = sqrt(-2 * log1p(-g_rand_double(random)));

	return radius * cos(2 * G_PI * g_rand_double(random));
}

static void count_repeat(struct series *series, size_t repeat, size_t samples,
			 const struct synthetic_event *event, const struct synthetic *order)
{
	double disturbance = 1;

	for (size_t i = 0; i < samples; i++) {
		size_t generation = i / SYNTHETIC_OFFERS;
		double net;

		if (order->noise && i % SYNTHETIC_OFFERS == 0)
			disturbance = exp(order->noise * standard_normal(order->random));
		net = (event->start + generation * event->slope) * disturbance;
		series->raw[repeat * samples + i] = llround((net + OVERHEAD) * TICKS);
		series->repeat_totals[repeat] += net;
	}
}

static struct series series_of(const struct synthetic_event *event, const struct measurement *run,
			       const struct synthetic *order)
{
	size_t samples = run->sample_count, counts = run->repeats * samples;
	g_autofree double *column = g_new(double, run->repeats);
	struct series series = {
		.name = g_intern_string(event->name),
		.canonical = g_intern_string(event->name),
		.unit = g_str_equal(event->name, "time") ? "ns" : "",
		.scale = 1.0 / TICKS,
		.overhead = OVERHEAD,
		.repeats = run->repeats,
		.raw = g_new(uint64_t, counts),
		.values = g_new(double, samples),
		.repeat_totals = g_new0(double, run->repeats),
	};

	for (size_t repeat = 0; repeat < run->repeats; repeat++)
		count_repeat(&series, repeat, samples, event, order);
	for (size_t i = 0; i < samples; i++) {
		for (size_t repeat = 0; repeat < run->repeats; repeat++)
			column[repeat] = (double)series.raw[repeat * samples + i] / TICKS;
		series.values[i] = quantile(column, run->repeats, 0.5) - OVERHEAD;
	}
	return series;
}

static void grow_archive(struct measurement *run)
{
	run->generations = g_new(struct generation_outcome, run->generation_count);
	run->outcomes = g_new(uint8_t, run->sample_count);
	run->sizes = g_new(uint32_t, run->sample_count);
	for (size_t i = 0; i < run->generation_count; i++)
		run->generations[i] =
			(struct generation_outcome){ i, { SYNTHETIC_OFFERS - 1, 1, 0 }, i + 1 };
	for (size_t i = 0; i < run->sample_count; i++) {
		run->outcomes[i] = i % SYNTHETIC_OFFERS ? OUTCOME_REJECTED : OUTCOME_INSERTED;
		run->sizes[i] = i / SYNTHETIC_OFFERS + 1;
	}
}

struct measurement *synthetic_measurement(const struct synthetic *order)
{
	unsigned int objectives = order->objectives ? order->objectives : 3;
	size_t generations = MAX(order->generations, 1);
	const struct setting settings[] = { { "evolve", "sphere" },
					    { "objectives", interned("%u", objectives) },
					    { "seed", interned("%u", order->seed) } };
	struct measurement run = {
		.workload = g_intern_string(order->workload),
		.source = order->workload,
		.backend = "kernel",
		.machine = { "host", "6.12", order->cpu ? order->cpu : "Model A",
			     .emulated = order->emulated },
		.compiler = "cc",
		.flags = "-O2",
		.image_hash = order->workload,
		.input = "made up",
		.input_hash = interned("%u %u", objectives, order->seed),
		.setting_count = G_N_ELEMENTS(settings),
		.settings = g_memdup2(settings, sizeof(settings)),
		.operations = generations * SYNTHETIC_OFFERS,
		.repeats = MAX(order->repeats, 1),
		.objectives = objectives,
		.generation_count = generations,
		.sample_count = generations * SYNTHETIC_OFFERS,
		.series = g_new(struct series, G_N_ELEMENTS(order->events)),
		.joules = NAN,
	};

	grow_archive(&run);
	for (const struct synthetic_event *event = order->events; event->name; event++)
		run.series[run.series_count++] = series_of(event, &run, order);
	return g_memdup2(&run, sizeof(run));
}
