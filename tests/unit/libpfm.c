// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The portable encodings, against libpfm4 for each CPU that it knows. */
#include "tests/unit/support/unit.h"
#include "user/events/catalogue.h"
#include "user/events/cpus.h"
#include "user/events/native.h"

#include <perfmon/pfmlib.h>

#define CONTROL_BITS 0x530000ULL
#define ENABLE_BOTH_RINGS (PFM_PLM0 | PFM_PLM3)

/* Where libpfm4 has its own name for an event; a later row for a table overrides an earlier one. */
static const struct translation {
	const char *table; /* a prefix */
	const char *portable, *name;
} translations[] = {
	{ "", "instructions", "INSTRUCTION_RETIRED" },
	{ "", "cycles", "UNHALTED_CORE_CYCLES" },
	{ "", "td-cycles-4-wide", "UNHALTED_CORE_CYCLES" },
	{ "", "ref-cycles", "UNHALTED_REFERENCE_CYCLES" },
	{ "", "td-first-decoder-cycles", "UOPS_DECODED:DEC0:c=1" },
	{ "ic", "llc-references", "LONGEST_LAT_CACHE:REFERENCES" },
	{ "", "td-fetch-stall-cycles", "IDQ_UOPS_NOT_DELIVERED:CYCLES_0_UOPS_DELIV_CORE" },

	/* It lacks these. */
	{ "", "td-fused" },
	{ "amd", "stall-cycles" },

	/* It is wrong about these: it leaves out their event code. */
	{ "", "td-backend" },
	{ "", "td-mispredict" },
	{ "", "td-memory" },

	{ "amd", "instructions", "RETIRED_INSTRUCTIONS" },
	{ "amd", "cycles", "CYCLES_NOT_IN_HALT" },
	{ "amd", "td-cycles-6-wide", "CYCLES_NOT_IN_HALT" },
	{ "amd", "ref-cycles", "P0_FREQ_CYCLES_NOT_IN_HALT" },
	{ "amd", "uops", "RETIRED_OPS" },
	{ "amd64_fam17h", "uops", "RETIRED_UOPS" },
	{ "amd", "td-retiring", "RETIRED_OPS" },
	{ "amd", "branches", "RETIRED_BRANCH_INSTRUCTIONS" },
	{ "amd", "branch-misses", "RETIRED_BRANCH_INSTRUCTIONS_MISPREDICTED" },
	{ "amd", "branches-taken", "RETIRED_TAKEN_BRANCH_INSTRUCTIONS" },
	{ "amd", "loads", "LS_DISPATCH:LD_DISPATCH:LD_ST_DISPATCH" },
	{ "amd", "stores", "LS_DISPATCH:STORE_DISPATCH:LD_ST_DISPATCH" },
	{ "amd", "l1d-misses",
	  "REQUESTS_TO_L2_GROUP1:RD_BLK_L:RD_BLK_X:LS_RD_BLK_C_S:CHANGE_TO_X" },
	{ "amd", "l1i-misses", "REQUESTS_TO_L2_GROUP1:CACHEABLE_IC_READ" },
	{ "amd", "l2d-misses", "CORE_TO_L2_CACHEABLE_REQUEST_ACCESS_STATUS:LS_RD_BLK_C" },
	{ "amd", "l2i-misses", "CORE_TO_L2_CACHEABLE_REQUEST_ACCESS_STATUS:IC_FILL_MISS" },
	{ "amd", "dtlb-misses",
	  "L1_DTLB_MISS:TLB_RELOAD_4K_L2_MISS:TLB_RELOAD_COALESCED_PAGE_MISS:TLB_RELOAD_2M_L2_MISS:TLB_RELOAD_1G_L2_MISS" },
	{ "amd", "itlb-misses", "L1_ITLB_MISS_L2_ITLB_MISS:IF4K:IF2M:IF1G:COALESCED4K" },
	{ "amd64_fam17h", "itlb-misses", "L1_ITLB_MISS_L2_ITLB_MISS:IF4K:IF2M:IF1G" },
	{ "amd64_fam17h", "llc-references",
	  "DATA_CACHE_REFILLS_FROM_SYSTEM:LS_MABRESP_LCL_CACHE:LS_MABRESP_LCL_DRAM:LS_MABRESP_RMT_CACHE:LS_MABRESP_RMT_DRAM" },
	{ "amd64_fam17h", "llc-misses",
	  "DATA_CACHE_REFILLS_FROM_SYSTEM:LS_MABRESP_LCL_DRAM:LS_MABRESP_RMT_CACHE:LS_MABRESP_RMT_DRAM" },
	{ "amd64_fam19h_zen3", "llc-references",
	  "DEMAND_DATA_CACHE_FILLS_FROM_SYSTEM:INT_CACHE:EXT_CACHE_LCL:MEM_IO_LCL:EXT_CACHE_RMT:MEM_IO_RMT" },
	{ "amd64_fam19h_zen3", "llc-misses",
	  "DEMAND_DATA_CACHE_FILLS_FROM_SYSTEM:EXT_CACHE_LCL:MEM_IO_LCL:EXT_CACHE_RMT:MEM_IO_RMT" },
	{ "amd64_fam19h_zen4", "llc-references",
	  "DEMAND_DATA_CACHE_FILLS_FROM_SYSTEM:LOCAL_CCX:NEAR_CACHE_NEAR_FAR:DRAM_IO_NEAR:FAR_CACHE_NEAR_FAR:DRAM_IO_FAR:ALT_MEM_NEAR_FAR" },
	{ "amd64_fam19h_zen4", "llc-misses",
	  "DEMAND_DATA_CACHE_FILLS_FROM_SYSTEM:NEAR_CACHE_NEAR_FAR:DRAM_IO_NEAR:FAR_CACHE_NEAR_FAR:DRAM_IO_FAR:ALT_MEM_NEAR_FAR" },
	{ "amd", "memory-stall-cycles", "CYCLES_NO_RETIRE:NOT_COMPLETE_MISSING_LOAD" },
	{ "amd", "td-incomplete-cycles", "CYCLES_NO_RETIRE:NOT_COMPLETE_LOAD_AND_ALU" },
	{ "amd", "td-issued", "OPS_SOURCE_DISPATCHED_FROM_DECODER:DECODER:OPCACHE:LOOP_BUFFER" },
	{ "amd", "td-frontend", "DISPATCH_STALLS_1:FE_NO_OPS" },
	{ "amd", "td-fetch-stall-cycles", "DISPATCH_STALLS_1:FE_NO_OPS:c=6" },
	{ "amd", "td-backend", "DISPATCH_STALLS_1:BE_STALLS" },
	{ "amd", "td-sibling", "DISPATCH_STALLS_1:SMT_CONTENTION" },
	{ "amd", "td-machine-clears", "RESYNCS" },
	{ "amd", "td-heavy", "RETIRED_UCODE_OPS" },
};

static char *libpfm_name(const char *table, const struct native_event *event)
{
	const char *name = event->vendor_name;

	for (size_t i = 0; i < G_N_ELEMENTS(translations); i++)
		if (g_str_has_prefix(table, translations[i].table) &&
		    !strcmp(translations[i].portable, event->portable))
			name = translations[i].name;
	return name ? g_strconcat(table, "::", name, nullptr) : nullptr;
}

static uint64_t libpfm_select(const char *name)
{
	uint64_t codes[4];
	pfm_pmu_encode_arg_t result = { codes, nullptr, sizeof(result), G_N_ELEMENTS(codes) };

	if (pfm_get_os_event_encoding(name, ENABLE_BOTH_RINGS, PFM_OS_NONE, &result))
		return 0;
	return codes[0] & ~CONTROL_BITS;
}

static void expect_agreement(const char *cpu, const char *table)
{
	const struct native_event *event = nullptr;
	OWNED(catalogue) catalogue = nullptr;
	struct pmc_pmu pmu;

	assert_true(cpus_find(cpu, &pmu, nullptr));
	catalogue = catalogue_new(&pmu, nullptr, nullptr);
	while ((event = native_next(&pmu, event))) {
		g_autofree char *name = libpfm_name(table, event);
		struct definition ours;

		assert_true(catalogue_resolve(catalogue, event->portable, &ours, nullptr));
		if (name && ours.encoding.select != libpfm_select(name))
			fail_msg("%s is %#lx, but %s is %#lx", event->portable,
				 ours.encoding.select, name, libpfm_select(name));
	}
}

static void intel_encodings_agree(void **state)
{
	expect_agreement("skylake", "skl");
	expect_agreement("skylake-server", "skx");
	expect_agreement("cascadelake", "clx");
	expect_agreement("icelake", "icl");
	expect_agreement("icelake-server", "icx");
	expect_agreement("sapphirerapids", "spr");
}

static void amd_encodings_agree(void **state)
{
	expect_agreement("zen2", "amd64_fam17h_zen2");
	expect_agreement("zen3", "amd64_fam19h_zen3");
	expect_agreement("zen4", "amd64_fam19h_zen4");
}

/* The expected values are intel/perfmon's. */
static void its_known_mistakes_are_corrected(void **state)
{
	static const struct {
		const char *cpu, *name;
		uint64_t select, extra;
	} events[] = {
		{ "icelake", "TOPDOWN:BACKEND_BOUND_SLOTS", 0x02a4 },
		{ "icelake-server", "mem_load_misc_retired.uc:c=1", 0x010004d4 },
		{ "sapphirerapids", "TOPDOWN:BAD_SPEC_SLOTS", 0x04a4 },
		{ "sapphirerapids", "TOPDOWN:SLOTS", 0x01a4 },
		{ "sapphirerapids", "spr::TOPDOWN:MEMORY_BOUND_SLOTS", 0x10a4 },
		{ "sapphirerapids", "UOPS_RETIRED:MS", 0x04c2, 0x8 },
		{ "sapphirerapids", "INT_MISC:UNKNOWN_BRANCH_CYCLES", 0x40ad, 0x7 },
		{ "sapphirerapids", "INST_RETIRED:ANY", 0x00c0 },
		{ "sapphirerapids", "EXE:AMX_BUSY", 0x02b7 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(events); i++) {
		OWNED(catalogue) catalogue = nullptr;
		struct definition ours;
		struct pmc_pmu pmu;

		assert_true(cpus_find(events[i].cpu, &pmu, nullptr));
		catalogue = catalogue_new(&pmu, nullptr, nullptr);
		assert_true(catalogue_resolve(catalogue, events[i].name, &ours, nullptr));
		assert_int_equal(ours.encoding.select, events[i].select);
		assert_int_equal(ours.encoding.extra, events[i].extra);
	}
}

static int start_libpfm(void **state)
{
	g_setenv("LIBPFM_ENCODE_INACTIVE", "1", true);
	return pfm_initialize();
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(intel_encodings_agree),
		cmocka_unit_test(amd_encodings_agree),
		cmocka_unit_test(its_known_mistakes_are_corrected),
	};

	return cmocka_run_group_tests(tests, start_libpfm, nullptr);
}
