/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The event-select register: its fields, and the events that need more than one counter's own. */
#pragma once

#include "common/uapi/pmu.h"

#define SELECT_EVENT 0xffULL
#define SELECT_UMASK 0xff00ULL
#define SELECT_USER (1ULL << 16)
#define SELECT_KERNEL (1ULL << 17)
#define SELECT_EDGE (1ULL << 18)
#define SELECT_INTERRUPT (1ULL << 20)
#define SELECT_ANY_THREAD (1ULL << 21)
#define SELECT_ENABLE (1ULL << 22)
#define SELECT_INVERT (1ULL << 23)
#define SELECT_CMASK 0xff000000ULL
#define SELECT_AMD_EVENT (0xfULL << 32 | SELECT_EVENT)
#define SELECT_EQUAL (1ULL << 36)
#define SELECT_UMASK2 (0xffULL << 40)

#define SELECT_CODE (SELECT_EVENT | SELECT_UMASK)
#define SELECT_INSTRUCTIONS 0xc0 /* the same for both vendors */

#define PMU_MAX_GENERAL 8
#define PMU_MAX_FIXED 3

enum pmu_extra_register {
	PMU_NO_EXTRA = 0,
	PMU_OFFCORE_0 = 0x1a6,
	PMU_OFFCORE_1 = 0x1a7,
	PMU_FRONT_END = 0x3f7,
};

/* The bits of ->select that a pass may set. */
uint64_t pmu_select_bits(const struct pmc_pmu *pmu);

/* The register that holds ->extra for this event. */
enum pmu_extra_register pmu_extra_register(const struct pmc_pmu *pmu, uint64_t select);

/* The same offcore event, as counted through @wanted. */
uint64_t pmu_offcore_select(const struct pmc_pmu *pmu, uint64_t select,
			    enum pmu_extra_register wanted);

/* Whether the event needs an even counter, with AMD's Merge event on the next. */
bool pmu_needs_pair(const struct pmc_pmu *pmu, uint64_t select);
