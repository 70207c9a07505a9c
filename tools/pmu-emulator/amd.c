// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* AMD's core counters: PerfCtrExtCore, and from version 2 PerfMonV2's global registers. */
#include "tools/pmu-emulator/pmu.h"

#define MSR_GLOBAL_STATUS 0xc0000300
#define MSR_GLOBAL_CTL 0xc0000301
#define MSR_GLOBAL_STATUS_CLR 0xc0000302
#define MSR_GLOBAL_STATUS_SET 0xc0000303
#define MSR_LEGACY_CTL0 0xc0010000
#define MSR_LEGACY_CTR0 0xc0010004
#define MSR_PERF_CTL0 0xc0010200
#define MSR_RAPL_PWR_UNIT 0xc0010299
#define MSR_CORE_ENERGY_STAT 0xc001029a
#define MSR_PKG_ENERGY_STAT 0xc001029b

#define LEAF_FEATURES 0x80000001
#define LEAF_POWER 0x80000007
#define LEAF_PERFMON 0x80000022
#define FEATURE_PERFCTR_CORE BIT(23)
#define FEATURE_RAPL BIT(14)
#define FEATURE_PERFMON_V2 BIT(0)

#define LEGACY_COUNTERS 4
#define CORE_SHARE 2

#define SELECT_LONG_EVENT (SELECT_EVENT | LOW_BITS(4) << 32)
#define SELECT_GUEST_ONLY BIT(40)
#define SELECT_HOST_ONLY BIT(41)
#define SELECT_BITS                                                                                \
	(SELECT_ENCODING | SELECT_USER | SELECT_KERNEL | SELECT_INTERRUPT | SELECT_ENABLE |        \
	 SELECT_GUEST_ONLY | SELECT_HOST_ONLY)

#define EVENT_FLOPS 0x003
#define EVENT_CYCLES 0x076
#define EVENT_INSTRUCTIONS 0x0c0
#define EVENT_MERGE SELECT_LONG_EVENT

static void amend_cpuid(const struct core *core, uint32_t leaf, uint32_t subleaf,
			struct cpuid *result)
{
	(void)subleaf;
	if (leaf == LEAF_FEATURES)
		result->ecx |= FEATURE_PERFCTR_CORE;
	else if (leaf == LEAF_POWER)
		result->edx |= FEATURE_RAPL;
	else if (leaf == LEAF_PERFMON && core->version >= 2)
		*result = (struct cpuid){ .eax = FEATURE_PERFMON_V2, .ebx = core->general };
}

static struct msr find_global(struct pmu *pmu, uint32_t number)
{
	uint64_t counters = counter_bits(pmu->core);

	switch (number) {
	case MSR_GLOBAL_STATUS:
		return (struct msr){ MSR_CONSTANT, .bits = pmu->global_status };
	case MSR_GLOBAL_CTL:
		return (struct msr){ MSR_PLAIN, &pmu->global_control, counters };
	case MSR_GLOBAL_STATUS_CLR: /* Linux's NMI handler sets every bit */
		return (struct msr){ MSR_CLEARING, &pmu->global_status, UINT64_MAX };
	case MSR_GLOBAL_STATUS_SET:
		return (struct msr){ MSR_SETTING, &pmu->global_status, counters };
	default:
		return (struct msr){ MSR_MISSING };
	}
}

/* Selects and counters alternate. */
static struct msr find_in_bank(struct pmu *pmu, unsigned int position)
{
	if (position % 2)
		return (struct msr){ MSR_TRUNCATING, &pmu->counter[position / 2],
				     LOW_BITS(COUNTER_WIDTH) };
	return (struct msr){ MSR_PLAIN, &pmu->select[position / 2], SELECT_BITS };
}

static struct msr find_msr(struct pmu *pmu, uint32_t number)
{
	if (number - MSR_PERF_CTL0 < 2 * pmu->core->general)
		return find_in_bank(pmu, number - MSR_PERF_CTL0);
	if (number - MSR_LEGACY_CTL0 < LEGACY_COUNTERS)
		return find_in_bank(pmu, 2 * (number - MSR_LEGACY_CTL0));
	if (number - MSR_LEGACY_CTR0 < LEGACY_COUNTERS)
		return find_in_bank(pmu, 2 * (number - MSR_LEGACY_CTR0) + 1);
	if (number == MSR_RAPL_PWR_UNIT)
		return energy_unit();
	if (number == MSR_CORE_ENERGY_STAT)
		return energy(pmu, CORE_SHARE);
	if (number == MSR_PKG_ENERGY_STAT)
		return energy(pmu, 1);
	return pmu->core->version >= 2 ? find_global(pmu, number) : (struct msr){ MSR_MISSING };
}

static bool counts(uint64_t select, uint64_t event)
{
	return select & SELECT_ENABLE && (select & SELECT_LONG_EVENT) == event;
}

static bool is_merged(const struct pmu *pmu, unsigned int counter)
{
	return counter % 2 == 0 && counts(pmu->select[counter + 1], EVENT_MERGE);
}

static uint64_t rate(uint64_t select)
{
	uint64_t encoding = select & SELECT_ENCODING;

	if ((select & (SELECT_GUEST_ONLY | SELECT_HOST_ONLY)) == SELECT_GUEST_ONLY)
		return 0;
	switch (encoding) {
	case EVENT_MERGE:
		return 0;
	case EVENT_INSTRUCTIONS:
		return RATE_INSTRUCTIONS;
	case EVENT_CYCLES:
		return RATE_CYCLES;
	default:
		return made_up_rate(encoding);
	}
}

static struct task task(const struct pmu *pmu, unsigned int counter)
{
	uint64_t select = pmu->select[counter];
	struct task selected = selected_task(select, rate(select));

	selected.merged = is_merged(pmu, counter);
	/* A processor would miscount in silence. */
	if (counts(select, EVENT_FLOPS) && !selected.merged)
		fail_run("event 0x003 needs an even counter, with Merge already on the next");
	return selected;
}

static bool rdpmc(const struct pmu *pmu, uint32_t selector, uint64_t *value)
{
	if (selector >= pmu->core->general)
		return false;
	*value = pmu->counter[selector];
	if (is_merged(pmu, selector))
		*value |= pmu->counter[selector + 1] << COUNTER_WIDTH;
	return true;
}

static const struct vendor amd = { amend_cpuid, find_msr, task, rdpmc };

const struct core zen3 = { .vendor = &amd, .version = 1, .general = 6 };
const struct core zen4 = { .vendor = &amd, .version = 2, .general = 6 };
