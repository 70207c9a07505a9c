/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What each portable hardware event is on each core. */
#pragma once

#include "common/uapi/pmu.h"

struct native_event {
	const char *portable;
	uint32_t cores;
	uint64_t select;
	const char *vendor_name; /* '+' joins unit masks; ":cN" adds a counter mask */
	uint32_t architectural;	 /* what CPUID must advertise, as in struct pmc_pmu */
	uint64_t extra;
};

/* The next event after @previous that this CPU has; null starts and ends the walk. */
const struct native_event *native_next(const struct pmc_pmu *pmu,
				       const struct native_event *previous);

/* By portable name or by the vendor's. Null where this CPU lacks it. */
const struct native_event *native_find(const struct pmc_pmu *pmu, const char *name);
