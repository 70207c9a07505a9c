/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A hardware event as register values, with the counters that can count it. */
#pragma once

#include "common/pmu/select.h"
#include "user/base/error.h"

struct encoding {
	uint64_t select, extra; /* as in struct pmc_counter */
	uint32_t general;	/* a bit for each programmable counter that may count it */
	uint32_t fixed;		/* and for the fixed one, if any */
	bool alone;		/* no other programmable counter may run beside it */
};

/* Where a number of perf's cpu/.../ syntax goes in the select register; low bits first. */
struct select_field {
	const char *name;
	const char *json_name;
	uint64_t intel_bits, amd_bits;
};

/* Ends with an empty entry. */
extern const struct select_field select_fields[];

/* False when @value does not fit. */
bool encoding_set(struct encoding *encoding, const struct pmc_pmu *pmu,
		  const struct select_field *field, uint64_t value);

/* In perf's syntax. The caller frees it. */
char *encoding_text(const struct encoding *encoding, const struct pmc_pmu *pmu);
