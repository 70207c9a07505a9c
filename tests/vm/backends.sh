#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The three backends count the same, and differ only in their overhead.
# guest: --pmu skylake
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

METHODS=$ROOT/examples/sweeps/thesis-methods.ini

prepare() {
	pmcctl run million --prepare
	pmcctl sweep "$METHODS" --prepare
}

need_papi() {
	[ -x "$ROOT/build/pmcbench-runner-papi" ] || skip "built without PAPI"
}

test_million_is_exactly_a_million() {
	local backend
	for backend in kernel user papi; do
		[ $backend != papi ] || need_papi
		pmcctl run million --backend $backend --operations 5 --format json >out.json
		expect_equal "$backend 1000000" \
			"$(jq -r '"\(.machine.backend) \(.results[0].events.instructions.median)"' out.json)"
	done
}

# A pass is the loop's body and two instructions; one more sets the loop up.
test_the_sweep_of_methods_gives_one_cost_a_loop() {
	need_papi
	pmcctl sweep "$METHODS" -o results
	pmcctl export results --format json >out.json
	expect_equal '[501,501,501,501,501,501,4001,4001,4001]' \
		"$(jq -c '[.results[].events.instructions.median] | sort' out.json)"
	jq -e '[.results[].events.instructions.overhead] | unique | .[0] < 22 and .[-1] > 200' out.json
}

run_tests "$@"
