#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Tuning by hardware events: a workload in ring 0, and a command.
# guest: --pmu skylake
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

prepare() {
	pmcctl run empty chain --prepare
	for size in 10 20; do
		pmcctl run chain -D LOOP_SIZE=$size --prepare
	done
}

test_a_workloads_figure_is_what_run_counts_in_ring_0() {
	set -- --operations 2 --repeat 1 --format json
	pmcctl tune chain -k LOOP_SIZE=10,20 --minimise instructions --readings 1 "$@" >tuned
	pmcctl run chain -D LOOP_SIZE=10 -e instructions "$@" >counted
	expect_equal "10 $(jq '.results[0].events.instructions.total' counted)" \
		"$(jq '.front[][]' tuned | xargs)"
}

test_a_commands_instructions_grow_with_its_work() {
	pmcctl tune -k N=1,3000 --minimise instructions --maximise instructions.max --readings 1 \
		--format json -- seq '{N}' >out
	jq -e '[.front[].N] == [1, 3000] and .front[1].instructions > .front[0].instructions + 30000' out
}

run_tests "$@"
