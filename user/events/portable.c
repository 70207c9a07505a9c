// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/events/portable.h"

#include <linux/perf_event.h>

#define PAPI_PREFIX "PAPI_"

const struct portable_event portable_events[] = {
	{ "time", "TIME_NS", "Elapsed time, from the TSC", EVENT_TIME, "ns", 1 },
	{ "time-us", "", "The same in microseconds", EVENT_TIME, "us", 1000 },
	{ "tsc", "", "Ticks of the time-stamp counter", EVENT_TSC },
	{ "instructions", "TOT_INS", "Instructions retired" },
	{ "cycles", "TOT_CYC cpu-cycles", "Core cycles" },
	{ "ref-cycles", "REF_CYC", "Cycles at the nominal frequency" },
	{ "uops", "", "Micro-operations retired; on AMD, macro-operations" },
	{ "branches", "BR_INS branch-instructions",
	  "Branches retired, calls and returns included" },
	{ "branches-taken", "", "Taken branches retired" },
	{ "branch-misses", "BR_MSP", "Mispredicted branches retired" },
	{ "loads", "LD_INS L1-dcache-loads", "Loads retired; on AMD, dispatched" },
	{ "stores", "SR_INS L1-dcache-stores", "Stores retired; on AMD, dispatched" },
	{ "l1d-misses", "L1_DCM L1-dcache-load-misses", "Level 1 data cache misses" },
	{ "l1i-misses", "L1_ICM L1-icache-load-misses", "Level 1 instruction cache misses" },
	{ "l2d-misses", "L2_DCM", "Level 2 cache misses on demand for data" },
	{ "l2i-misses", "L2_ICM", "Level 2 cache misses for instructions" },
	{ "llc-references", "L3_TCA cache-references", "Requests that reach the last-level cache" },
	{ "llc-misses", "L3_TCM cache-misses", "Last-level cache misses" },
	{ "dtlb-misses", "TLB_DM dTLB-load-misses",
	  "Page walks for loads; on AMD, for stores too" },
	{ "itlb-misses", "TLB_IM iTLB-load-misses", "Page walks for instructions" },

	{ "stall-cycles", "", "Cycles in which nothing executes; on AMD, nothing retires" },
	{ "memory-stall-cycles", "", "Stalled cycles with a load outstanding" },
	{ "l1d-stall-cycles", "", "Stalled cycles with a load that missed level 1" },
	{ "l2-stall-cycles", "", "Stalled cycles with a load that missed level 2" },
	{ "llc-stall-cycles", "", "Stalled cycles with a load that missed the last level" },

	{ "td-slots", "slots", "Issue slots" },
	{ "td-cycles-4-wide", "", "Cycles of four issue slots" },
	{ "td-cycles-5-wide", "", "Cycles of five issue slots" },
	{ "td-cycles-6-wide", "", "Cycles of six issue slots" },
	{ "td-cycles-8-wide", "", "Cycles of eight issue slots" },
	{ "td-retiring", "", "Slots whose operation retired" },
	{ "td-issued", "", "Slots whose operation was issued" },
	{ "td-frontend", "", "Slots that the front end left empty" },
	{ "td-backend", "", "Slots that the back end could not take" },
	{ "td-bad-speculation", "", "Slots lost to wrong speculation" },
	{ "td-sibling", "", "Slots given to the SMT sibling" },
	{ "td-dropped", "", "Slots dropped for reasons outside the front end" },
	{ "td-recovery-cycles", "", "Cycles of recovery from wrong speculation" },
	{ "td-clears", "", "Recoveries from wrong speculation" },
	{ "td-machine-clears", "", "Pipeline flushes that no branch caused" },
	{ "td-mispredict", "", "Slots lost to mispredicted branches" },
	{ "td-fetch-latency", "", "Slots lost while the front end delivered nothing" },
	{ "td-fetch-stall-cycles", "", "Cycles in which the front end delivered nothing" },
	{ "td-memory", "", "Slots lost waiting for memory" },
	{ "td-allocation", "", "Slots lost to restrictions on allocation" },
	{ "td-store-stall-cycles", "", "Cycles with a full store buffer and no load outstanding" },
	{ "td-one-port-cycles", "", "Cycles in which one operation executes" },
	{ "td-two-port-cycles", "", "Cycles in which two operations execute" },
	{ "td-incomplete-cycles", "", "Cycles in which the oldest operation is not complete" },
	{ "td-heavy", "", "Retired slots of multi-operation or microcoded instructions" },
	{ "td-fused", "", "Retired operations that stand for two instructions" },
	{ "td-microcode", "", "Operations that the microcode sequencer delivered" },
	{ "td-decoded", "", "Operations that the legacy decoders delivered" },
	{ "td-first-decoder", "", "Operations from the decoder of complex instructions" },
	{ "td-first-decoder-cycles", "", "Cycles in which that decoder delivered" },

	{ "page-faults", "faults", "Page faults", EVENT_SOFTWARE, nullptr,
	  PERF_COUNT_SW_PAGE_FAULTS },
	{ "context-switches", "cs", "Context switches", EVENT_SOFTWARE, nullptr,
	  PERF_COUNT_SW_CONTEXT_SWITCHES },
	{ "cpu-migrations", "migrations", "Moves to another CPU", EVENT_SOFTWARE, nullptr,
	  PERF_COUNT_SW_CPU_MIGRATIONS },
	{ "task-clock", "", "Time on the CPU, as Linux accounts it", EVENT_SOFTWARE, "ns",
	  PERF_COUNT_SW_TASK_CLOCK },
	{ "energy", "", "Energy of the whole socket over a whole run", EVENT_ENERGY, "J" },
	{ "comparisons", "", "An archive's dominance tests", EVENT_COST, nullptr,
	  COST_COMPARISONS },
	{ "visits", "", "Nodes that an archive visits", EVENT_COST, nullptr, COST_VISITS },
	{ "reinsertions", "", "Members that an archive inserts again", EVENT_COST, nullptr,
	  COST_REINSERTIONS },
	{ "bytes", "", "Heap memory that a workload holds", EVENT_COST, "B", COST_BYTES },
	{},
};

const struct event_set event_sets[] = {
	{ "thesis", "The ten events of Candia's archive experiment",
	  "time,instructions,cycles,l1i-misses,l2i-misses,itlb-misses,branch-misses,l1d-misses,"
	  "l2d-misses,dtlb-misses" },
	{ "cache", "Data accesses, and their misses at each level",
	  "instructions,loads,stores,l1d-misses,l2d-misses,llc-references,llc-misses,dtlb-misses" },
	{ "branch", "Branches, taken and mispredicted",
	  "instructions,branches,branches-taken,branch-misses" },
	{ "stalls", "Stalled cycles by the level of memory that they wait for",
	  "instructions,cycles,stall-cycles,memory-stall-cycles,l1d-stall-cycles,l2-stall-cycles,"
	  "llc-stall-cycles" },
	{ "topdown", "The inputs of top-down analysis, levels 1 and 2" },
	{ "costs", "An archive's costs that depend on no machine",
	  "comparisons,visits,reinsertions,bytes" },
	{},
};

static char fold(char letter)
{
	return letter == '_' ? '-' : g_ascii_tolower(letter);
}

static bool is_among(const char *name, const char *words)
{
	while (*words) {
		size_t length = strcspn(words, " "), same = 0;

		while (same < length && fold(name[same]) == fold(words[same]))
			same++;
		if (same == length && !name[same])
			return true;
		words += length + !!words[length];
	}
	return false;
}

const struct portable_event *portable_find(const char *name)
{
	if (!g_ascii_strncasecmp(name, PAPI_PREFIX, strlen(PAPI_PREFIX)))
		name += strlen(PAPI_PREFIX);
	for (const struct portable_event *event = portable_events; event->name; event++)
		if (is_among(name, event->name) || is_among(name, event->aliases))
			return event;
	return nullptr;
}

const struct event_set *event_set_find(const char *name)
{
	for (const struct event_set *set = event_sets; set->name; set++)
		if (is_among(name, set->name))
			return set;
	return nullptr;
}
