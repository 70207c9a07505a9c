#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/reference.sh
. "$ROOT/tests/reference.sh"

export PMCCTL_BACKEND=user

# Two generations. By hand: inserted, inserted, rejected; replaced, rejected (equal), inserted.
write_points() {
	printf '%s\n' '3 3' '1 5' '4 4' '' '2 2' '2 2' '5 1' >points
}

test_every_reference_population_gives_the_outcomes_of_brute_force() {
	expect_reference_outcomes 1000000 quadtree1
}

test_with_no_arguments_it_compares_the_list_and_the_quad_tree() {
	pmcctl run --format json >out
	expect_equal 'list 5 quadtree1 5' "$(jq -r '.results[] | .workload, .repeats' out | xargs)"
}

test_samples_give_each_inserts_generation_outcome_and_size() {
	write_points
	pmcctl run list --population points -e time --samples samples >/dev/null
	expect_equal 'workload,generation,index,outcome,size,time' "$(head -n 1 samples)"
	expect_equal '0,0,inserted,1 0,1,inserted,2 0,2,rejected,2 1,3,replaced,2 1,4,rejected,2 1,5,inserted,3' \
		"$(tail -n +2 samples | cut -d, -f2-5 | xargs)"
}

test_a_sample_may_cover_a_generation_or_the_run() {
	write_points
	pmcctl run list --population points --per generation --samples samples >/dev/null
	expect_equal '0,2 1,3' "$(tail -n +2 samples | cut -d, -f2,5 | xargs)"
	pmcctl run list --population points --per run --samples samples >/dev/null
	expect_equal 3 "$(tail -n +2 samples | cut -d, -f5)"
}

test_each_run_starts_a_new_archive() {
	write_points
	pmcctl run list --population points --blocks runs --per run --front front >/dev/null
	expect_equal $'1 5\n3 3\n\n2 2\n5 1' "$(<front)"
}

test_each_of_many_runs_is_an_archive_of_its_own() {
	printf '%s\n' '1 1' '' '2 2' '3 3' '' '4 4' '' '5 5' '0 9' '' '6 6' >points
	pmcctl run list --population points --blocks runs --samples - >samples
	expect_equal 'inserted,1 inserted,1 rejected,1 inserted,1 inserted,1 inserted,2 inserted,1' \
		"$(tail -n +2 samples | cut -d, -f4,5 | xargs)"
}

test_the_front_keeps_the_users_signs_and_every_bit() {
	printf '%s\n' '0.1 0.30000000000000004' '0.2 0.1' '5e-324 -7' >points
	pmcctl run list --population points --maximise 2 --front front >/dev/null
	expect_equal $'5e-324 -7\n0.1 0.30000000000000004' "$(<front)"
}

test_one_insert_is_measured_again_and_again() {
	local cache
	write_points
	for cache in warm cold; do
		pmcctl run list --population points --at 3 --cache $cache --repeat 30 -e time \
			--samples samples --format json >out
		expect_equal '1 30' "$(jq '.results[0] | .operations, .repeats' out | xargs)"
		expect_equal 'list,1,3,replaced,2' "$(tail -n +2 samples | cut -d, -f1-5 | uniq)"
		expect_equal 31 "$(wc -l <samples)"
		jq -e --argjson most "$(cut -d, -f6 samples | sort -g | tail -n 1)" \
			'.results[0].events.time | (.max - $most | fabs) < 0.001 and .total == .median' out
	done
	expect_error 2 'points are 0 to 5' pmcctl run list --population points --at 6
}

# No point of a front dominates another, so a list compares each with all before it.
test_costs_are_counted_for_each_insert_and_add_up() {
	printf '%s\n' '1 4' '2 3' '' '3 2' '4 1' >points
	pmcctl run list --population points -e comparisons --samples samples >/dev/null
	expect_equal '0 1 2 3' "$(tail -n +2 samples | cut -d, -f6 | xargs)"
	pmcctl run list --population points -e comparisons,bytes --per generation \
		--samples generations >/dev/null
	expect_equal '1 5' "$(tail -n +2 generations | cut -d, -f6 | xargs)"
	pmcctl run list --population points -e bytes --samples samples >/dev/null
	expect_equal "$(tail -n 1 samples | cut -d, -f6)" "$(tail -n 1 generations | cut -d, -f7)"
}

test_a_cost_that_is_not_reported_is_a_gap_and_not_zero() {
	pmcctl run empty -e comparisons --format json >out 2>notices
	expect_equal null "$(jq '.results[0].events.comparisons.total' out)"
	expect_match 'empty does not report comparisons' notices
}

test_rivals_take_the_same_number_of_steps() {
	pmcctl run empty million --repeat 1 --format json >out
	expect_equal 1 "$(jq '[.results[].operations] | unique | length' out)"
}

test_options_that_contradict_each_other_are_refused() {
	expect_error 2 'needs --at' pmcctl run list --cache cold
	expect_error 2 'leave out --per' pmcctl run list --at 3 --per run
	expect_error 2 'leave out --privileged' pmcctl run list --privileged
	expect_error 2 'no generations' pmcctl run empty --per generation
	expect_error 2 'needs an archive' pmcctl run empty --front front
	expect_error 2 'needs an archive' pmcctl run empty --evolve nsga2
	expect_error 2 'with --asm' pmcctl run empty --unroll 5
	expect_error 2 'PMCCTL_BACKEND' env PMCCTL_BACKEND=usr pmcctl run empty
}

# The population does not exist, so only an early refusal can speak of the output.
test_an_unwritable_output_is_refused_before_measuring() {
	local option
	for option in --samples --front --output; do
		! pmcctl run list --population absent $option nowhere/out 2>stderr || fail "$option"
		expect_match nowhere/out stderr
	done
}

test_an_output_never_replaces_the_input_or_another_output() {
	write_points
	cp points original
	expect_error 2 points pmcctl run list --population points --front ./points
	cmp points original
	expect_error 2 'two outputs' pmcctl run list --front out --samples ./out
}

test_a_failed_run_leaves_its_outputs_as_they_were() {
	echo precious >samples
	printf '%s\n' '1 2' '3' >points
	expect_error 2 points:2 pmcctl run list --population points --samples samples --front front -o db
	expect_equal precious "$(<samples)"
	expect_equal 'points samples stderr stdout' "$(echo *)"
}

test_ctrl_c_stops_a_long_run_and_leaves_no_file() {
	pmcctl run million --prepare
	expect_error 1 interrupted timeout --foreground --preserve-status -k 20 -s INT 1 \
		pmcctl run million --operations 100 --repeat 100000 --samples samples
	expect_equal 'stderr stdout' "$(echo *)"
}

test_a_terminal_gets_a_progress_bar() {
	pmcctl run million --prepare
	script -qc 'timeout --foreground -s INT 60 pmcctl run million --repeat 100000 & echo $! >pid; wait' \
		--flush screen </dev/null >/dev/null &
	until grep -Eqs 'Measuring \[[# ]+\] +[0-9]+%' screen; do
		kill -0 $! || fail "no bar in: $(<screen)"
		sleep 0.1
	done
	kill "$(<pid)"
	wait
}

test_what_cannot_fit_in_memory_is_refused_at_once() {
	pmcctl run empty --prepare
	expect_error 1 'TiB.*--repeat' timeout 20 pmcctl run empty --operations 1000000000 --repeat 100000
	expect_error 2 'from 1 to 1073741824' pmcctl run empty --operations 2000000000
	expect_error 2 'from 1 to 100000' pmcctl run empty --repeat 100001
}

test_costs_reach_json_samples_and_results_alike() {
	local figures='.results[0].events | .comparisons, .visits, .reinsertions, .bytes'
	pmcctl run quadtree1 -e costs --format json --samples samples -o db >out
	expect_equal "$(jq '.results[0].events.reinsertions.total' out)" \
		"$(awk -F, '{ sum += $8 } END { print sum }' samples)"
	expect_equal "$(jq "$figures" out)" "$(pmcctl export db --format json | jq "$figures")"
	pmcctl export db --samples - | cmp samples
}

run_tests "$@"
