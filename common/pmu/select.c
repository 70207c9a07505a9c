// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "common/pmu/select.h"

#include "common/pmu/cores.h"
#include "common/pmu/pmu.h"

#define AMD_RETIRED_FLOPS 0x003

/* Sources: the extra_reg tables in Linux's events/intel/core.c, and intel/perfmon's MSRIndex. */
static const struct extra_event {
	uint32_t cores;
	uint16_t code;
	enum pmu_extra_register msr;
} extra_events[] = {
	{ CORES(SKYLAKE, SUNNY_COVE) | CORES(GRACEMONT, DARKMONT), 0x01b7, PMU_OFFCORE_0 },
	{ CORES(SKYLAKE, SUNNY_COVE), 0x01bb, PMU_OFFCORE_1 },
	{ CORES(GRACEMONT, DARKMONT), 0x02b7, PMU_OFFCORE_1 },
	{ CORES(GOLDEN_COVE, COUGAR_COVE), 0x012a, PMU_OFFCORE_0 },
	{ CORES(GOLDEN_COVE, COUGAR_COVE), 0x012b, PMU_OFFCORE_1 },
	{ CORES(SKYLAKE, GOLDEN_COVE), 0x01c6, PMU_FRONT_END },
	{ CORES(REDWOOD_COVE, COYOTE_COVE), 0x02c6, PMU_FRONT_END },
	{ CORES(REDWOOD_COVE, COYOTE_COVE), 0x03c6, PMU_FRONT_END },
	{ CORES(GOLDEN_COVE, COYOTE_COVE), 0x40ad, PMU_FRONT_END },
	{ CORES(GOLDEN_COVE, COYOTE_COVE), 0x04c2, PMU_FRONT_END },
	{},
};

uint64_t pmu_select_bits(const struct pmc_pmu *pmu)
{
	uint64_t bits = SELECT_CODE | SELECT_EDGE | SELECT_INVERT | SELECT_CMASK;

	if (pmu->vendor == PMC_VENDOR_AMD)
		bits |= SELECT_AMD_EVENT;
	if (pmu->features & PMC_ANY_THREAD)
		bits |= SELECT_ANY_THREAD;
	if (pmu->features & PMC_SECOND_UMASK)
		bits |= SELECT_UMASK2;
	if (pmu->features & PMC_EQUAL_COMPARISON)
		bits |= SELECT_EQUAL;
	return bits;
}

enum pmu_extra_register pmu_extra_register(const struct pmc_pmu *pmu, uint64_t select)
{
	for (const struct extra_event *event = extra_events; event->cores; event++)
		if (event->code == (select & SELECT_CODE) && event->cores & pmu_core(pmu))
			return event->msr;
	return PMU_NO_EXTRA;
}

uint64_t pmu_offcore_select(const struct pmc_pmu *pmu, uint64_t select,
			    enum pmu_extra_register wanted)
{
	for (const struct extra_event *event = extra_events; event->cores; event++)
		if (event->msr == wanted && event->cores & pmu_core(pmu))
			return (select & ~SELECT_CODE) | event->code;
	return select;
}

bool pmu_needs_pair(const struct pmc_pmu *pmu, uint64_t select)
{
	return pmu->features & PMC_MERGE_PAIRS && (select & SELECT_AMD_EVENT) == AMD_RETIRED_FLOPS;
}

static const char *check_extra(const struct pmc_pmu *pmu, const struct pmc_pass *pass,
			       const struct pmc_counter *counter)
{
	enum pmu_extra_register msr = pmu_extra_register(pmu, counter->select);

	if (!msr)
		return counter->extra ? "an event has an extra value but no extra register" : NULL;
	for (const struct pmc_counter *other = pass->counters; other < counter; other++)
		if (pmu_extra_register(pmu, other->select) == msr && other->extra != counter->extra)
			return "two events need different values in one extra register";
	return NULL;
}

/* Takes what @counter needs out of @unused. */
static const char *take_counter(const struct pmc_pmu *pmu, const struct pmc_counter *counter,
				uint32_t *unused)
{
	bool pair = pmu_needs_pair(pmu, counter->select);
	uint32_t needed;

	if (counter->index >= PMU_MAX_GENERAL)
		return "a counter's number is out of range";
	if (pair && counter->index % 2)
		return "an event that needs a pair of counters is on an odd one";
	needed = (pair ? 3U : 1U) << counter->index;
	if (needed & ~*unused)
		return "a counter is used twice, or this CPU lacks it";
	*unused &= ~needed;
	return NULL;
}

const char *pmu_check_pass(const struct pmc_pmu *pmu, const struct pmc_pass *pass)
{
	uint32_t general = pmu->general, fixed = pmu->fixed;
	const char *fault = NULL;

	if (pass->count > PMC_MAX_COUNTERS)
		return "a pass has too many counters";
	for (unsigned int i = 0; i < pass->count && !fault; i++) {
		const struct pmc_counter *counter = &pass->counters[i];

		if (counter->fixed > 1)
			return "a counter is neither fixed nor programmable";
		if (counter->select & ~pmu_select_bits(pmu))
			return "an event sets a bit that this CPU's counters do not offer";
		fault = take_counter(pmu, counter, counter->fixed ? &fixed : &general);
		if (!fault)
			fault = check_extra(pmu, pass, counter);
	}
	return fault;
}
