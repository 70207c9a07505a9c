// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/events/cpus.h"

#include "common/pmu/cores.h"
#include "user/base/text.h"

#define WIDTH 48
#define THREE_FIXED 0x7
#define FIRST_SEVEN_EVENTS 0x7f

#define P_CORE (PMC_PERFORMANCE_CORE << PMC_CORE_TYPE_SHIFT)
#define E_CORE (PMC_EFFICIENCY_CORE << PMC_CORE_TYPE_SHIFT)
#define VERSION_6 (PMC_SECOND_UMASK | PMC_EQUAL_COMPARISON)

static const struct named_cpu {
	const char *name, *core_name;
	uint8_t family, model, counters;
	uint32_t features, core_type, stepping;
} cpus[] = {
	{ "skylake", "Skylake", 6, 0x5e, 4, PMC_ANY_THREAD },
	{ "skylake-server", "Skylake", 6, 0x55, 4, PMC_ANY_THREAD, .stepping = 4 },
	{ "cascadelake", "Skylake", 6, 0x55, 4, PMC_ANY_THREAD, .stepping = 7 },
	{ "icelake", "Sunny Cove", 6, 0x7e, 8 },
	{ "icelake-server", "Sunny Cove", 6, 0x6a, 8 },
	{ "tigerlake", "Sunny Cove", 6, 0x8c, 8 },
	{ "alderlake", "Golden Cove", 6, 0x97, 8, 0, P_CORE },
	{ "alderlake-e", "Gracemont", 6, 0x97, 6, 0, E_CORE },
	{ "raptorlake", "Golden Cove", 6, 0xb7, 8, 0, P_CORE },
	{ "raptorlake-e", "Gracemont", 6, 0xb7, 6, 0, E_CORE },
	{ "sapphirerapids", "Golden Cove", 6, 0x8f, 8 },
	{ "emeraldrapids", "Golden Cove", 6, 0xcf, 8 },
	{ "meteorlake", "Redwood Cove", 6, 0xaa, 8, 0, P_CORE },
	{ "meteorlake-e", "Crestmont", 6, 0xaa, 8, 0, E_CORE },
	{ "graniterapids", "Redwood Cove", 6, 0xad, 8 },
	{ "sierraforest", "Crestmont", 6, 0xaf, 8 },
	{ "lunarlake", "Lion Cove", 6, 0xbd, 8, VERSION_6, P_CORE },
	{ "lunarlake-e", "Skymont", 6, 0xbd, 8, VERSION_6, E_CORE },
	{ "arrowlake", "Lion Cove", 6, 0xc6, 8, VERSION_6, P_CORE },
	{ "arrowlake-e", "Skymont", 6, 0xc6, 8, VERSION_6, E_CORE },
	{ "pantherlake", "Cougar Cove", 6, 0xcc, 8, VERSION_6, P_CORE },
	{ "pantherlake-e", "Darkmont", 6, 0xcc, 8, VERSION_6, E_CORE },
	{ "clearwaterforest", "Darkmont", 6, 0xdd, 8, VERSION_6 },
	{ "novalake", "Coyote Cove", 18, 0x01, 8, VERSION_6, P_CORE },
	{ "novalake-e", "Arctic Wolf", 18, 0x01, 8, VERSION_6, E_CORE },
	{ "zen1", "Zen", 0x17, 0x01, 6, PMC_MERGE_PAIRS },
	{ "zen2", "Zen 2", 0x17, 0x31, 6, PMC_MERGE_PAIRS },
	{ "zen3", "Zen 3", 0x19, 0x01, 6, PMC_MERGE_PAIRS },
	{ "zen4", "Zen 4", 0x19, 0x11, 6, PMC_MERGE_PAIRS },
	{ "zen5", "Zen 5", 0x1a, 0x02, 6, PMC_MERGE_PAIRS },
};

static struct pmc_pmu pmu_of(const struct named_cpu *cpu)
{
	bool amd = cpu->features & PMC_MERGE_PAIRS;

	return (struct pmc_pmu){
		.vendor = amd ? PMC_VENDOR_AMD : PMC_VENDOR_INTEL,
		.family = cpu->family,
		.model = cpu->model,
		.stepping = cpu->stepping,
		.core_type = cpu->core_type,
		.version = 1,
		.general = (1U << cpu->counters) - 1,
		.fixed = amd ? 0 : THREE_FIXED,
		.width = WIDTH,
		.features = cpu->features | (cpu->core_type ? PMC_HYBRID : 0),
		.architectural = amd ? 0 : FIRST_SEVEN_EVENTS,
	};
}

bool cpus_find(const char *name, struct pmc_pmu *pmu, GError **error)
{
	g_autoptr(GString) names = g_string_new(nullptr);

	for (size_t i = 0; i < G_N_ELEMENTS(cpus); i++) {
		if (!g_ascii_strcasecmp(cpus[i].name, name)) {
			*pmu = pmu_of(&cpus[i]);
			return true;
		}
		g_string_append_printf(names, " %s", cpus[i].name);
	}
	return reject(error, "unknown CPU '%s'; choose one of%s", name, names->str);
}

const char *cpus_name(size_t index)
{
	return index < G_N_ELEMENTS(cpus) ? cpus[index].name : nullptr;
}

static const struct named_cpu *with_same_core(const struct pmc_pmu *pmu)
{
	for (size_t i = 0; i < G_N_ELEMENTS(cpus); i++) {
		struct pmc_pmu known = pmu_of(&cpus[i]);

		if (pmu_core(&known) == pmu_core(pmu))
			return &cpus[i];
	}
	return nullptr;
}

void cpus_assume_counters(struct pmc_pmu *pmu)
{
	const struct named_cpu *known = with_same_core(pmu);
	struct named_cpu cpu;

	if (!known)
		return;
	cpu = *known;
	cpu.family = pmu->family;
	cpu.model = pmu->model;
	cpu.stepping = pmu->stepping;
	cpu.core_type = pmu->core_type;
	*pmu = pmu_of(&cpu);
}

const char *cpus_core_name(const struct pmc_pmu *pmu)
{
	const struct named_cpu *known = with_same_core(pmu);

	return known ? known->core_name
		     : interned("family %u, model 0x%x", pmu->family, pmu->model);
}

const char *cpus_summary(const struct pmc_pmu *pmu)
{
	g_autoptr(GString) text = g_string_new(cpus_core_name(pmu));

	if (!pmu->version)
		return interned("%s, no counters", text->str);
	g_string_append_printf(text, ", %d programmable", __builtin_popcount(pmu->general));
	if (pmu->fixed)
		g_string_append_printf(text, " and %d fixed", __builtin_popcount(pmu->fixed));
	return g_intern_string(g_string_append(text, " counters")->str);
}
