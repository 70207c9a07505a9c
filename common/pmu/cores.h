/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The microarchitectures whose own events are known. Any other has its architectural events. */
#pragma once

#include "common/uapi/pmu.h"

/* A bit each, so that a table's row can name several. */
enum pmu_core {
	CORE_OTHER_INTEL = 1 << 0,
	CORE_SKYLAKE = 1 << 1,
	CORE_SUNNY_COVE = 1 << 2,
	CORE_GOLDEN_COVE = 1 << 3,
	CORE_REDWOOD_COVE = 1 << 4,
	CORE_LION_COVE = 1 << 5,
	CORE_COUGAR_COVE = 1 << 6,
	CORE_COYOTE_COVE = 1 << 7,
	CORE_GRACEMONT = 1 << 8,
	CORE_CRESTMONT = 1 << 9,
	CORE_SKYMONT = 1 << 10,
	CORE_DARKMONT = 1 << 11,
	CORE_ARCTIC_WOLF = 1 << 12,
	CORE_OTHER_AMD = 1 << 13,
	CORE_BULLDOZER = 1 << 14,
	CORE_ZEN1 = 1 << 15,
	CORE_ZEN2 = 1 << 16,
	CORE_ZEN3 = 1 << 17,
	CORE_ZEN4 = 1 << 18,
	CORE_ZEN5 = 1 << 19,
};

/* The cores from @first to @last, in the order above. */
#define CORES(first, last) (2 * CORE_##last - CORE_##first)

#define CORES_INTEL CORES(OTHER_INTEL, ARCTIC_WOLF)
#define CORES_AMD CORES(OTHER_AMD, ZEN5)

enum pmu_core pmu_core(const struct pmc_pmu *pmu);
