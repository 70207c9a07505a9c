// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "common/pmu/cores.h"

#define NATIVE_MODEL_MASK 0xffffff
#define NATIVE_CRESTMONT 2

/* Sources: intel/perfmon's mapfile.csv, and Linux's intel-family.h and cpu/amd.c. */
struct model_range {
	uint8_t family, first, last;
	enum pmu_core core;
	enum pmu_core efficiency_core; /* of a hybrid part */
};

static const struct model_range intel_models[] = {
	{ 6, 0x4e, 0x4e, CORE_SKYLAKE },
	{ 6, 0x55, 0x55, CORE_SKYLAKE },
	{ 6, 0x5e, 0x5e, CORE_SKYLAKE },
	{ 6, 0x6a, 0x6a, CORE_SUNNY_COVE },
	{ 6, 0x6c, 0x6c, CORE_SUNNY_COVE },
	{ 6, 0x7d, 0x7e, CORE_SUNNY_COVE },
	{ 6, 0x8c, 0x8d, CORE_SUNNY_COVE },
	{ 6, 0x8e, 0x8e, CORE_SKYLAKE },
	{ 6, 0x8f, 0x8f, CORE_GOLDEN_COVE },
	{ 6, 0x97, 0x97, CORE_GOLDEN_COVE, CORE_GRACEMONT },
	{ 6, 0x9a, 0x9a, CORE_GOLDEN_COVE, CORE_GRACEMONT },
	{ 6, 0x9e, 0x9e, CORE_SKYLAKE },
	{ 6, 0xa5, 0xa6, CORE_SKYLAKE },
	{ 6, 0xa7, 0xa7, CORE_SUNNY_COVE },
	{ 6, 0xaa, 0xaa, CORE_REDWOOD_COVE, CORE_CRESTMONT },
	{ 6, 0xac, 0xac, CORE_REDWOOD_COVE, CORE_CRESTMONT },
	{ 6, 0xad, 0xae, CORE_REDWOOD_COVE },
	{ 6, 0xaf, 0xaf, CORE_CRESTMONT },
	{ 6, 0xb5, 0xb5, CORE_REDWOOD_COVE, CORE_CRESTMONT },
	{ 6, 0xb6, 0xb6, CORE_CRESTMONT },
	{ 6, 0xb7, 0xb7, CORE_GOLDEN_COVE, CORE_GRACEMONT },
	{ 6, 0xba, 0xba, CORE_GOLDEN_COVE, CORE_GRACEMONT },
	{ 6, 0xbd, 0xbd, CORE_LION_COVE, CORE_SKYMONT },
	{ 6, 0xbe, 0xbe, CORE_GRACEMONT },
	{ 6, 0xbf, 0xbf, CORE_GOLDEN_COVE, CORE_GRACEMONT },
	{ 6, 0xc5, 0xc6, CORE_LION_COVE, CORE_SKYMONT },
	{ 6, 0xcc, 0xcc, CORE_COUGAR_COVE, CORE_DARKMONT },
	{ 6, 0xcf, 0xcf, CORE_GOLDEN_COVE },
	{ 6, 0xd5, 0xd5, CORE_COUGAR_COVE, CORE_DARKMONT },
	{ 6, 0xd7, 0xd7, CORE_GOLDEN_COVE },
	{ 6, 0xdd, 0xdd, CORE_DARKMONT },
	{ 6, 0xe5, 0xe5, CORE_COUGAR_COVE, CORE_DARKMONT },
	{ 18, 0x01, 0x01, CORE_COYOTE_COVE, CORE_ARCTIC_WOLF },
	{ 18, 0x03, 0x03, CORE_COYOTE_COVE, CORE_ARCTIC_WOLF },
	{ .core = CORE_OTHER_INTEL },
};

static const struct model_range amd_models[] = {
	{ 0x15, 0x00, 0xff, CORE_BULLDOZER }, { 0x17, 0x00, 0x2f, CORE_ZEN1 },
	{ 0x17, 0x30, 0x4f, CORE_ZEN2 },      { 0x17, 0x50, 0x5f, CORE_ZEN1 },
	{ 0x17, 0x60, 0xaf, CORE_ZEN2 },      { 0x19, 0x00, 0x0f, CORE_ZEN3 },
	{ 0x19, 0x10, 0x1f, CORE_ZEN4 },      { 0x19, 0x20, 0x5f, CORE_ZEN3 },
	{ 0x19, 0x60, 0xaf, CORE_ZEN4 },      { 0x1a, 0x00, 0x2f, CORE_ZEN5 },
	{ 0x1a, 0x40, 0x4f, CORE_ZEN5 },      { 0x1a, 0x60, 0x7f, CORE_ZEN5 },
	{ 0x1a, 0xd0, 0xd7, CORE_ZEN5 },      { .core = CORE_OTHER_AMD },
};

enum pmu_core pmu_core(const struct pmc_pmu *pmu)
{
	const struct model_range *range = pmu->vendor == PMC_VENDOR_AMD ? amd_models : intel_models;

	while (range->family && (range->family != pmu->family || pmu->model < range->first ||
				 pmu->model > range->last))
		range++;
	if (!range->efficiency_core || pmu->core_type >> PMC_CORE_TYPE_SHIFT != PMC_EFFICIENCY_CORE)
		return range->core;
	/* Arrow Lake H has a third kind of core. */
	if ((pmu->core_type & NATIVE_MODEL_MASK) == NATIVE_CRESTMONT)
		return CORE_CRESTMONT;
	return range->efficiency_core;
}
