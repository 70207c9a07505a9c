// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Sources: intel/perfmon, and for AMD the pmu-events of Linux's perf. */
#include "user/events/native.h"

#include "common/pmu/cores.h"

#include <glib.h>

enum architectural_event {
	HAS_CYCLES = 1 << 0,
	HAS_INSTRUCTIONS = 1 << 1,
	HAS_LLC_REFERENCES = 1 << 3,
	HAS_LLC_MISSES = 1 << 4,
	HAS_BRANCHES = 1 << 5,
	HAS_BRANCH_MISSES = 1 << 6,
	HAS_SLOTS = 1 << 7,
	HAS_BACKEND_BOUND = 1 << 8,
	HAS_BAD_SPECULATION = 1 << 9,
	HAS_FRONTEND_BOUND = 1 << 10,
	HAS_RETIRING = 1 << 11,
};

#define P_CORES CORES(SKYLAKE, COYOTE_COVE)
#define E_CORES CORES(GRACEMONT, DARKMONT) /* Arctic Wolf's published list is still partial */
#define ZENS CORES(ZEN1, ZEN5)
#define SKYLAKE_AND_SUNNY CORES(SKYLAKE, SUNNY_COVE)
#define GOLDEN_AND_REDWOOD CORES(GOLDEN_COVE, REDWOOD_COVE)
#define SINCE_SUNNY CORES(SUNNY_COVE, COYOTE_COVE)
#define SINCE_GOLDEN CORES(GOLDEN_COVE, COYOTE_COVE)
#define SINCE_LION CORES(LION_COVE, COYOTE_COVE)
#define SINCE_SKYMONT CORES(SKYMONT, ARCTIC_WOLF)
#define SINCE_ZEN4 CORES(ZEN4, ZEN5)

static const struct native_event native_events[] = {
	/* Any Intel CPU. */
	{ "instructions", CORES_INTEL, 0x0100, "INST_RETIRED.ANY", HAS_INSTRUCTIONS },
	{ "cycles", CORES_INTEL, 0x0200, "CPU_CLK_UNHALTED.THREAD", HAS_CYCLES },
	{ "ref-cycles", CORES_INTEL, 0x0300, "CPU_CLK_UNHALTED.REF_TSC" },
	{ "branches", CORES_INTEL, 0x00c4, "BR_INST_RETIRED.ALL_BRANCHES", HAS_BRANCHES },
	{ "branch-misses", CORES_INTEL, 0x00c5, "BR_MISP_RETIRED.ALL_BRANCHES", HAS_BRANCH_MISSES },
	{ "llc-references", CORES_INTEL, 0x4f2e, "LONGEST_LAT_CACHE.REFERENCE",
	  HAS_LLC_REFERENCES },
	{ "llc-misses", CORES_INTEL, 0x412e, "LONGEST_LAT_CACHE.MISS", HAS_LLC_MISSES },
	{ "td-slots", CORE_OTHER_INTEL, 0x01a4, "TOPDOWN.SLOTS_P", HAS_SLOTS },
	{ "td-backend", CORE_OTHER_INTEL, 0x02a4, "TOPDOWN.BACKEND_BOUND_SLOTS",
	  HAS_BACKEND_BOUND },
	{ "td-frontend", CORE_OTHER_INTEL, 0x019c, "IDQ_BUBBLES.CORE", HAS_FRONTEND_BOUND },
	{ "td-retiring", CORE_OTHER_INTEL, 0x02c2, "UOPS_RETIRED.SLOTS", HAS_RETIRING },
	{ "td-bad-speculation", CORE_OTHER_INTEL, 0x0073, "TOPDOWN_BAD_SPECULATION.ALL_P",
	  HAS_BAD_SPECULATION },

	/* Intel's performance cores. */
	{ "uops", CORE_SKYLAKE, 0x02c2, "UOPS_RETIRED.RETIRE_SLOTS" },
	{ "uops", SINCE_SUNNY, 0x02c2, "UOPS_RETIRED.SLOTS" },
	{ "branches-taken", CORES(SKYLAKE, LION_COVE), 0x20c4, "BR_INST_RETIRED.NEAR_TAKEN" },
	{ "branches-taken", CORES(COUGAR_COVE, COYOTE_COVE), 0xfbc4, "BR_INST_RETIRED.NEAR_TAKEN" },
	{ "loads", P_CORES, 0x81d0, "MEM_INST_RETIRED.ALL_LOADS" },
	{ "stores", P_CORES, 0x82d0, "MEM_INST_RETIRED.ALL_STORES" },
	{ "l1d-misses", CORES(SKYLAKE, REDWOOD_COVE), 0x0151, "L1D.REPLACEMENT" },
	{ "l1d-misses", SINCE_LION, 0x0451, "L1D.L1_REPLACEMENT" },
	{ "l1i-misses", P_CORES, 0xe424, "L2_RQSTS.ALL_CODE_RD" },
	{ "l2d-misses", P_CORES, 0x2124, "L2_RQSTS.DEMAND_DATA_RD_MISS" },
	{ "l2i-misses", P_CORES, 0x2424, "L2_RQSTS.CODE_RD_MISS" },
	{ "dtlb-misses", SKYLAKE_AND_SUNNY, 0x0e08, "DTLB_LOAD_MISSES.WALK_COMPLETED" },
	{ "dtlb-misses", SINCE_GOLDEN, 0x0e12, "DTLB_LOAD_MISSES.WALK_COMPLETED" },
	{ "itlb-misses", SKYLAKE_AND_SUNNY, 0x0e85, "ITLB_MISSES.WALK_COMPLETED" },
	{ "itlb-misses", SINCE_GOLDEN, 0x0e11, "ITLB_MISSES.WALK_COMPLETED" },

	{ "stall-cycles", P_CORES, 0x040004a3, "CYCLE_ACTIVITY.STALLS_TOTAL" },
	{ "memory-stall-cycles", SKYLAKE_AND_SUNNY, 0x140014a3, "CYCLE_ACTIVITY.STALLS_MEM_ANY" },
	{ "memory-stall-cycles", SINCE_GOLDEN, 0x050021a6, "EXE_ACTIVITY.BOUND_ON_LOADS" },
	{ "l1d-stall-cycles", SKYLAKE_AND_SUNNY, 0x0c000ca3, "CYCLE_ACTIVITY.STALLS_L1D_MISS" },
	{ "l1d-stall-cycles", GOLDEN_AND_REDWOOD, 0x03000347, "MEMORY_ACTIVITY.STALLS_L1D_MISS" },
	{ "l1d-stall-cycles", SINCE_LION, 0x0e46, "MEMORY_STALLS.L2+L3+MEM" },
	{ "l2-stall-cycles", SKYLAKE_AND_SUNNY, 0x050005a3, "CYCLE_ACTIVITY.STALLS_L2_MISS" },
	{ "l2-stall-cycles", GOLDEN_AND_REDWOOD, 0x05000547, "MEMORY_ACTIVITY.STALLS_L2_MISS" },
	{ "l2-stall-cycles", SINCE_LION, 0x0c46, "MEMORY_STALLS.L3+MEM" },
	{ "llc-stall-cycles", SKYLAKE_AND_SUNNY, 0x060006a3, "CYCLE_ACTIVITY.STALLS_L3_MISS" },
	{ "llc-stall-cycles", GOLDEN_AND_REDWOOD, 0x09000947, "MEMORY_ACTIVITY.STALLS_L3_MISS" },
	{ "llc-stall-cycles", SINCE_LION, 0x0846, "MEMORY_STALLS.MEM" },

	{ "td-cycles-4-wide", CORE_SKYLAKE, 0x0200, "CPU_CLK_UNHALTED.THREAD" },
	{ "td-slots", SINCE_SUNNY, 0x01a4, "TOPDOWN.SLOTS_P" },
	{ "td-retiring", CORE_SKYLAKE, 0x02c2, "UOPS_RETIRED.RETIRE_SLOTS" },
	{ "td-retiring", SINCE_SUNNY, 0x02c2, "UOPS_RETIRED.SLOTS" },
	{ "td-issued", SKYLAKE_AND_SUNNY, 0x010e, "UOPS_ISSUED.ANY" },
	{ "td-frontend", CORES(SKYLAKE, REDWOOD_COVE), 0x019c, "IDQ_UOPS_NOT_DELIVERED.CORE" },
	{ "td-frontend", SINCE_LION, 0x019c, "IDQ_BUBBLES.CORE" },
	{ "td-backend", SINCE_SUNNY, 0x02a4, "TOPDOWN.BACKEND_BOUND_SLOTS" },
	{ "td-dropped", CORE_SUNNY_COVE, 0x100d, "INT_MISC.UOP_DROPPING" },
	{ "td-dropped", GOLDEN_AND_REDWOOD, 0x10ad, "INT_MISC.UOP_DROPPING" },
	{ "td-recovery-cycles", CORE_SKYLAKE, 0x010d, "INT_MISC.RECOVERY_CYCLES" },
	{ "td-clears", CORE_SUNNY_COVE, 0x0104010d, "INT_MISC.CLEARS_COUNT" },
	{ "td-machine-clears", SKYLAKE_AND_SUNNY, 0x010401c3, "MACHINE_CLEARS.COUNT" },
	{ "td-mispredict", SINCE_GOLDEN, 0x08a4, "TOPDOWN.BR_MISPREDICT_SLOTS" },
	{ "td-fetch-stall-cycles", CORE_SKYLAKE, 0x0400019c,
	  "IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE" },
	{ "td-fetch-stall-cycles", CORE_SUNNY_COVE, 0x0500019c,
	  "IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE" },
	{ "td-fetch-stall-cycles", GOLDEN_AND_REDWOOD, 0x0600019c,
	  "IDQ_UOPS_NOT_DELIVERED.CYCLES_0_UOPS_DELIV.CORE" },
	{ "td-fetch-stall-cycles", SINCE_LION, 0x049c, "IDQ_BUBBLES.FETCH_LATENCY" },
	{ "td-memory", SINCE_GOLDEN, 0x10a4, "TOPDOWN.MEMORY_BOUND_SLOTS" },
	{ "td-store-stall-cycles", CORE_SKYLAKE, 0x40a6, "EXE_ACTIVITY.BOUND_ON_STORES" },
	{ "td-store-stall-cycles", CORE_SUNNY_COVE, 0x020040a6, "EXE_ACTIVITY.BOUND_ON_STORES" },
	{ "td-one-port-cycles", SKYLAKE_AND_SUNNY, 0x02a6, "EXE_ACTIVITY.1_PORTS_UTIL" },
	{ "td-two-port-cycles", SKYLAKE_AND_SUNNY, 0x04a6, "EXE_ACTIVITY.2_PORTS_UTIL" },
	{ "td-heavy", SINCE_GOLDEN, 0x01c2, "UOPS_RETIRED.HEAVY" },
	{ "td-fused", CORE_SKYLAKE, 0x04c2, "UOPS_RETIRED.MACRO_FUSED" },
	{ "td-microcode", CORE_SUNNY_COVE, 0x3079, "IDQ.MS_UOPS" },
	{ "td-decoded", CORE_SUNNY_COVE, 0x0479, "IDQ.MITE_UOPS" },
	{ "td-first-decoder", CORE_SUNNY_COVE, 0x0156, "UOPS_DECODED.DEC0" },
	{ "td-first-decoder-cycles", CORE_SUNNY_COVE, 0x01000156, "UOPS_DECODED.DEC0:c1" },

	/* Intel's efficiency cores. */
	{ "uops", CORES(GRACEMONT, SKYMONT), 0x00c2, "UOPS_RETIRED.ALL" },
	{ "uops", CORES(DARKMONT, ARCTIC_WOLF), 0x02c2, "TOPDOWN_RETIRING.ALL_P" },
	{ "branches-taken", CORES(GRACEMONT, SKYMONT), 0xc0c4, "BR_INST_RETIRED.NEAR_TAKEN" },
	{ "branches-taken", CORE_DARKMONT, 0xfbc4, "BR_INST_RETIRED.NEAR_TAKEN" },
	{ "loads", E_CORES, 0x81d0, "MEM_UOPS_RETIRED.ALL_LOADS" },
	{ "stores", E_CORES, 0x82d0, "MEM_UOPS_RETIRED.ALL_STORES" },
	{ "l1d-misses", CORE_GRACEMONT, 0x08d1, "MEM_LOAD_UOPS_RETIRED.L1_MISS" },
	{ "l1d-misses", CORES(CRESTMONT, DARKMONT), 0x40d1, "MEM_LOAD_UOPS_RETIRED.L1_MISS" },
	{ "l1i-misses", E_CORES | CORE_ARCTIC_WOLF, 0x0280, "ICACHE.MISSES" },
	{ "l2d-misses", CORE_GRACEMONT, 0x10d1, "MEM_LOAD_UOPS_RETIRED.L2_MISS" },
	{ "l2d-misses", CORES(CRESTMONT, DARKMONT), 0x80d1, "MEM_LOAD_UOPS_RETIRED.L2_MISS" },
	{ "l2i-misses", CORES(GRACEMONT, SKYMONT), 0x01b7, "OCR.DEMAND_CODE_RD.ANY_RESPONSE",
	  .extra = 0x10004 },
	{ "l2i-misses", CORE_DARKMONT, 0x4424, "L2_REQUEST.DEMAND_CODE_RD_MISS" },
	{ "dtlb-misses", E_CORES, 0x0e08, "DTLB_LOAD_MISSES.WALK_COMPLETED" },
	{ "dtlb-misses", CORE_ARCTIC_WOLF, 0x0108, "DTLB_LOAD_MISSES.MISS_CAUSED_WALK" },
	{ "itlb-misses", E_CORES, 0x0e85, "ITLB_MISSES.WALK_COMPLETED" },
	{ "itlb-misses", CORE_ARCTIC_WOLF, 0x0185, "ITLB_MISSES.MISS_CAUSED_WALK" },

	{ "l1d-stall-cycles", CORE_GRACEMONT, 0x0734, "MEM_BOUND_STALLS.LOAD" },
	{ "l1d-stall-cycles", CORES(CRESTMONT, DARKMONT), 0x7f34, "MEM_BOUND_STALLS_LOAD.ALL" },
	{ "l2-stall-cycles", CORE_GRACEMONT, 0x0634, "MEM_BOUND_STALLS.LOAD_L2_MISS" },
	{ "l2-stall-cycles", CORES(CRESTMONT, DARKMONT), 0x7e34, "MEM_BOUND_STALLS_LOAD.L2_MISS" },
	{ "llc-stall-cycles", CORE_GRACEMONT, 0x0434, "MEM_BOUND_STALLS.LOAD_DRAM_HIT" },
	{ "llc-stall-cycles", CORES(CRESTMONT, SKYMONT), 0x7834, "MEM_BOUND_STALLS_LOAD.LLC_MISS" },
	{ "llc-stall-cycles", CORE_DARKMONT, 0x3834, "MEM_BOUND_STALLS_LOAD.LLC_MISS" },

	{ "td-cycles-5-wide", CORE_GRACEMONT, 0x0200, "CPU_CLK_UNHALTED.CORE" },
	{ "td-cycles-6-wide", CORE_CRESTMONT, 0x0200, "CPU_CLK_UNHALTED.CORE" },
	{ "td-cycles-8-wide", CORE_SKYMONT, 0x0200, "CPU_CLK_UNHALTED.CORE" },
	{ "td-retiring", CORE_GRACEMONT, 0x00c2, "TOPDOWN_RETIRING.ALL" },
	{ "td-retiring", CORE_CRESTMONT, 0x0072, "TOPDOWN_RETIRING.ALL_P" },
	{ "td-retiring", SINCE_SKYMONT, 0x02c2, "TOPDOWN_RETIRING.ALL_P" },
	{ "td-frontend", CORE_GRACEMONT, 0x0071, "TOPDOWN_FE_BOUND.ALL" },
	{ "td-frontend", CORE_CRESTMONT, 0x0071, "TOPDOWN_FE_BOUND.ALL_P" },
	{ "td-frontend", SINCE_SKYMONT, 0x019c, "TOPDOWN_FE_BOUND.ALL_P" },
	{ "td-backend", CORE_GRACEMONT, 0x0074, "TOPDOWN_BE_BOUND.ALL" },
	{ "td-backend", CORE_CRESTMONT, 0x0074, "TOPDOWN_BE_BOUND.ALL_P" },
	{ "td-backend", SINCE_SKYMONT, 0x02a4, "TOPDOWN_BE_BOUND.ALL_P" },
	{ "td-bad-speculation", CORES(CRESTMONT, ARCTIC_WOLF), 0x0073,
	  "TOPDOWN_BAD_SPECULATION.ALL_P" },
	{ "td-mispredict", E_CORES, 0x0473, "TOPDOWN_BAD_SPECULATION.MISPREDICT" },
	{ "td-fetch-latency", E_CORES, 0x7271, "TOPDOWN_FE_BOUND.FRONTEND_LATENCY" },
	{ "td-allocation", E_CORES, 0x0174, "TOPDOWN_BE_BOUND.ALLOC_RESTRICTIONS" },

	/* AMD. */
	{ "instructions", CORES_AMD, 0x00c0, "ex_ret_instr" },
	{ "cycles", CORES_AMD, 0x0076, "ls_not_halted_cyc" },
	{ "ref-cycles", SINCE_ZEN4, 0x100000120, "ls_not_halted_p0_cyc.p0_freq_cyc" },
	{ "uops", CORES(ZEN1, ZEN2), 0x00c1, "ex_ret_cops" },
	{ "uops", CORES(ZEN3, ZEN5), 0x00c1, "ex_ret_ops" },
	{ "branches", CORES_AMD, 0x00c2, "ex_ret_brn" },
	{ "branch-misses", CORES_AMD, 0x00c3, "ex_ret_brn_misp" },
	{ "branches-taken", CORES_AMD, 0x00c4, "ex_ret_brn_tkn" },
	{ "loads", ZENS, 0x0529, "ls_dispatch.ld_dispatch+ld_st_dispatch" },
	{ "stores", ZENS, 0x0629, "ls_dispatch.store_dispatch+ld_st_dispatch" },
	{ "l1d-misses", CORES(ZEN1, ZEN3), 0xe860,
	  "l2_request_g1.rd_blk_l+rd_blk_x+ls_rd_blk_c_s+change_to_x" },
	{ "l1d-misses", CORE_ZEN4, 0xe860, "l2_request_g1.all_dc" },
	{ "l1d-misses", CORE_ZEN5, 0xe060, "l2_request_g1.all_dc" },
	{ "l1i-misses", ZENS, 0x1060, "l2_request_g1.cacheable_ic_read" },
	{ "l2d-misses", ZENS, 0x0864, "l2_cache_req_stat.ls_rd_blk_c" },
	{ "l2i-misses", ZENS, 0x0164, "l2_cache_req_stat.ic_fill_miss" },
	{ "llc-references", CORE_ZEN2, 0x5a43,
	  "ls_refills_from_sys.ls_mabresp_lcl_cache+ls_mabresp_lcl_dram+ls_mabresp_rmt_cache+ls_mabresp_rmt_dram" },
	{ "llc-references", CORE_ZEN3, 0x5e43,
	  "ls_dmnd_fills_from_sys.int_cache+ext_cache_local+mem_io_local+ext_cache_remote+mem_io_remote" },
	{ "llc-references", SINCE_ZEN4, 0xde43,
	  "ls_dmnd_fills_from_sys.local_ccx+near_cache+dram_io_near+far_cache+dram_io_far+alternate_memories" },
	{ "llc-misses", CORE_ZEN2, 0x5843,
	  "ls_refills_from_sys.ls_mabresp_lcl_dram+ls_mabresp_rmt_cache+ls_mabresp_rmt_dram" },
	{ "llc-misses", CORE_ZEN3, 0x5c43,
	  "ls_dmnd_fills_from_sys.ext_cache_local+mem_io_local+ext_cache_remote+mem_io_remote" },
	{ "llc-misses", SINCE_ZEN4, 0xdc43,
	  "ls_dmnd_fills_from_sys.near_cache+dram_io_near+far_cache+dram_io_far+alternate_memories" },
	{ "dtlb-misses", CORE_ZEN1, 0xf045,
	  "ls_l1_d_tlb_miss.tlb_reload_4k_l2_miss+tlb_reload_32k_l2_miss+tlb_reload_2m_l2_miss+tlb_reload_1g_l2_miss" },
	{ "dtlb-misses", CORES(ZEN2, ZEN3), 0xf045,
	  "ls_l1_d_tlb_miss.tlb_reload_4k_l2_miss+tlb_reload_coalesced_page_miss+tlb_reload_2m_l2_miss+tlb_reload_1g_l2_miss" },
	{ "dtlb-misses", SINCE_ZEN4, 0xf045, "ls_l1_d_tlb_miss.all_l2_miss" },
	{ "itlb-misses", CORE_ZEN1, 0x0085, "bp_l1_tlb_miss_l2_miss" },
	{ "itlb-misses", CORE_ZEN2, 0x0785, "bp_l1_tlb_miss_l2_tlb_miss.if4k+if2m+if1g" },
	{ "itlb-misses", CORE_ZEN3, 0x0f85,
	  "bp_l1_tlb_miss_l2_tlb_miss.if4k+if2m+if1g+coalesced_4k" },
	{ "itlb-misses", SINCE_ZEN4, 0x0f85, "bp_l1_tlb_miss_l2_tlb_miss.all" },

	{ "stall-cycles", SINCE_ZEN4, 0x1bd6, "ex_no_retire.all" },
	{ "memory-stall-cycles", SINCE_ZEN4, 0xa2d6, "ex_no_retire.load_not_complete" },

	{ "td-cycles-6-wide", CORE_ZEN4, 0x0076, "ls_not_halted_cyc" },
	{ "td-cycles-8-wide", CORE_ZEN5, 0x0076, "ls_not_halted_cyc" },
	{ "td-retiring", SINCE_ZEN4, 0x00c1, "ex_ret_ops" },
	{ "td-issued", SINCE_ZEN4, 0x07aa, "de_src_op_disp.all" },
	{ "td-frontend", SINCE_ZEN4, 0x1000001a0, "de_no_dispatch_per_slot.no_ops_from_frontend" },
	{ "td-backend", SINCE_ZEN4, 0x100001ea0, "de_no_dispatch_per_slot.backend_stalls" },
	{ "td-sibling", SINCE_ZEN4, 0x1000060a0, "de_no_dispatch_per_slot.smt_contention" },
	{ "td-machine-clears", CORE_ZEN4, 0x0096, "resyncs_or_nc_redirects" },
	{ "td-machine-clears", CORE_ZEN5, 0x019f, "bp_redirects.resync" },
	{ "td-fetch-stall-cycles", CORE_ZEN4, 0x1060001a0,
	  "de_no_dispatch_per_slot.no_ops_from_frontend:c6" },
	{ "td-fetch-stall-cycles", CORE_ZEN5, 0x1080001a0,
	  "de_no_dispatch_per_slot.no_ops_from_frontend:c8" },
	{ "td-incomplete-cycles", SINCE_ZEN4, 0x02d6, "ex_no_retire.not_complete" },
	{ "td-heavy", SINCE_ZEN4, 0x1000000c2, "ex_ret_ucode_ops" },
	{},
};

const struct native_event *native_next(const struct pmc_pmu *pmu,
				       const struct native_event *previous)
{
	enum pmu_core core = pmu_core(pmu);

	for (const struct native_event *event = previous ? previous + 1 : native_events;
	     event->portable; event++)
		if (event->cores & core && !(event->architectural & ~pmu->architectural))
			return event;
	return nullptr;
}

const struct native_event *native_find(const struct pmc_pmu *pmu, const char *name)
{
	const struct native_event *event = nullptr;

	while ((event = native_next(pmu, event)))
		if (!strcmp(event->portable, name) || !g_ascii_strcasecmp(event->vendor_name, name))
			break;
	return event;
}
