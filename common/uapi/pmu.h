/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What a CPU can count, and the counters of one pass. No MSR address appears here. */
#pragma once

#include "common/uapi/image.h"

enum pmc_vendor {
	PMC_VENDOR_OTHER,
	PMC_VENDOR_INTEL,
	PMC_VENDOR_AMD,
};

struct pmc_pmu {
	uint32_t vendor;
	uint32_t family, model, stepping;
	uint32_t core_type; /* CPUID leaf 0x1A on a hybrid part, else 0 */
	uint32_t version;   /* 0 where there is no PMU */
	uint32_t general;   /* a bit for each usable programmable counter */
	uint32_t fixed;	    /* and for each fixed one */
	uint32_t width;	    /* bits in a counter */
};

struct pmc_counter {
	uint32_t fixed; /* 0 or 1 */
	uint32_t index;
	uint64_t select; /* the event-select register, less its ring, interrupt and enable bits */
	uint64_t extra;	 /* for the extra register that ->select implies, if any */
};

struct pmc_pass {
	uint64_t count;
	struct pmc_counter counters[PMC_MAX_COUNTERS]; /* in the order that the probe reads them */
};
