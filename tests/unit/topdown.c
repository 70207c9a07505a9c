// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Each core's `-e topdown` events get made-up counts by their vendor's names, and the shares must
 * be what the vendor's formulas give for those names. Sources: intel/perfmon's TMA and E-core TMA
 * sheets, and AMD's pipeline metrics in Linux's perf.
 */
#include "user/events/topdown.h"

#include "tests/unit/support/unit.h"
#include "user/events/cpus.h"
#include "user/events/native.h"
#include "user/events/schedule.h"

#include <math.h>
#include <string.h>

/* Small enough beside the slots that no share needs clamping. */
static const struct {
	const char *name;
	double count;
} counts[] = {
	{ "CPU_CLK_UNHALTED.THREAD", 10007 },
	{ "CPU_CLK_UNHALTED.CORE", 10009 },
	{ "TOPDOWN.SLOTS_P", 50021 },
	{ "INST_RETIRED.ANY", 12007 },
	{ "UOPS_RETIRED.RETIRE_SLOTS", 13001 },
	{ "UOPS_RETIRED.SLOTS", 13003 },
	{ "UOPS_RETIRED.MACRO_FUSED", 503 },
	{ "UOPS_RETIRED.HEAVY", 1511 },
	{ "UOPS_ISSUED.ANY", 16001 },
	{ "UOPS_DECODED.DEC0", 907 },
	{ "UOPS_DECODED.DEC0:c1", 601 },
	{ "IDQ.MS_UOPS", 709 },
	{ "IDQ.MITE_UOPS", 4001 },
	{ "IDQ_UOPS_NOT_DELIVERED.CORE", 9001 },
	{ "IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE", 809 },
	{ "IDQ_BUBBLES.CORE", 9007 },
	{ "IDQ_BUBBLES.FETCH_LATENCY", 811 },
	{ "INT_MISC.RECOVERY_CYCLES", 307 },
	{ "INT_MISC.UOP_DROPPING", 211 },
	{ "INT_MISC.CLEARS_COUNT", 53 },
	{ "BR_MISP_RETIRED.ALL_BRANCHES", 41 },
	{ "MACHINE_CLEARS.COUNT", 11 },
	{ "TOPDOWN.BACKEND_BOUND_SLOTS", 17011 },
	{ "TOPDOWN.BR_MISPREDICT_SLOTS", 3001 },
	{ "TOPDOWN.MEMORY_BOUND_SLOTS", 7001 },
	{ "CYCLE_ACTIVITY.STALLS_TOTAL", 3011 },
	{ "CYCLE_ACTIVITY.STALLS_MEM_ANY", 2003 },
	{ "EXE_ACTIVITY.BOUND_ON_STORES", 401 },
	{ "EXE_ACTIVITY.1_PORTS_UTIL", 1201 },
	{ "EXE_ACTIVITY.2_PORTS_UTIL", 1801 },
	{ "TOPDOWN_RETIRING.ALL", 13007 },
	{ "TOPDOWN_RETIRING.ALL_P", 13009 },
	{ "TOPDOWN_FE_BOUND.ALL", 9011 },
	{ "TOPDOWN_FE_BOUND.ALL_P", 9013 },
	{ "TOPDOWN_FE_BOUND.FRONTEND_LATENCY", 5003 },
	{ "TOPDOWN_BE_BOUND.ALL", 17021 },
	{ "TOPDOWN_BE_BOUND.ALL_P", 17027 },
	{ "TOPDOWN_BE_BOUND.ALLOC_RESTRICTIONS", 2011 },
	{ "TOPDOWN_BAD_SPECULATION.ALL_P", 6007 },
	{ "TOPDOWN_BAD_SPECULATION.MISPREDICT", 4003 },
	{ "ls_not_halted_cyc", 10037 },
	{ "ex_ret_instr", 12011 },
	{ "ex_ret_ops", 13033 },
	{ "ex_ret_ucode_ops", 1009 },
	{ "ex_ret_brn_misp", 43 },
	{ "resyncs_or_nc_redirects", 13 },
	{ "bp_redirects.resync", 17 },
	{ "de_src_op_disp.all", 16007 },
	{ "de_no_dispatch_per_slot.no_ops_from_frontend", 9029 },
	{ "de_no_dispatch_per_slot.no_ops_from_frontend:c6", 821 },
	{ "de_no_dispatch_per_slot.no_ops_from_frontend:c8", 823 },
	{ "de_no_dispatch_per_slot.backend_stalls", 17029 },
	{ "de_no_dispatch_per_slot.smt_contention", 2017 },
	{ "ex_no_retire.not_complete", 5009 },
	{ "ex_no_retire.load_not_complete", 3019 },
};

/* Shares, where 0 stands for a node that the vendor does not have. */
struct vendor_shares {
	double retiring, bad_speculation, frontend, backend, smt;
	double heavy, mispredicts, fetch_latency, memory, resource;
};

struct run {
	struct pmc_pmu pmu;
	struct schedule *schedule;
};

static double n(const char *vendor_name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
		if (!strcmp(counts[i].name, vendor_name))
			return counts[i].count;
	fail_msg("no count for %s", vendor_name);
	return NAN;
}

static double total(const char *canonical, const void *data)
{
	const struct run *run = data;

	for (size_t i = 0; i < run->schedule->event_count; i++)
		if (!strcmp(run->schedule->events[i].canonical, canonical))
			return n(native_find(&run->pmu, canonical)->vendor_name);
	return NAN;
}

static double rest(double whole, double part)
{
	return part ? whole - part : 0;
}

static void expect_shares(const char *cpu, struct vendor_shares vendor)
{
	const double expected[TOPDOWN_NODES] = {
		[TOPDOWN_RETIRING] = vendor.retiring,
		[TOPDOWN_HEAVY_OPERATIONS] = vendor.heavy,
		[TOPDOWN_LIGHT_OPERATIONS] = rest(vendor.retiring, vendor.heavy),
		[TOPDOWN_BAD_SPECULATION] = vendor.bad_speculation,
		[TOPDOWN_BRANCH_MISPREDICTS] = vendor.mispredicts,
		[TOPDOWN_MACHINE_CLEARS] = rest(vendor.bad_speculation, vendor.mispredicts),
		[TOPDOWN_FRONTEND_BOUND] = vendor.frontend,
		[TOPDOWN_FETCH_LATENCY] = vendor.fetch_latency,
		[TOPDOWN_FETCH_BANDWIDTH] = rest(vendor.frontend, vendor.fetch_latency),
		[TOPDOWN_BACKEND_BOUND] = vendor.backend,
		[TOPDOWN_MEMORY_BOUND] = vendor.memory,
		[TOPDOWN_RESOURCE_BOUND] = vendor.resource,
		[TOPDOWN_CORE_BOUND] = rest(vendor.backend, vendor.memory + vendor.resource),
		[TOPDOWN_SMT_CONTENTION] = vendor.smt,
	};
	struct counting_abilities abilities = {};
	OWNED(schedule) schedule = nullptr;
	double shares[TOPDOWN_NODES];

	assert_true(cpus_find(cpu, &abilities.pmu, nullptr));
	schedule = schedule_new("topdown", nullptr, &abilities, nullptr, nullptr);
	assert_non_null(schedule);
	assert_true(topdown_compute(total, &(struct run){ abilities.pmu, schedule }, shares));
	for (int node = 0; node < TOPDOWN_NODES; node++)
		if (expected[node] ? !(fabs(shares[node] - expected[node]) < 1e-12)
				   : !isnan(shares[node]))
			fail_msg("%s: %s is %g, not %g", cpu, topdown_nodes[node].name,
				 shares[node], expected[node]);
}

static void add_older_level_2(struct vendor_shares *tma)
{
	double misses = n("BR_MISP_RETIRED.ALL_BRANCHES");
	double stores = n("EXE_ACTIVITY.BOUND_ON_STORES");
	double few =
		n("EXE_ACTIVITY.1_PORTS_UTIL") + tma->retiring * n("EXE_ACTIVITY.2_PORTS_UTIL");

	tma->mispredicts = misses / (misses + n("MACHINE_CLEARS.COUNT")) * tma->bad_speculation;
	tma->memory = (n("CYCLE_ACTIVITY.STALLS_MEM_ANY") + stores) /
		      (n("CYCLE_ACTIVITY.STALLS_TOTAL") + few + stores) * tma->backend;
}

static void skylake(void **state)
{
	double slots = 4 * n("CPU_CLK_UNHALTED.THREAD"), retired = n("UOPS_RETIRED.RETIRE_SLOTS");
	double issued = n("UOPS_ISSUED.ANY"), recovery = n("INT_MISC.RECOVERY_CYCLES");
	struct vendor_shares tma = {
		.retiring = retired / slots,
		.frontend = n("IDQ_UOPS_NOT_DELIVERED.CORE") / slots,
		.bad_speculation = (issued - retired + 4 * recovery) / slots,
		.fetch_latency = 4 * n("IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE") / slots,
		.heavy = (retired + n("UOPS_RETIRED.MACRO_FUSED") - n("INST_RETIRED.ANY")) / slots,
	};

	tma.backend = 1 - tma.frontend - (issued + 4 * recovery) / slots;
	add_older_level_2(&tma);
	expect_shares("skylake", tma);
	expect_shares("cascadelake", tma);
}

/* Level 1 from Ice Lake to Meteor Lake, and fetch latency. */
static struct vendor_shares less_dropped_slots(double width, double cleared_slots)
{
	double slots = n("TOPDOWN.SLOTS_P"), dropped = n("INT_MISC.UOP_DROPPING");
	double starved = n("IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE");
	struct vendor_shares tma = {
		.retiring = n("UOPS_RETIRED.SLOTS") / slots,
		.frontend = (n("IDQ_UOPS_NOT_DELIVERED.CORE") - dropped) / slots,
		.backend = (n("TOPDOWN.BACKEND_BOUND_SLOTS") + cleared_slots) / slots,
		.fetch_latency = (width * starved - dropped) / slots,
	};

	tma.bad_speculation = 1 - (tma.frontend + tma.backend + tma.retiring);
	return tma;
}

static void ice_lake(void **state)
{
	struct vendor_shares tma = less_dropped_slots(5, 5 * n("INT_MISC.CLEARS_COUNT"));
	double sequencer = n("UOPS_RETIRED.SLOTS") / n("UOPS_ISSUED.ANY") * n("IDQ.MS_UOPS") /
			   n("TOPDOWN.SLOTS_P");

	tma.heavy = sequencer + tma.retiring *
					(n("UOPS_DECODED.DEC0") - n("UOPS_DECODED.DEC0:c1")) /
					n("IDQ.MITE_UOPS");
	add_older_level_2(&tma);
	expect_shares("icelake", tma);
}

static void add_newer_level_2(struct vendor_shares *tma)
{
	tma->mispredicts = n("TOPDOWN.BR_MISPREDICT_SLOTS") / n("TOPDOWN.SLOTS_P");
	tma->memory = n("TOPDOWN.MEMORY_BOUND_SLOTS") / n("TOPDOWN.SLOTS_P");
	tma->heavy = n("UOPS_RETIRED.HEAVY") / n("TOPDOWN.SLOTS_P");
}

static void golden_cove_and_redwood_cove(void **state)
{
	struct vendor_shares tma = less_dropped_slots(6, 0);

	add_newer_level_2(&tma);
	expect_shares("alderlake", tma);
	expect_shares("graniterapids", tma);
}

static void lion_cove_and_later(void **state)
{
	double slots = n("TOPDOWN.SLOTS_P");
	struct vendor_shares tma = {
		.retiring = n("UOPS_RETIRED.SLOTS") / slots,
		.frontend = n("IDQ_BUBBLES.CORE") / slots,
		.backend = n("TOPDOWN.BACKEND_BOUND_SLOTS") / slots,
		.fetch_latency = n("IDQ_BUBBLES.FETCH_LATENCY") / n("CPU_CLK_UNHALTED.THREAD"),
	};

	tma.bad_speculation = 1 - (tma.frontend + tma.backend + tma.retiring);
	add_newer_level_2(&tma);
	expect_shares("lunarlake", tma);
	expect_shares("pantherlake", tma);
}

static void expect_efficiency_core(const char *cpu, double width, bool gracemont)
{
	double slots = width * n("CPU_CLK_UNHALTED.CORE");
	struct vendor_shares tma = {
		.retiring =
			n(gracemont ? "TOPDOWN_RETIRING.ALL" : "TOPDOWN_RETIRING.ALL_P") / slots,
		.frontend =
			n(gracemont ? "TOPDOWN_FE_BOUND.ALL" : "TOPDOWN_FE_BOUND.ALL_P") / slots,
		.backend = n(gracemont ? "TOPDOWN_BE_BOUND.ALL" : "TOPDOWN_BE_BOUND.ALL_P") / slots,
		.bad_speculation = n("TOPDOWN_BAD_SPECULATION.ALL_P") / slots,
		.mispredicts = n("TOPDOWN_BAD_SPECULATION.MISPREDICT") / slots,
		.fetch_latency = n("TOPDOWN_FE_BOUND.FRONTEND_LATENCY") / slots,
	};

	if (gracemont)
		tma.bad_speculation = 1 - (tma.frontend + tma.backend + tma.retiring);
	tma.resource = tma.backend - n("TOPDOWN_BE_BOUND.ALLOC_RESTRICTIONS") / slots;
	expect_shares(cpu, tma);
}

static void efficiency_cores(void **state)
{
	expect_efficiency_core("alderlake-e", 5, true);
	expect_efficiency_core("sierraforest", 6, false);
	expect_efficiency_core("lunarlake-e", 8, false);
}

static void expect_zen(const char *cpu, double width, const char *starved, const char *restarts)
{
	double slots = width * n("ls_not_halted_cyc"), misses = n("ex_ret_brn_misp");
	struct vendor_shares amd = {
		.retiring = n("ex_ret_ops") / slots,
		.frontend = n("de_no_dispatch_per_slot.no_ops_from_frontend") / slots,
		.backend = n("de_no_dispatch_per_slot.backend_stalls") / slots,
		.bad_speculation = (n("de_src_op_disp.all") - n("ex_ret_ops")) / slots,
		.smt = n("de_no_dispatch_per_slot.smt_contention") / slots,
		.fetch_latency = width * n(starved) / slots,
	};

	amd.mispredicts = amd.bad_speculation * misses / (misses + n(restarts));
	amd.memory =
		amd.backend * n("ex_no_retire.load_not_complete") / n("ex_no_retire.not_complete");
	amd.heavy = amd.retiring * n("ex_ret_ucode_ops") / n("ex_ret_ops");
	expect_shares(cpu, amd);
}

static void zen(void **state)
{
	expect_zen("zen4", 6, "de_no_dispatch_per_slot.no_ops_from_frontend:c6",
		   "resyncs_or_nc_redirects");
	expect_zen("zen5", 8, "de_no_dispatch_per_slot.no_ops_from_frontend:c8",
		   "bp_redirects.resync");
}

static void other_events_give_no_shares(void **state)
{
	struct counting_abilities abilities = {};
	OWNED(schedule) schedule = nullptr;
	double shares[TOPDOWN_NODES];

	cpus_find("alderlake", &abilities.pmu, nullptr);
	schedule = schedule_new("td-slots,td-retiring,td-frontend", nullptr, &abilities, nullptr,
				nullptr);
	assert_false(topdown_compute(total, &(struct run){ abilities.pmu, schedule }, shares));
	assert_true(isnan(shares[TOPDOWN_RETIRING]));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(skylake),
		cmocka_unit_test(ice_lake),
		cmocka_unit_test(golden_cove_and_redwood_cove),
		cmocka_unit_test(lion_cove_and_later),
		cmocka_unit_test(efficiency_cores),
		cmocka_unit_test(zen),
		cmocka_unit_test(other_events_give_no_shares),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
