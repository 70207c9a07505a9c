// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Intel's architectural performance monitoring, versions 4 and 5. */
#include "tools/pmu-emulator/pmu.h"

enum {
	MSR_SMI_COUNT = 0x34,
	MSR_PMC0 = 0xc1,
	MSR_PERFEVTSEL0 = 0x186,
	MSR_OFFCORE_RSP0 = 0x1a6,
	MSR_OFFCORE_RSP1 = 0x1a7,
	MSR_FIXED_CTR0 = 0x309,
	MSR_PERF_METRICS = 0x329,
	MSR_PERF_CAPABILITIES = 0x345,
	MSR_FIXED_CTR_CTRL = 0x38d,
	MSR_GLOBAL_STATUS = 0x38e,
	MSR_GLOBAL_CTRL = 0x38f,
	MSR_GLOBAL_STATUS_RESET = 0x390,
	MSR_GLOBAL_STATUS_SET = 0x391,
	MSR_PEBS_ENABLE = 0x3f1,
	MSR_PEBS_LD_LAT = 0x3f6,
	MSR_PEBS_FRONTEND = 0x3f7,
	MSR_A_PMC0 = 0x4c1,
	MSR_RAPL_POWER_UNIT = 0x606,
	MSR_PKG_ENERGY_STATUS = 0x611,
	MSR_DRAM_ENERGY_STATUS = 0x619,
};

enum {
	LEAF_FEATURES = 1,
	LEAF_MORE_FEATURES = 7,
	LEAF_PERFMON = 0xa,
	LEAF_HYBRID = 0x1a
};

#define FEATURE_PDCM BIT(15)
#define FEATURE_HYBRID BIT(15)
#define ANY_THREAD_DEPRECATED BIT(15)
#define ARCHITECTURAL_EVENTS 7
#define CAPABILITY_FULL_WIDTH BIT(13)
#define CAPABILITY_METRICS BIT(15)
#define GLOBAL_METRICS BIT(48)
#define STATUS_OTHER_FLAGS (LOW_BITS(6) << 58)
#define SELECT_ANY_THREAD BIT(21)
#define RDPMC_FIXED BIT(30)
#define RDPMC_METRICS BIT(29)

#define FIXED_FIELD_BITS 4
enum {
	FIXED_KERNEL = 1,
	FIXED_USER = 2,
	FIXED_ANY_THREAD = 4,
	FIXED_INTERRUPT = 8
};

#define UNCONSTRAINED_COUNTERS 4
#define DRAM_SHARE 4

/* The fixed counters, and the encodings of the same events. */
static const struct {
	uint64_t encoding, rate;
} fixed_events[] = {
	{ 0x00c0, RATE_INSTRUCTIONS },
	{ 0x003c, RATE_CYCLES },
	{ 0x013c, RATE_REF_CYCLES },
	{ 0x01a4, RATE_SLOTS },
};

static bool has_any_thread(const struct core *core)
{
	return core->version < 5;
}

/* A hybrid processor lists only the counters that both its kinds of core have. */
static struct cpuid perfmon_leaf(const struct core *core)
{
	const struct core *listed = core->hybrid_type ? &gracemont : core;
	struct cpuid leaf = {
		.eax = ARCHITECTURAL_EVENTS << 24 | COUNTER_WIDTH << 16 | listed->general << 8 |
		       core->version,
		.edx = COUNTER_WIDTH << 5 | listed->fixed,
	};

	if (!has_any_thread(core)) {
		leaf.ecx = LOW_BITS(listed->fixed);
		leaf.edx |= ANY_THREAD_DEPRECATED;
	}
	return leaf;
}

static void amend_cpuid(const struct core *core, uint32_t leaf, uint32_t subleaf,
			struct cpuid *result)
{
	if (leaf == LEAF_FEATURES)
		result->ecx |= FEATURE_PDCM;
	else if (leaf == LEAF_MORE_FEATURES && !subleaf && core->hybrid_type)
		result->edx |= FEATURE_HYBRID;
	else if (leaf == LEAF_PERFMON)
		*result = perfmon_leaf(core);
	else if (leaf == LEAF_HYBRID && core->hybrid_type)
		*result = (struct cpuid){ .eax = core->hybrid_type << 24 | 1 };
}

static uint64_t fixed_control_bits(const struct core *core)
{
	uint64_t field = FIXED_KERNEL | FIXED_USER | FIXED_INTERRUPT, bits = 0;

	if (has_any_thread(core))
		field |= FIXED_ANY_THREAD;
	for (unsigned int i = 0; i < core->fixed; i++)
		bits |= field << FIXED_FIELD_BITS * i;
	return bits;
}

static struct msr find_in_banks(struct pmu *pmu, uint32_t number)
{
	const struct core *core = pmu->core;
	uint64_t select_bits = UINT32_MAX & ~(has_any_thread(core) ? 0 : SELECT_ANY_THREAD);
	uint64_t width = LOW_BITS(COUNTER_WIDTH), *fixed = &pmu->counter[FIRST_FIXED];

	if (number - MSR_PMC0 < core->general)
		return (struct msr){ MSR_SIGN_EXTENDING, &pmu->counter[number - MSR_PMC0], width };
	if (number - MSR_A_PMC0 < core->general)
		return (struct msr){ MSR_PLAIN, &pmu->counter[number - MSR_A_PMC0], width };
	if (number - MSR_PERFEVTSEL0 < core->general)
		return (struct msr){ MSR_PLAIN, &pmu->select[number - MSR_PERFEVTSEL0],
				     select_bits };
	if (number - MSR_FIXED_CTR0 < core->fixed)
		return (struct msr){ MSR_PLAIN, &fixed[number - MSR_FIXED_CTR0], width };
	if (number == MSR_PERF_METRICS && core->metrics)
		return (struct msr){ MSR_PLAIN, &pmu->metrics, UINT64_MAX };
	for (unsigned int i = 0; i < MAX_EXTRA_REGISTERS; i++)
		if (number == core->extra[i].msr)
			return (struct msr){ MSR_PLAIN, &pmu->extra[i], core->extra[i].valid };
	return (struct msr){ MSR_MISSING };
}

static struct msr find_msr(struct pmu *pmu, uint32_t number)
{
	const struct core *core = pmu->core;
	uint64_t global = counter_bits(core) | (core->metrics ? GLOBAL_METRICS : 0);
	uint64_t capabilities = CAPABILITY_FULL_WIDTH | (core->metrics ? CAPABILITY_METRICS : 0);

	switch (number) {
	case MSR_SMI_COUNT:
		return (struct msr){ MSR_CONSTANT, .bits = pmu->smi_count };
	case MSR_PERF_CAPABILITIES:
		return (struct msr){ MSR_CONSTANT, .bits = capabilities };
	case MSR_FIXED_CTR_CTRL:
		return (struct msr){ MSR_PLAIN, &pmu->fixed_control, fixed_control_bits(core) };
	case MSR_GLOBAL_STATUS:
		return (struct msr){ MSR_CONSTANT, .bits = pmu->global_status };
	case MSR_GLOBAL_CTRL:
		return (struct msr){ MSR_PLAIN, &pmu->global_control, global };
	case MSR_GLOBAL_STATUS_RESET:
		return (struct msr){ MSR_CLEARING, &pmu->global_status,
				     global | STATUS_OTHER_FLAGS };
	case MSR_GLOBAL_STATUS_SET:
		return (struct msr){ MSR_SETTING, &pmu->global_status, global };
	case MSR_PEBS_ENABLE:
		return (struct msr){ MSR_PLAIN, &pmu->pebs_enable, counter_bits(core) };
	case MSR_RAPL_POWER_UNIT:
		return energy_unit();
	case MSR_PKG_ENERGY_STATUS:
		return energy(pmu, 1);
	case MSR_DRAM_ENERGY_STATUS:
		return energy(pmu, DRAM_SHARE);
	default:
		return find_in_banks(pmu, number);
	}
}

/* The broad rules of Linux's intel_glc_event_constraints. */
static bool needs_low_counter(uint8_t event)
{
	return (event < 0x90 && event != 0x2e && event != 0x3c) || (event >= 0xd0 && event <= 0xdf);
}

static uint64_t general_rate(const struct pmu *pmu, unsigned int counter)
{
	const struct core *core = pmu->core;
	uint64_t encoding = pmu->select[counter] & SELECT_ENCODING;
	uint8_t event = encoding & SELECT_EVENT;

	/* Event 0 is only software's name for the fixed counters. */
	if (!event)
		return 0;
	if (core->constrained && counter >= UNCONSTRAINED_COUNTERS && needs_low_counter(event))
		return 0;
	for (size_t i = 0; i < sizeof(fixed_events) / sizeof(*fixed_events); i++)
		if (encoding == fixed_events[i].encoding)
			return fixed_events[i].rate;
	for (unsigned int i = 0; i < MAX_EXTRA_REGISTERS; i++)
		if ((encoding & SELECT_EVENT_AND_UMASK) == core->extra[i].event_and_umask)
			return made_up_rate(encoding + pmu->extra[i]);
	return made_up_rate(encoding);
}

static struct task task(const struct pmu *pmu, unsigned int counter)
{
	unsigned int fixed = counter - FIRST_FIXED;
	uint64_t field;

	if (counter < FIRST_FIXED)
		return selected_task(pmu->select[counter], general_rate(pmu, counter));
	field = pmu->fixed_control >> FIXED_FIELD_BITS * fixed;
	return (struct task){
		.rate = fixed_events[fixed].rate,
		.user = field & FIXED_USER,
		.kernel = field & FIXED_KERNEL,
		.interrupt = field & FIXED_INTERRUPT,
	};
}

static bool rdpmc(const struct pmu *pmu, uint32_t selector, uint64_t *value)
{
	if (selector < pmu->core->general)
		*value = pmu->counter[selector];
	else if (selector - RDPMC_FIXED < pmu->core->fixed)
		*value = pmu->counter[FIRST_FIXED + selector - RDPMC_FIXED];
	else if (selector == RDPMC_METRICS && pmu->core->metrics)
		*value = pmu->metrics;
	else
		return false;
	return true;
}

static const struct vendor intel = { amend_cpuid, find_msr, task, rdpmc };

/* The extra registers' valid bits are those of Linux's arch/x86/events/intel/core.c. */
const struct core skylake = {
	.vendor = &intel,
	.version = 4,
	.general = 4,
	.fixed = 3,
	.extra = {
		{ MSR_OFFCORE_RSP0, 0x3fffff8fff, 0x01b7 },
		{ MSR_OFFCORE_RSP1, 0x3fffff8fff, 0x01bb },
		{ MSR_PEBS_LD_LAT, 0xffff, 0x01cd },
		{ MSR_PEBS_FRONTEND, 0x7fff17, 0x01c6 },
	},
};

const struct core golden_cove = {
	.vendor = &intel,
	.version = 5,
	.general = 8,
	.fixed = 4,
	.hybrid_type = 0x40,
	.metrics = true,
	.constrained = true,
	.extra = {
		{ MSR_OFFCORE_RSP0, 0x3fffffffff, 0x012a },
		{ MSR_OFFCORE_RSP1, 0x3fffffffff, 0x012b },
		{ MSR_PEBS_LD_LAT, 0xffff, 0x01cd },
		{ MSR_PEBS_FRONTEND, 0x7fff1f, 0x01c6 },
	},
};

const struct core gracemont = {
	.vendor = &intel,
	.version = 5,
	.general = 6,
	.fixed = 3,
	.hybrid_type = 0x20,
	.extra = {
		{ MSR_OFFCORE_RSP0, 0x3fffffffff, 0x01b7 },
		{ MSR_OFFCORE_RSP1, 0x3fffffffff, 0x02b7 },
		{ MSR_PEBS_LD_LAT, 0xffff, 0x05d0 },
	},
};
