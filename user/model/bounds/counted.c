// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A loop's flops and traffic from a core's counters. Memory's are the uncore's, so stay traced. */
#include "user/model/bounds/loop.h"

#include "user/base/text.h"

#define FLOPS 0 /* in place of a path; the core's own traffic is always traced */
#define INTEL_FLOPS "FP_ARITH_INST_RETIRED:"

/* Those that the processor has are added up. Intel and AMD both count an FMA twice. */
static const struct term {
	const char *event;
	size_t path;
	double weight; /* flops, or lines loaded */
} terms[] = {
	{ INTEL_FLOPS "SCALAR_DOUBLE", FLOPS, 1 },
	{ INTEL_FLOPS "SCALAR_SINGLE", FLOPS, 1 },
	{ INTEL_FLOPS "128B_PACKED_DOUBLE", FLOPS, 2 },
	{ INTEL_FLOPS "128B_PACKED_SINGLE", FLOPS, 4 },
	{ INTEL_FLOPS "256B_PACKED_DOUBLE", FLOPS, 4 },
	{ INTEL_FLOPS "256B_PACKED_SINGLE", FLOPS, 8 },
	{ INTEL_FLOPS "512B_PACKED_DOUBLE", FLOPS, 8 },
	{ INTEL_FLOPS "512B_PACKED_SINGLE", FLOPS, 16 },
	{ "RETIRED_SSE_AVX_FLOPS:ANY", FLOPS, 1 },
	{ "l1d-misses", 1, 1 },
	{ "L2_LINES_IN:ALL", 2, 1 },
};

static const char *countable_events(const struct backend *backend, GError **error)
{
	g_autoptr(GString) names = g_string_new(nullptr);
	g_autoptr(GError) cause = nullptr;

	if (backend->abilities.no_pmu_cause) {
		g_set_error(error, PMC_ERROR, ERROR_FAILED,
			    "--counters cannot count, so leave it out: %s",
			    backend->abilities.no_pmu_cause);
		return nullptr;
	}
	for (const struct term *term = terms; term < terms + G_N_ELEMENTS(terms); term++) {
		OWNED(schedule) schedule = nullptr;

		g_clear_error(&cause);
		schedule = schedule_new(term->event, nullptr, &backend->abilities, nullptr, &cause);
		if (schedule)
			g_string_append_printf(names, "%s%s", names->len ? "," : "", term->event);
	}
	if (names->len)
		return g_intern_string(names->str);
	g_propagate_prefixed_error(error, g_steal_pointer(&cause), "--counters: ");
	return nullptr;
}

bool loop_count(struct loop *loop, struct target *target, struct counted *counted, GError **error)
{
	struct job job = loop->job;
	struct trial trial [[gnu::cleanup(trial_clear)]] = { &job };
	const struct backend *backend = bench_backend(target->bench, &job, error);

	job.events = backend ? countable_events(backend, error) : nullptr;
	job.repeats = MIN(job.repeats, JOB_USUAL_REPEATS);
	if (!job.events || !bench_measure(target->bench, &trial, 1, error))
		return false;
	for (const struct term *term = terms; term < terms + G_N_ELEMENTS(terms); term++) {
		const struct series *series = measurement_series(trial.measurement, term->event);
		bool *started = term->path ? &counted->paths[term->path] : &counted->flops;
		double *sum = term->path ? &loop->demand.loaded[term->path] : &loop->demand.flops;
		double unit = term->path ? target->machine.line : 1;

		if (!series || term->path >= description_paths(&target->machine))
			continue;
		*sum = (*started ? *sum : 0) +
		       MAX(series->values[0], 0) * term->weight * unit / job.operations;
		*started = true;
	}
	return true;
}
