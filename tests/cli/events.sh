#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# pmcctl events, doctor and selftest, and the events that need no PMU.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

need_perf_event() {
	pmcctl doctor >report
	grep -q '^perf_event  *ok' report || skip "perf_event is closed to this user"
}

need_no_pmu() {
	pmcctl doctor >report
	grep -q '^PMU .*virtual machine has no PMU' report || skip "this is no VM without a PMU"
}

test_the_list_marks_what_a_cpu_lacks() {
	pmcctl events --for-cpu zen3 >list
	expect_match '^Zen 3, 6 programmable counters' list
	expect_match '^l1d-misses +L1_DCM +[^(]*$' list
	expect_match '^ref-cycles .*not on this CPU' list
	expect_match '^thesis ' list
}

test_a_name_is_explained() {
	pmcctl events --for-cpu alderlake L1_DCM >text
	expect_match 'L1D.REPLACEMENT' text
	expect_match 'Encoding +cpu/event=0x51,umask=0x1/' text
	expect_match 'Counters +programmable 0 1 2 3$' text
	pmcctl events --for-cpu zen3 ref-cycles >text
	expect_match 'none on this CPU' text
}

test_a_list_is_shown_with_its_passes() {
	pmcctl events --for-cpu skylake thesis >text
	expect_match '^instructions +all +fixed 0 ' text
	expect_match '^2 passes' text
}

test_words_search_names_and_descriptions() {
	pmcctl events --for-cpu skylake tlb walk >found
	expect_match '^dtlb-misses ' found
	expect_match '^DTLB_STORE_MISSES:WALK_COMPLETED ' found
	pmcctl events --for-cpu alderlake --events-file "$ROOT/tests/events/golden_cove.json" leave >found
	expect_match '^OCR.DEMAND_DATA_RD.ANY_RESPONSE ' found
}

test_a_typo_gets_a_suggestion() {
	expect_error 2 "did you mean 'instructions'" pmcctl events instrctions
	expect_error 2 "did you mean 'TOT_CYC'" pmcctl run empty --backend user -e TOT_CYK
	expect_error 2 "unknown CPU 'zen44'.* zen4" pmcctl events --for-cpu zen44
}

test_a_vm_without_a_pmu_still_has_its_events_explained() {
	need_no_pmu
	pmcctl events L1_DCM >text 2>notice
	expect_match 'cannot be counted here' notice
	expect_match 'Event +l1d-misses' text
}

test_the_doctor_covers_every_topic() {
	local topic
	pmcctl doctor >report
	for topic in module lockdown perf_event PMU hypervisor SMT turbo governor 'NMI watchdog' energy; do
		expect_match "^$topic +(ok|warning|problem) " report
	done
	expect_match '^compiler +ok' report
	PATH=/nowhere "$ROOT/build/pmcctl" doctor >report
	expect_match 'remedy +sudo apt install gcc' report
}

test_a_vm_without_a_pmu_gives_errors_and_no_zero() {
	local events
	need_no_pmu
	for events in cycles thesis topdown r01c2; do
		expect_error 1 "virtual machine has no PMU" pmcctl run empty --backend user -e $events
		[ ! -s stdout ]
	done
	expect_error 1 "no counter could be checked" pmcctl selftest --backend user
	expect_match '^0 passed, 0 wrong, 8 not checked' stdout
}

test_software_events_need_no_pmu() {
	need_perf_event
	pmcctl run million --backend user -e page-faults,task-clock --operations 3 --format json >summary
	expect_equal 'true true' \
		"$(jq '.results[0].events | ."page-faults".max == 0, ."task-clock".median > 0' summary | xargs)"
}

run_tests "$@"
