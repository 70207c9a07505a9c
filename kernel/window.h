/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The quiet window: a CPU with preemption and interrupts off, its PMU borrowed and faults guarded.
 */
#pragma once

#include "common/sampler/sampler.h"
#include "common/uapi/pmu.h"

/* The CPU to measure on. The client pins its own thread there, so cpusets hold. */
struct venue {
	unsigned int cpu;
	struct pmc_pmu pmu;
	const char *no_pmu_cause; /* NULL where the PMU works */
	u32 spec_ctrl;		  /* inside a window */
};

/* Fills in @venue for its ->cpu. */
int window_survey(struct venue *venue, const char **why);

#define WINDOW_FAULTED 1

/* Runs @sampler for one window. Gives 0, an errno, or WINDOW_FAULTED with @fault filled in. */
int window_run(const struct venue *venue, const struct pmc_pass *pass, struct sampler *sampler,
	       struct pmc_fault *fault, const char **why);
