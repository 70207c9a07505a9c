/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What a CPU can count, and the counters of one pass. No MSR address appears here. */
#pragma once

#include "common/uapi/image.h"

enum pmc_vendor {
	PMC_VENDOR_OTHER,
	PMC_VENDOR_INTEL,
	PMC_VENDOR_AMD,
};

enum pmc_feature {
	PMC_IN_GUEST = 1 << 0,
	PMC_GLOBAL_CONTROL = 1 << 1,
	PMC_COUNTS_SMIS = 1 << 2,
	PMC_FULL_WIDTH_WRITES = 1 << 3,
	PMC_PEBS = 1 << 4,
	PMC_TSX_TAKES_COUNTER = 1 << 5,
	PMC_ANY_THREAD = 1 << 6,
	PMC_SECOND_UMASK = 1 << 7,
	PMC_EQUAL_COMPARISON = 1 << 8,
	PMC_CORE_EXTENSION = 1 << 9, /* AMD's PerfCtrExtCore */
	PMC_MERGE_PAIRS = 1 << 10,
	PMC_HYBRID = 1 << 11,
};

/* The top byte of ->core_type. */
#define PMC_CORE_TYPE_SHIFT 24
#define PMC_EFFICIENCY_CORE 0x20
#define PMC_PERFORMANCE_CORE 0x40

struct pmc_pmu {
	uint32_t vendor;
	uint32_t family, model, stepping;
	uint32_t core_type;	/* CPUID leaf 0x1A; 0 where it is absent */
	uint32_t version;	/* 0 where there is no PMU */
	uint32_t general;	/* a bit for each usable programmable counter */
	uint32_t fixed;		/* and for each fixed one */
	uint32_t width;		/* bits in a counter */
	uint32_t features;	/* enum pmc_feature */
	uint32_t architectural; /* Intel: a bit for each architectural event that it has */
};

/* A fixed counter ignores ->select, which holds perf's raw code for its event. */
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
