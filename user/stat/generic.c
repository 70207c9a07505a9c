// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/generic.h"

#include "user/base/text.h"

#include <linux/perf_event.h>

#define OPERATION_SHIFT 8
#define RESULT_SHIFT 16

static const struct generic_event plain_events[] = {
	{ "instructions", PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, "cycles" },
	{ "cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
	{ "ref-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_REF_CPU_CYCLES },
	{ "bus-cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BUS_CYCLES },
	{ "branches", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS },
	{ "branch-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES, "branches" },
	{ "cache-references", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_REFERENCES },
	{ "cache-misses", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, "cache-references" },
	{ "stalled-cycles-frontend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_FRONTEND,
	  "cycles" },
	{ "stalled-cycles-backend", PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND,
	  "cycles" },
	{ "task-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK },
	{ "cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK },
	{ "page-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS },
	{ "minor-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN },
	{ "major-faults", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MAJ },
	{ "context-switches", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES },
	{ "cpu-migrations", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_MIGRATIONS },
};

static const char *const aliases[][2] = {
	{ "cpu-cycles", "cycles" },   { "branch-instructions", "branches" },
	{ "faults", "page-faults" },  { "migrations", "cpu-migrations" },
	{ "cs", "context-switches" },
};

static const struct {
	const char *one, *many;
} operations[] = {
	[PERF_COUNT_HW_CACHE_OP_READ] = { "load", "loads" },
	[PERF_COUNT_HW_CACHE_OP_WRITE] = { "store", "stores" },
	[PERF_COUNT_HW_CACHE_OP_PREFETCH] = { "prefetch", "prefetches" },
};

static const struct cache {
	const char *name;
	uint64_t number;
	const char *operations; /* their initials */
} caches[] = {
	{ "L1-dcache", PERF_COUNT_HW_CACHE_L1D, "lsp" },
	{ "L1-icache", PERF_COUNT_HW_CACHE_L1I, "lp" },
	{ "LLC", PERF_COUNT_HW_CACHE_LL, "lsp" },
	{ "dTLB", PERF_COUNT_HW_CACHE_DTLB, "lsp" },
	{ "iTLB", PERF_COUNT_HW_CACHE_ITLB, "l" },
};

static void add_pair(GArray *events, const struct cache *cache, uint64_t operation)
{
	uint64_t config = cache->number | operation << OPERATION_SHIFT;
	const char *accesses = interned("%s-%s", cache->name, operations[operation].many);
	const struct generic_event pair[] = {
		{ accesses, PERF_TYPE_HW_CACHE, config },
		{ interned("%s-%s-misses", cache->name, operations[operation].one),
		  PERF_TYPE_HW_CACHE, config | PERF_COUNT_HW_CACHE_RESULT_MISS << RESULT_SHIFT,
		  accesses },
	};

	g_array_append_vals(events, pair, G_N_ELEMENTS(pair));
}

GArray *generic_events(void)
{
	GArray *events = g_array_new(false, false, sizeof(struct generic_event));

	g_array_append_vals(events, plain_events, G_N_ELEMENTS(plain_events));
	for (size_t i = 0; i < G_N_ELEMENTS(caches); i++)
		for (size_t operation = 0; operation < G_N_ELEMENTS(operations); operation++)
			if (strchr(caches[i].operations, *operations[operation].one))
				add_pair(events, &caches[i], operation);
	return events;
}

const struct generic_event *generic_find(const GArray *events, const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
		if (!g_ascii_strcasecmp(name, aliases[i][0]))
			name = aliases[i][1];
	for (size_t i = 0; i < events->len; i++)
		if (!g_ascii_strcasecmp(name, g_array_index(events, struct generic_event, i).name))
			return &g_array_index(events, struct generic_event, i);
	return nullptr;
}
