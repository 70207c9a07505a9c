#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Users' own archives and snippets, counted in ring 0.
# guest: --pmu skylake
# guest: --kernel 6.1 --pmu skylake
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

run_archives() {
	pmcctl run "$ROOT"/tests/workloads/{globals.c,wild/wild.workload} list --evolve nsga2 \
		--population-size 20 --generations 10 --repeat 1 -e time "$@"
}

run_nops() {
	pmcctl run --asm nop --unroll 1000 --operations 5 --repeat 1 -e instructions "$@"
}

run_loops() {
	pmcctl run chain volatile-add cpuid cpuid-cleared -D LOOP_SIZE=10 --operations 2 --repeat 1 \
		-e instructions "$@"
}

run_library() {
	pmcctl run "$ROOT/tests/workloads/library.cpp" --at 1 --repeat 2 -e time "$@"
}

prepare() {
	run_library --prepare
	run_archives --prepare
	run_nops --prepare
	run_nops --loop 7 --alignment-offset 3 --prepare
	run_loops --prepare
}

# Ring 0 must also return what the rehearsal did, or the run fails.
test_c_and_cxx_archives_give_the_same_outcomes_in_both_rings() {
	local backend
	for backend in kernel user; do
		run_archives --backend $backend --samples samples --format json >$backend.json
		cut -d, -f1-5 samples >$backend
	done
	cmp kernel user
	expect_equal 1 "$(jq '[.results[].archive] | unique | length' kernel.json)"
}

# With --at each repeat has a window of its own.
test_a_rounding_mode_lasts_from_window_to_window() {
	run_library >/dev/null
}

test_a_snippet_counts_exactly_its_copies() {
	local figures='.results[0].events.instructions | .min, .max, .per_copy'
	expect_equal '1000 1000 1' "$(run_nops --format json | jq "$figures" | xargs)"
	expect_equal '7000 7000 1' \
		"$(run_nops --loop 7 --alignment-offset 3 --format json | jq "$figures" | xargs)"
	expect_equal 35000 \
		"$(run_nops --loop 7 --alignment-offset 3 --per run --format json |
			jq '.results[0].events.instructions.total')"
}

# Subtracting the cycles of an empty loop would hide those of a chain that runs beside it.
test_the_baseline_of_a_snippet_has_no_loop() {
	local overhead='.results[0].events.cycles.overhead'
	expect_equal "$(run_nops -e cycles --format json | jq "$overhead")" \
		"$(run_nops -e cycles --loop 7 --alignment-offset 3 --format json | jq "$overhead")"
}

test_the_thesis_loops_have_their_documented_lengths() {
	expect_equal '401 51 31 51' \
		"$(run_loops --format json | jq '.results[].events.instructions.max' | xargs)"
}

run_tests "$@"
