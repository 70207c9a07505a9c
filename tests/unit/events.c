// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* From names in every syntax to passes. Expected codes are from intel/perfmon and AMD's manuals. */
#include "common/pmu/pmu.h"
#include "tests/unit/support/unit.h"
#include "user/events/cpus.h"
#include "user/events/schedule.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define EVENTS_FILE "tests/events/golden_cove.json"

struct request {
	const char *cpu, *names;
	const char *expected; /* the encodings, or a part of the error */
	const char *file;
};

/* In place of GLib's, which leaks its table on purpose when thousands of names make that grow. */
const char *g_intern_string(const char *string)
{
	static GStringChunk *strings;

	if (!strings)
		strings = g_string_chunk_new(1024);
	return string ? g_string_chunk_insert_const(strings, string) : nullptr;
}

static struct schedule *schedule_for(const struct request *request, GError **error)
{
	struct counting_abilities abilities = { .software_events = true };
	struct schedule *schedule;

	assert_true(cpus_find(request->cpu, &abilities.pmu, nullptr));
	schedule = schedule_new(request->names, request->file, &abilities, nullptr, error);
	for (size_t i = 0; schedule && i < schedule->pass_count; i++)
		assert_null(pmu_check_pass(&abilities.pmu, &schedule->passes[i].hardware));
	return schedule;
}

/* The encodings, or the error. */
static char *outcome_of(const struct request *request)
{
	g_autoptr(GError) error = nullptr;
	OWNED(schedule) schedule = schedule_for(request, &error);
	GString *text = g_string_new(schedule ? nullptr : error->message);

	for (size_t i = 0; schedule && i < schedule->event_count; i++)
		g_string_append_printf(text, "%s%s", i ? " " : "", schedule->events[i].encoding);
	return g_string_free(text, false);
}

static void every_syntax_gives_the_right_encoding(void **state)
{
	static const struct request requests[] = {
		{ "skylake", "instructions,TOT_INS,papi_tot_ins",
		  "cpu/event=0xc0/ cpu/event=0xc0/ cpu/event=0xc0/" },
		{ "skylake", "TIME_US, tsc\npage-faults", "tsc tsc software" },
		{ "skylake", "cycles,cycles", "cpu/event=0x3c/" },
		{ "skylake", "r01c2,r5301c2",
		  "cpu/event=0xc2,umask=0x1/ cpu/event=0xc2,umask=0x1/" },
		{ "skylake", "cpu/event=14, umask=0x01,cmask=1,inv/,ref-cycles",
		  "cpu/event=0xe,umask=0x1,cmask=0x1,inv=0x1/ cpu/event=0x0,umask=0x3/" },
		{ "skylake", "skl::UOPS_ISSUED:ANY:c=2:e",
		  "cpu/event=0xe,umask=0x1,cmask=0x2,edge=0x1/" },
		{ "skylake", "mem_load_retired.l3_miss", "cpu/event=0xd1,umask=0x20/" },
		{ "skylake", "FRONTEND_RETIRED:L2_MISS",
		  "cpu/event=0xc6,umask=0x1,frontend=0x13/" },
		{ "alderlake", "TLB_DM", "cpu/event=0x12,umask=0xe/" },
		{ "alderlake-e", "TLB_DM,cpu_atom/event=0x71/",
		  "cpu/event=0x8,umask=0xe/ cpu/event=0x71/" },
		{ "lunarlake", "cpu/event=0xc4,umask=0x101,eq/",
		  "cpu/event=0xc4,umask=0x101,eq=0x1/" },
		{ "zen4", "r100001ea0,cpu/event=0x1a0,umask=0x1e/",
		  "cpu/event=0x1a0,umask=0x1e/ cpu/event=0x1a0,umask=0x1e/" },
		{ "zen3", "RETIRED_NEAR_RETURNS", "cpu/event=0xc8/" },
		{ "alderlake", "OCR.DEMAND_DATA_RD.ANY_RESPONSE,frontend_retired:l2_miss",
		  "cpu/event=0x2a,umask=0x1,offcore_rsp=0x10001/ cpu/event=0xc6,umask=0x1,frontend=0x13/",
		  EVENTS_FILE },
		{ "alderlake", "INST_RETIRED.ANY,MEMORY_ACTIVITY.STALLS_L1D_MISS",
		  "cpu/event=0xc0/ cpu/event=0x47,umask=0x3,cmask=0x3/", EVENTS_FILE },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
		g_autofree char *outcome = outcome_of(&requests[i]);

		assert_string_equal(outcome, requests[i].expected);
	}
}

static void what_cannot_be_counted_is_refused_with_its_cause(void **state)
{
	static const struct request requests[] = {
		{ "skylake", "cylces", "did you mean 'cycles'" },
		{ "skylake", " , ", "names no event" },
		{ "skylake", "cycles:u", "modifiers are not taken" },
		{ "skylake", "INST_RETIRED:ANY_P:u", "leave out ':u'" },
		{ "skylake", "slots", "'slots': this CPU (Skylake) lacks it" },
		{ "skylake", "r0400", "no such fixed counter" },
		{ "alderlake-e", "r0400", "no such fixed counter" },
		{ "alderlake", "r8000", "PERF_METRICS is not read" },
		{ "skylake", "cpu/event=0x1c2/", "does not fit" },
		{ "skylake", "cpu/evnt=1/", "did you mean 'event'" },
		{ "skylake", "cpu/event=c2/", "write hexadecimal with 0x" },
		{ "skylake", "cpu/event=0xc2", "with the last slash" },
		{ "skylake", "uncore_imc/event=4/", "uncore events are out of scope" },
		{ "skylake", "r01b7", "add offcore_rsp=VALUE" },
		{ "skylake", "cpu/event=0xc2,offcore_rsp=1/", "extra register that is not known" },
		{ "skylake", "cpu/event=1,name=a/,cpu/event=2,name=a/",
		  "two events are named 'a'" },
		{ "skylake", "icl::INST_RETIRED", "not this CPU's PMU" },
		{ "icelake", "cpu/event=0x3c,any/", "lacks the bits 0x200000" },
		{ "zen3", "topdown", "(Zen 3) lacks the events" },
		{ "alderlake", "MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4", "only under PEBS",
		  EVENTS_FILE },
		{ "alderlake", "UNC_CHA_CLOCKTICKS", "uncore events are out of scope",
		  EVENTS_FILE },
		{ "icelake", "cycles", "is for another kind of core", EVENTS_FILE },
		{ "zen4", "cycles", "lists Intel's events", EVENTS_FILE },
		{ "zen4", "cycles", "Makefile:1:", "Makefile" },
		{ "zen4", "cycles", "cannot open missing.json", "missing.json" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(requests); i++) {
		g_autofree char *outcome = outcome_of(&requests[i]);

		if (!strstr(outcome, requests[i].expected))
			assert_string_equal(outcome, requests[i].expected);
	}
}

static void an_unknown_cpu_has_its_architectural_events_alone(void **state)
{
	struct counting_abilities abilities = {};
	g_autoptr(GError) error = nullptr;
	OWNED(schedule) schedule = nullptr;

	cpus_find("pantherlake", &abilities.pmu, nullptr);
	abilities.pmu.family = 31;
	abilities.pmu.architectural = 0x1dff;
	schedule = schedule_new("cycles,ref-cycles,branch-misses,llc-misses,topdown", nullptr,
				&abilities, nullptr, nullptr);
	assert_non_null(schedule);
	assert_null(schedule_new("L1_DCM", nullptr, &abilities, nullptr, &error));
	assert_non_null(strstr(error->message, "(family 31, model 0xcc) lacks it"));
	assert_null(schedule_new("r01b7", nullptr, &abilities, nullptr, nullptr));
}

static void every_known_cpu_counts_the_whole_thesis_in_at_most_two_passes(void **state)
{
	for (size_t i = 0; cpus_name(i); i++) {
		OWNED(schedule)
		schedule = schedule_for(&(struct request){ cpus_name(i), "thesis" }, nullptr);

		/* Intel has published only some of Arctic Wolf's events. */
		assert_int_equal(schedule->event_count,
				 strcmp(cpus_name(i), "novalake-e") ? 10 : 7);
		assert_in_range(schedule->pass_count, 1, 2);
		for (size_t pass = 0; pass < schedule->pass_count; pass++)
			assert_string_equal(schedule->passes[pass].events[0]->name, "instructions");
	}
}

static void an_event_that_counts_alone_has_no_programmable_company(void **state)
{
	struct request request = { "alderlake", "instructions,FRONTEND_RETIRED.L2_MISS,branches",
				   .file = EVENTS_FILE };
	OWNED(schedule) schedule = schedule_for(&request, nullptr);

	assert_int_equal(schedule->pass_count, 2);
}

static void thousands_of_events_pack_tightly_and_more_are_refused(void **state)
{
	g_autoptr(GString) names = g_string_new("instructions");
	OWNED(schedule) schedule = nullptr;
	g_autofree char *outcome = nullptr;

	for (unsigned int i = 0; i < 4000; i++)
		g_string_append_printf(names, ",r%02x00%02x24", i / 256, i % 256);
	schedule = schedule_for(&(struct request){ "alderlake", names->str }, nullptr);
	assert_int_equal(schedule->pass_count, 1000);
	for (unsigned int i = 0; i < 256; i++)
		g_string_append_printf(names, ",r%02xc4", i);
	outcome = outcome_of(&(struct request){ "alderlake", names->str });
	assert_non_null(strstr(outcome, "at most 4096 events"));
}

static const char *pick(GRand *random, const char *const *words)
{
	return words[g_rand_int_range(random, 0, g_strv_length((char **)words))];
}

/* Each gives passes that the module would take, or an error; the sanitizers watch the rest. */
static bool survives(const struct request *request)
{
	g_autoptr(GError) error = nullptr;
	OWNED(schedule) schedule = schedule_for(request, &error);

	assert_true(schedule ? !error : *error->message);
	return schedule;
}

static void fuzzed_names_are_counted_or_refused(void **state)
{
	static const char *const cpus[] = { "skylake", "alderlake", "lunarlake-e", "zen4",
					    nullptr };
	static const char *const pieces[] = {
		",",
		",",
		",",
		"/",
		"=",
		":",
		"::",
		" ",
		"\n",
		"\xff",
		"%s",
		"0x",
		"r",
		"1",
		"ff",
		"03",
		"ffffffffffffffffff",
		"cpu/",
		"cpu/event=",
		"cpu/event=3/",
		"cpu_atom/",
		"umask=",
		"name=",
		"config=",
		"offcore_rsp=",
		"inv",
		"r01b7",
		"r0103",
		"r0300",
		"thesis",
		"topdown",
		"cs",
		"skl",
		"PAPI_",
		"INST_RETIRED",
		"OFFCORE_RESPONSE_0",
		":c=",
		nullptr,
	};
	g_autoptr(GRand) random = g_rand_new_with_seed(3);
	unsigned int accepted = 0;

	for (unsigned int round = 0; round < fuzz_rounds(1500); round++) {
		g_autoptr(GString) names = g_string_new(nullptr);

		for (int left = g_rand_int_range(random, 1, 7); left; left--)
			g_string_append(names, pick(random, pieces));
		accepted += survives(&(struct request){ pick(random, cpus), names->str });
	}
	assert_true(accepted > 0);
}

/* Replaces one of the JSON strings in @text. */
static void mutate(GString *text, GRand *random)
{
	static const char *const values[] = {
		"null",
		"-1",
		"1e99",
		"[]",
		"{}",
		"true",
		"4294967296",
		"\"\"",
		"\",\"",
		"\"0x\"",
		"\"99\"",
		"\"0xffffffffffffffff\"",
		"\"EventName\"",
		"\"UMaskExt\"",
		"\"Unit\"",
		"\"Counter\"",
		"\"",
		nullptr,
	};
	char *start = strstr(text->str + g_rand_int_range(random, 0, text->len), " \"");
	char *end = start ? strchr(start + 2, '"') : nullptr;
	size_t position = end ? start + 1 - text->str : 0;

	if (end)
		g_string_insert(g_string_erase(text, position, end - start), position,
				pick(random, values));
}

static void fuzzed_event_files_are_read_or_refused(void **state)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(4);
	g_autofree char *path = nullptr, *original = nullptr;
	unsigned int accepted = 0;

	close(g_file_open_tmp(nullptr, &path, nullptr));
	assert_true(g_file_get_contents(EVENTS_FILE, &original, nullptr, nullptr));
	for (unsigned int round = 0; round < fuzz_rounds(500); round++) {
		g_autoptr(GString) text = g_string_new(original);

		mutate(text, random);
		mutate(text, random);
		g_file_set_contents_full(path, text->str, -1, G_FILE_SET_CONTENTS_NONE, 0600,
					 nullptr);
		accepted += survives(&(struct request){
			"alderlake",
			"INST_RETIRED.ANY,INT_MISC.UOP_DROPPING,OCR.DEMAND_DATA_RD.ANY_RESPONSE,FRONTEND_RETIRED.L2_MISS",
			.file = path });
	}
	g_remove(path);
	assert_true(accepted > 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_syntax_gives_the_right_encoding),
		cmocka_unit_test(what_cannot_be_counted_is_refused_with_its_cause),
		cmocka_unit_test(an_unknown_cpu_has_its_architectural_events_alone),
		cmocka_unit_test(every_known_cpu_counts_the_whole_thesis_in_at_most_two_passes),
		cmocka_unit_test(an_event_that_counts_alone_has_no_programmable_company),
		cmocka_unit_test(thousands_of_events_pack_tightly_and_more_are_refused),
		cmocka_unit_test(fuzzed_names_are_counted_or_refused),
		cmocka_unit_test(fuzzed_event_files_are_read_or_refused),
	};

	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
