#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# pmcctl run in ring 0, without counters.
# guest: --kernel 6.12
# guest: --kernel 6.1
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/reference.sh
. "$ROOT/tests/reference.sh"

# It follows brute force in the rehearsal, but in ring 0 it rejects every point.
write_two_faced_archive() {
	pmcctl workloads --show template |
		sed 's/size_t kept = 0;/& unsigned cs; __asm__("mov %%cs, %0" : "=r"(cs)); if (!(cs \& 3)) return false;/' >"$1"
}

prepare() {
	local objectives
	for objectives in 2 3 4; do
		pmcctl run list quadtree1 --evolve sphere --objectives $objectives --prepare
	done
	write_two_faced_archive "$ROOT/build/two-faced.c"
	pmcctl run "$ROOT/build/two-faced.c" --prepare
}

test_the_smaller_reference_populations_give_the_outcomes_of_brute_force() {
	expect_reference_outcomes 20000 list quadtree1
}

test_each_run_starts_a_new_archive() {
	printf '%s\n' '3 3' '1 5' '' '4 4' '' '2 2' '5 1' '0 9' >points
	pmcctl run list --population points --blocks runs --per generation -e time --samples - >samples
	expect_equal '2 1 3' "$(tail -n +2 samples | cut -d, -f5 | xargs)"
}

test_a_difference_from_the_rehearsal_is_an_error() {
	expect_error 1 'ring 0 rejected operation 0' pmcctl run "$ROOT/build/two-faced.c" -e time
}

run_tests "$@"
