#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The built-in archives as workloads, and the box tree as a library.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/archives.sh
. "$ROOT/tests/archives.sh"
# shellcheck source=tests/reference.sh
. "$ROOT/tests/reference.sh"
export PMCCTL_BACKEND=user

test_the_fast_archives_match_the_reference_outcomes() {
	expect_reference_outcomes 1000000 ndtree boxtree
}

test_every_archive_reports_its_costs() {
	run_archives 2 sorted2 -e costs >out
	expect_agreement 11 out
	expect_equal true "$(jq 'all(.results[].events; [.comparisons, .visits, .bytes] | all(.total > 0))' out)"
	expect_equal 'quadtree1 quadtree2 quadtree3 ndtree bsp' \
		"$(jq -r '.results[] | select(.events.reinsertions.total > 0).workload' out | xargs)"
}

test_extreme_shapes_change_the_costs_and_not_the_outcomes() {
	local defines
	for defines in '' '-D LEAF_SIZE=1 -D CHILDREN=9 -D BUCKET_SIZE=1 -D BALANCE_RATIO=2'; do
		# shellcheck disable=SC2086 # options are words
		pmcctl run ndtree bsp $defines --evolve sphere --generations 2 -e visits --format json
	done | jq -s '{ results: map(.results[]) }' >out
	expect_agreement 4 out
	expect_equal 4 "$(jq '[.results[].events.visits.total] | unique | length' out)"
}

test_an_archive_that_cannot_be_built_says_why() {
	expect_error 2 'sorted2 takes two objectives only' pmcctl run sorted2
	expect_error 2 'at least 2 CHILDREN' pmcctl run ndtree -D CHILDREN=1
}

test_the_documented_program_links_through_pkg_config() {
	local compiler flags
	read -ra flags < <(PKG_CONFIG_PATH=$ROOT/build/lib/pkgconfig pkg-config --cflags --libs pmcbench-boxtree)
	# shellcheck disable=SC2016 # Markdown's fences
	sed -n '/^```c$/,/^```$/{/^```/!p}' "$ROOT/docs/boxtree.md" >example.c
	for compiler in cc c++; do
		$compiler -Wall -Wextra -Werror -o example example.c "${flags[@]}"
		expect_equal 'dropped sedan kept van kept hybrid' "$(./example | xargs)"
	done
}

run_tests "$@"
