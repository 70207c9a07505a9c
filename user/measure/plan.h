/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Turns a job into the script of its replays. A replay holds ->calibrations samples of the baseline
 * for each probe, then its pieces. A piece is one operation, or one batch of a longer sample.
 */
#pragma once

#include "user/job/job.h"

/* The probe's cost is measured alone, and at two batch sizes to give a line. */
enum calibration {
	CALIBRATION_SINGLE,
	CALIBRATION_SMALL_BATCH,
	CALIBRATION_LARGE_BATCH,
	CALIBRATIONS
};

extern const uint32_t calibration_operations[CALIBRATIONS];

struct plan_request {
	const struct job *job;
	const struct population *population; /* null where the workload takes none */
	uint64_t operations;   /* in a replay; with --at, the last is the one measured */
	const uint32_t *ticks; /* of each operation; null to probe each alone */
	uint64_t window_ticks;
	bool slow_counters; /* an emulated PMU, whose counts never vary and are slow to take */
};

struct batch {
	uint32_t operations;
	uint32_t sample;
};

struct plan {
	GArray *script;	 /* of struct pmc_stretch */
	GArray *batches; /* a struct batch a piece; null where pieces are samples */
	size_t probes;	 /* how many of enum calibration it calibrates */
	size_t calibrations;
	size_t pieces, samples;	  /* in a repeat */
	size_t rounds;		  /* replays of each pass */
	size_t repeats_per_round; /* 1, but for --at */
};

struct plan *plan_new(const struct plan_request *request);
void plan_free(struct plan *plan);
DEFINE_OWNED(plan)

/* A script with one sample for each operation, and no others. */
GArray *plan_checking_script(const struct plan_request *request);
