#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tools/packaging/completion.bash
. "$ROOT/tools/packaging/completion.bash"

# What bash would offer at the end of a line, sorted, on one line.
offers() {
	local COMP_LINE=$1 COMP_POINT=${#1} COMPREPLY
	(
		set +e
		_pmcctl pmcctl "${1##*[ =:]}"
		printf '%s\n' "${COMPREPLY[@]}"
	) | LC_ALL=C sort | paste -sd ' '
}

test_commands_complete() {
	expect_equal sweep "$(offers 'pmcctl sw')"
	expect_equal workloads "$(offers 'pmcctl help wo')"
	expect_equal --version "$(offers 'pmcctl --v')"
}

test_every_option_in_help_completes() {
	local command
	for command in $(commands); do
		pmcctl "$command" --help | sed -nE 's/^  (-.,|   ) (--[a-z0-9-]+).*/\2/p' >options
		expect_equal "$(echo --help | LC_ALL=C sort - options | paste -sd ' ')" \
			"$(offers "pmcctl $command -")"
	done
}

test_workloads_complete_together_with_files() {
	touch quad.c other.c
	expect_equal 'quad.c quadtree1 quadtree2 quadtree3' "$(offers 'pmcctl run list --privileged qu')"
	expect_equal template "$(offers 'pmcctl workloads --show te')"
}

test_events_complete_within_a_list() {
	expect_equal instructions "$(offers 'pmcctl run -e instr')"
	expect_equal cycles,thesis "$(offers 'pmcctl run --events cycles,thes')"
	expect_equal time,branch-misses "$(offers 'pmcctl run --events=time,branch-mis')"
	expect_equal llc-misses "$(offers 'pmcctl events llc-mis')"
}

test_values_complete_by_their_kind() {
	mkdir place
	touch points.csv
	expect_equal 'kernel papi user' "$(offers 'pmcctl run --backend ')"
	expect_equal 'place points.csv' "$(offers 'pmcctl run --population=p')"
	expect_equal place "$(offers 'pmcctl run -I p')"
	expect_equal nsga2 "$(offers 'pmcctl run --evolve n')"
	expect_equal sha256sum "$(PATH=$ROOT/build:/usr/bin offers 'pmcctl stat -- sha256s')"
	expect_equal '' "$(offers 'pmcctl run --repeat ')"
}

test_nonsense_completes_to_nothing() {
	expect_equal '' "$(offers 'pmcctl frobnicate --')"
	expect_equal '' "$(offers "pmcctl run --what='\$(touch ran)")"
	[ ! -e ran ]
}

run_tests "$@"
