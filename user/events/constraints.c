// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/events/constraints.h"

#include "common/pmu/cores.h"

#define ANY_COUNTER 0xff
#define FIRST_FOUR 0x0f
#define NEEDS_PEBS 0x100
#define NEEDS_UNKNOWN_REGISTER 0x200

#define EVENTS(first, last) SELECT_EVENT, first, last
#define EVENT(event) EVENTS(event, event)
#define CODE(umask_and_event) SELECT_CODE, umask_and_event, umask_and_event

/*
 * The first row that matches decides, and no row means any counter. Sources: the Counter fields of
 * intel/perfmon and the constraint tables of Linux's drivers, taking the stricter of the two.
 */
static const struct rule {
	uint32_t cores;
	uint16_t bits, first, last;
	uint16_t counters;
} rules[] = {
	{ CORES(OTHER_INTEL, COYOTE_COVE), CODE(0x01cd), NEEDS_PEBS },
	{ CORES(OTHER_INTEL, COYOTE_COVE), CODE(0x02cd), NEEDS_PEBS },
	{ CORES(GRACEMONT, DARKMONT), CODE(0x05d0), NEEDS_PEBS },
	{ CORES(GRACEMONT, DARKMONT), CODE(0x06d0), NEEDS_PEBS },
	{ CORE_OTHER_INTEL, EVENT(0xb7), NEEDS_UNKNOWN_REGISTER },
	{ CORE_OTHER_INTEL, CODE(0x01bb), NEEDS_UNKNOWN_REGISTER },
	{ CORES(CRESTMONT, DARKMONT), EVENT(0x27), NEEDS_UNKNOWN_REGISTER },
	{ CORE_COYOTE_COVE, EVENT(0xd6), NEEDS_UNKNOWN_REGISTER },

	{ CORES_INTEL, EVENT(0x2e), ANY_COUNTER },
	{ CORES_INTEL, EVENT(0x3c), ANY_COUNTER },
	{ CORES(OTHER_INTEL, SKYLAKE), CODE(0x01c0), 1 << 1 },

	{ CORE_OTHER_INTEL, CODE(0x0148), 1 << 2 },
	{ CORE_OTHER_INTEL, CODE(0x02a3), 1 << 2 },
	{ CORE_OTHER_INTEL, CODE(0x08a3), 1 << 2 },
	{ CORE_OTHER_INTEL, CODE(0x0ca3), 1 << 2 },
	{ CORE_OTHER_INTEL, EVENTS(0xc0, 0xc5), ANY_COUNTER },
	{ CORE_OTHER_INTEL, EVENTS(0x00, 0xff), FIRST_FOUR },

	{ CORE_SKYLAKE, EVENTS(0xb7, 0xbb), FIRST_FOUR },
	{ CORE_SKYLAKE, EVENTS(0xc4, 0xc6), FIRST_FOUR },
	{ CORE_SKYLAKE, EVENTS(0xd0, 0xd4), FIRST_FOUR },

	{ CORES(SUNNY_COVE, REDWOOD_COVE), CODE(0x04a3), ANY_COUNTER },
	{ CORES(SUNNY_COVE, REDWOOD_COVE), CODE(0x10a3), ANY_COUNTER },
	{ CORE_SUNNY_COVE, CODE(0x14a3), ANY_COUNTER },
	{ CORES(SUNNY_COVE, REDWOOD_COVE), EVENT(0xa3), FIRST_FOUR },
	{ CORE_SUNNY_COVE, EVENTS(0x03, 0x0a), FIRST_FOUR },
	{ CORE_SUNNY_COVE, EVENTS(0x1f, 0x56), FIRST_FOUR },
	{ CORE_SUNNY_COVE, EVENTS(0x60, 0x8b), FIRST_FOUR },
	{ CORE_SUNNY_COVE, EVENTS(0xa8, 0xb0), FIRST_FOUR },
	{ CORE_SUNNY_COVE, EVENTS(0xb7, 0xbd), FIRST_FOUR },
	{ CORE_SUNNY_COVE, EVENTS(0xd0, 0xe6), FIRST_FOUR },
	{ CORE_SUNNY_COVE, EVENTS(0xef, 0xf4), FIRST_FOUR },

	{ CORES(GOLDEN_COVE, COYOTE_COVE), CODE(0x04a4), 1 << 0 },
	{ CORES(GOLDEN_COVE, COYOTE_COVE), CODE(0x08a4), 1 << 0 },
	{ CORES(GOLDEN_COVE, COYOTE_COVE), EVENTS(0xd0, 0xdf), FIRST_FOUR },
	{ CORES(GOLDEN_COVE, REDWOOD_COVE), EVENTS(0x01, 0x8f), FIRST_FOUR },
	{ CORES(GOLDEN_COVE, REDWOOD_COVE), EVENT(0xce), 1 << 0 },

	{ CORES(LION_COVE, COUGAR_COVE), EVENT(0x48), 1 << 2 },
	{ CORES(LION_COVE, COUGAR_COVE), EVENT(0x75), 1 << 2 },
	{ CORES(LION_COVE, COUGAR_COVE), CODE(0x08a3), 1 << 2 },
	{ CORES(LION_COVE, COUGAR_COVE), CODE(0x0ca3), 1 << 2 },
	{ CORES(LION_COVE, COUGAR_COVE), EVENT(0x20), FIRST_FOUR },
	{ CORES(LION_COVE, COUGAR_COVE), EVENTS(0x2a, 0x2b), FIRST_FOUR },
	{ CORES(LION_COVE, COUGAR_COVE), CODE(0x00e0), FIRST_FOUR },
	{ CORES(LION_COVE, COYOTE_COVE), CODE(0x10a4), 1 << 3 },
	{ CORES(LION_COVE, COYOTE_COVE), CODE(0x01b1), 1 << 3 },
	{ CORE_COYOTE_COVE, EVENT(0x46), FIRST_FOUR },
	{ CORE_COYOTE_COVE, EVENT(0x48), FIRST_FOUR },
	{ CORE_COYOTE_COVE, EVENT(0x75), FIRST_FOUR },

	{ CORE_BULLDOZER, EVENTS(0x00, 0x1f), 1 << 3 },
	{ CORE_BULLDOZER, EVENT(0x76), 0x07 },
	{ CORE_BULLDOZER, EVENTS(0xc0, 0xc5), ANY_COUNTER },
	{ CORE_BULLDOZER, EVENTS(0x20, 0xff), 1 << 0 },
};

/* Intel's event 0 names a fixed counter by its unit mask. */
static const struct fixed_event {
	uint32_t cores;
	uint16_t code, programmable;
	uint32_t fixed;
} fixed_events[] = {
	{ CORES_INTEL, 0x0100, 0x00c0, 1 << 0 }, /* instructions */
	{ CORES_INTEL, 0x0200, 0x003c, 1 << 1 }, /* cycles */
	{ CORES_INTEL, 0x0300, 0x0000, 1 << 2 }, /* reference cycles: 0x013c may tick slower */
	{ CORES(SUNNY_COVE, COYOTE_COVE), 0x0400, 0x01a4 }, /* slots */
	{ CORES(SKYMONT, ARCTIC_WOLF), 0x0500, 0x0073 },    /* bad speculation */
	{ CORES(SKYMONT, ARCTIC_WOLF), 0x0600, 0x019c },    /* front-end bound */
	{ CORES(SKYMONT, ARCTIC_WOLF), 0x0700, 0x02c2 },    /* retiring */
};

static uint32_t allowed_counters(const struct pmc_pmu *pmu, uint64_t select)
{
	enum pmu_core core = pmu_core(pmu);

	for (const struct rule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++)
		if (rule->cores & core && (select & rule->bits) >= rule->first &&
		    (select & rule->bits) <= rule->last)
			return rule->counters;
	return ANY_COUNTER;
}

static bool translate_fixed(const struct pmc_pmu *pmu, struct encoding *encoding, GError **error)
{
	uint64_t modifiers = encoding->select & ~SELECT_CODE;

	for (size_t i = 0; i < G_N_ELEMENTS(fixed_events); i++) {
		const struct fixed_event *event = &fixed_events[i];

		if (event->code != (encoding->select & SELECT_CODE))
			continue;
		if (!(event->cores & pmu_core(pmu)))
			return fail(error, "this CPU has no such fixed counter");
		encoding->fixed = modifiers ? 0 : event->fixed & pmu->fixed;
		if (event->programmable)
			encoding->select = event->programmable | modifiers;
		return true;
	}
	return fail(
		error,
		"event 0 is no event, and PERF_METRICS is not read; use '-e topdown' for those metrics");
}

static bool check_extra(const struct pmc_pmu *pmu, struct encoding *encoding, GError **error)
{
	enum pmu_extra_register msr = pmu_extra_register(pmu, encoding->select);

	if (encoding->extra && !msr)
		return fail(error, "it needs an extra register that is not known for this CPU");
	if (msr && !encoding->extra)
		return reject(error, "it needs a value for its extra register; add %s=VALUE",
			      msr == PMU_FRONT_END ? "frontend" : "offcore_rsp");
	encoding->alone |= msr == PMU_FRONT_END;
	return true;
}

bool constraints_apply(const struct pmc_pmu *pmu, struct encoding *encoding, GError **error)
{
	bool intel = pmu->vendor == PMC_VENDOR_INTEL;
	uint64_t foreign = encoding->select & ~pmu_select_bits(pmu);
	uint32_t allowed;

	if (foreign)
		return fail(error, "this CPU's event-select register lacks the bits 0x%lx",
			    foreign);
	if (intel && !(encoding->select & SELECT_EVENT) && !translate_fixed(pmu, encoding, error))
		return false;
	allowed = allowed_counters(pmu, encoding->select);
	if (allowed == NEEDS_PEBS)
		return fail(error, "it counts only under PEBS sampling; use 'perf mem'");
	if (allowed == NEEDS_UNKNOWN_REGISTER)
		return fail(error, "it needs an extra register that pmcbench does not program");
	if (!check_extra(pmu, encoding, error))
		return false;

	encoding->general = (encoding->general ? encoding->general : allowed) & pmu->general;
	if (intel && !(encoding->select & SELECT_EVENT))
		encoding->general = 0;
	if (!encoding->general && !encoding->fixed)
		return fail(error,
			    "none of the counters that can count it is available on this CPU");
	return true;
}
