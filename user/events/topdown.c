// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Sources: the TMA sheets of intel/perfmon, in their forms for programmable counters and for one
 * thread a core, and AMD's pipeline metrics in Linux's perf. A missing event is NaN, which spreads
 * to just the nodes that need it.
 */
#include "user/events/topdown.h"

#include <math.h>

#define SUNNY_COVE_WIDTH 5
#define GOLDEN_COVE_WIDTH 6

const struct topdown_node topdown_nodes[TOPDOWN_NODES] = {
	[TOPDOWN_RETIRING] = { "retiring", -1 },
	[TOPDOWN_LIGHT_OPERATIONS] = { "light operations", TOPDOWN_RETIRING },
	[TOPDOWN_HEAVY_OPERATIONS] = { "heavy operations", TOPDOWN_RETIRING },
	[TOPDOWN_BAD_SPECULATION] = { "bad speculation", -1 },
	[TOPDOWN_BRANCH_MISPREDICTS] = { "branch mispredicts", TOPDOWN_BAD_SPECULATION },
	[TOPDOWN_MACHINE_CLEARS] = { "machine clears", TOPDOWN_BAD_SPECULATION },
	[TOPDOWN_FRONTEND_BOUND] = { "front-end bound", -1 },
	[TOPDOWN_FETCH_LATENCY] = { "fetch latency", TOPDOWN_FRONTEND_BOUND },
	[TOPDOWN_FETCH_BANDWIDTH] = { "fetch bandwidth", TOPDOWN_FRONTEND_BOUND },
	[TOPDOWN_BACKEND_BOUND] = { "back-end bound", -1 },
	[TOPDOWN_MEMORY_BOUND] = { "memory bound", TOPDOWN_BACKEND_BOUND },
	[TOPDOWN_RESOURCE_BOUND] = { "resource bound", TOPDOWN_BACKEND_BOUND },
	[TOPDOWN_CORE_BOUND] = { "core bound", TOPDOWN_BACKEND_BOUND },
	[TOPDOWN_SMT_CONTENTION] = { "SMT contention", -1 },
};

struct totals {
	double (*of)(const char *canonical, const void *data);
	const void *data;
};

/* In slots. The other half of each node of level 1 is what these leave. */
struct slots {
	double all;
	double retiring, bad_speculation, frontend, backend, sibling;
	double heavy, mispredicts, fetch_latency, memory, resource;
};

static double count(const struct totals *totals, const char *name)
{
	return totals->of(name, totals->data);
}

static double ratio(double part, double whole)
{
	return whole == 0 && !isnan(part) ? 0 : part / whole;
}

/* Where no event counts slots, the name of the cycles' column records how many a cycle has. */
static double slots_from_cycles(const struct totals *totals, double *width)
{
	static const struct {
		const char *name;
		double width;
	} cycles[] = {
		{ "td-cycles-4-wide", 4 },
		{ "td-cycles-5-wide", 5 },
		{ "td-cycles-6-wide", 6 },
		{ "td-cycles-8-wide", 8 },
	};
	double slots = NAN;

	for (size_t i = 0; i < G_N_ELEMENTS(cycles) && isnan(slots); i++) {
		*width = cycles[i].width;
		slots = *width * count(totals, cycles[i].name);
	}
	return slots;
}

static double unexplained(const struct slots *slots)
{
	return slots->all - slots->retiring - slots->frontend - slots->backend;
}

static double mispredicts_by_frequency(const struct totals *totals, const struct slots *slots)
{
	double misses = count(totals, "branch-misses");

	return slots->bad_speculation * ratio(misses, misses + count(totals, "td-machine-clears"));
}

static double memory_by_stalls(const struct totals *totals, const struct slots *slots)
{
	double stores = count(totals, "td-store-stall-cycles");
	double few_ports = count(totals, "td-one-port-cycles") +
			   slots->retiring / slots->all * count(totals, "td-two-port-cycles");

	return slots->backend * ratio(count(totals, "memory-stall-cycles") + stores,
				      count(totals, "stall-cycles") + few_ports + stores);
}

static void skylake(const struct totals *totals, struct slots *slots)
{
	double width, issued;

	slots->all = slots_from_cycles(totals, &width);
	issued = count(totals, "td-issued") + width * count(totals, "td-recovery-cycles");
	slots->bad_speculation = issued - slots->retiring;
	slots->backend = slots->all - slots->frontend - issued;
	slots->fetch_latency = width * count(totals, "td-fetch-stall-cycles");
	slots->mispredicts = mispredicts_by_frequency(totals, slots);
	slots->memory = memory_by_stalls(totals, slots);
	slots->heavy = slots->retiring + count(totals, "td-fused") - count(totals, "instructions");
}

static void sunny_cove(const struct totals *totals, struct slots *slots)
{
	double dropped = count(totals, "td-dropped");
	double complex_decoded =
		count(totals, "td-first-decoder") - count(totals, "td-first-decoder-cycles");

	slots->frontend -= dropped;
	slots->backend += SUNNY_COVE_WIDTH * count(totals, "td-clears");
	slots->bad_speculation = unexplained(slots);
	slots->fetch_latency = SUNNY_COVE_WIDTH * count(totals, "td-fetch-stall-cycles") - dropped;
	slots->mispredicts = mispredicts_by_frequency(totals, slots);
	slots->memory = memory_by_stalls(totals, slots);
	slots->heavy = slots->retiring *
		       (ratio(count(totals, "td-microcode"), count(totals, "td-issued")) +
			ratio(complex_decoded, count(totals, "td-decoded")));
}

static void count_in_slots(const struct totals *totals, struct slots *slots)
{
	slots->bad_speculation = unexplained(slots);
	slots->mispredicts = count(totals, "td-mispredict");
	slots->memory = count(totals, "td-memory");
	slots->heavy = count(totals, "td-heavy");
}

static void golden_cove(const struct totals *totals, struct slots *slots)
{
	double dropped = count(totals, "td-dropped");

	slots->frontend -= dropped;
	slots->fetch_latency = GOLDEN_COVE_WIDTH * count(totals, "td-fetch-stall-cycles") - dropped;
	count_in_slots(totals, slots);
}

/* Also any later core with the architectural top-down events. */
static void lion_cove(const struct totals *totals, struct slots *slots)
{
	slots->fetch_latency =
		slots->all * count(totals, "td-fetch-stall-cycles") / count(totals, "cycles");
	count_in_slots(totals, slots);
}

static void zen(const struct totals *totals, struct slots *slots)
{
	double width;

	slots->all = slots_from_cycles(totals, &width);
	slots->bad_speculation = count(totals, "td-issued") - slots->retiring;
	slots->sibling = count(totals, "td-sibling");
	slots->fetch_latency = width * count(totals, "td-fetch-stall-cycles");
	slots->mispredicts = mispredicts_by_frequency(totals, slots);
	slots->memory = slots->backend * ratio(count(totals, "memory-stall-cycles"),
					       count(totals, "td-incomplete-cycles"));
	slots->heavy = count(totals, "td-heavy");
}

/* Gracemont has no usable count of bad speculation, and no width is published after Skymont. */
static void efficiency_core(const struct totals *totals, struct slots *slots)
{
	double width;

	slots->all = slots_from_cycles(totals, &width);
	slots->bad_speculation = count(totals, "td-bad-speculation");
	if (isnan(slots->bad_speculation))
		slots->bad_speculation = unexplained(slots);
	if (isnan(slots->all))
		slots->all =
			slots->retiring + slots->bad_speculation + slots->frontend + slots->backend;
	slots->fetch_latency = count(totals, "td-fetch-latency");
	slots->mispredicts = count(totals, "td-mispredict");
	slots->resource = slots->backend - count(totals, "td-allocation");
}

typedef void formula(const struct totals *totals, struct slots *slots);

/* A formula comes before those whose inputs at level 1 are a subset of its own. */
static formula *const formulas[] = {
	skylake, sunny_cove, golden_cove, lion_cove, zen, efficiency_core,
};

static bool apply(formula *apply_formula, const struct totals *totals, struct slots *slots)
{
	*slots = (struct slots){
		.all = count(totals, "td-slots"),
		.retiring = count(totals, "td-retiring"),
		.frontend = count(totals, "td-frontend"),
		.backend = count(totals, "td-backend"),
		.sibling = NAN,
		.heavy = NAN,
		.memory = NAN,
		.resource = NAN,
	};
	apply_formula(totals, slots);
	return slots->all > 0 &&
	       !isnan(slots->retiring + slots->bad_speculation + slots->frontend + slots->backend);
}

static formula *choose(const struct totals *totals, struct slots *slots)
{
	for (size_t i = 0; i < G_N_ELEMENTS(formulas); i++)
		if (apply(formulas[i], totals, slots))
			return formulas[i];
	return nullptr;
}

/* Events from different passes never agree exactly, so a share is kept within its parent's. */
static void split(double *shares, enum topdown_index node, enum topdown_index rest, double share)
{
	double whole = shares[topdown_nodes[node].parent];

	if (isnan(share))
		return;
	shares[node] = CLAMP(share, 0, whole);
	shares[rest] = whole - shares[node];
}

bool topdown_compute(double (*total)(const char *canonical, const void *data), const void *data,
		     double shares[TOPDOWN_NODES])
{
	struct totals totals = { total, data };
	struct slots slots;

	for (int node = 0; node < TOPDOWN_NODES; node++)
		shares[node] = NAN;
	if (!choose(&totals, &slots))
		return false;
	shares[TOPDOWN_RETIRING] = CLAMP(slots.retiring / slots.all, 0, 1);
	shares[TOPDOWN_BAD_SPECULATION] = CLAMP(slots.bad_speculation / slots.all, 0, 1);
	shares[TOPDOWN_FRONTEND_BOUND] = CLAMP(slots.frontend / slots.all, 0, 1);
	shares[TOPDOWN_BACKEND_BOUND] = CLAMP(slots.backend / slots.all, 0, 1);
	shares[TOPDOWN_SMT_CONTENTION] = CLAMP(slots.sibling / slots.all, 0, 1);
	split(shares, TOPDOWN_HEAVY_OPERATIONS, TOPDOWN_LIGHT_OPERATIONS, slots.heavy / slots.all);
	split(shares, TOPDOWN_BRANCH_MISPREDICTS, TOPDOWN_MACHINE_CLEARS,
	      slots.mispredicts / slots.all);
	split(shares, TOPDOWN_FETCH_LATENCY, TOPDOWN_FETCH_BANDWIDTH,
	      slots.fetch_latency / slots.all);
	split(shares, TOPDOWN_MEMORY_BOUND, TOPDOWN_CORE_BOUND, slots.memory / slots.all);
	split(shares, TOPDOWN_RESOURCE_BOUND, TOPDOWN_CORE_BOUND, slots.resource / slots.all);
	return true;
}

/* Stands in for the totals, and notes what a formula asks for. */
struct dry_run {
	bool (*has)(const char *canonical, const void *data);
	const void *data;
	GPtrArray *asked;
};

static double note_input(const char *canonical, const void *data)
{
	const struct dry_run *run = data;

	if (!run->has(canonical, run->data))
		return NAN;
	if (!g_ptr_array_find_with_equal_func(run->asked, canonical, g_str_equal, nullptr))
		g_ptr_array_add(run->asked, (char *)canonical);
	return 1;
}

GPtrArray *topdown_inputs(bool (*has)(const char *canonical, const void *data), const void *data)
{
	struct dry_run run = { has, data, g_ptr_array_new() };
	struct totals totals = { note_input, &run };
	struct slots slots;
	formula *chosen = choose(&totals, &slots);

	g_ptr_array_set_size(run.asked, 0);
	if (chosen)
		apply(chosen, &totals, &slots);
	return run.asked;
}
