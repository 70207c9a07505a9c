# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
# Runs every built-in archive. Each run's rehearsal holds its outcomes and front to brute force.

readonly ARCHIVES=(list array quadtree{1,2,3} ndtree bsp mfront boxtree boxtree-uncached)

# run_archives OBJECTIVES ARGUMENT...
run_archives() {
	pmcctl run "${ARCHIVES[@]}" --evolve nsga2 --problem dtlz2 --objectives "$1" \
		--population-size 60 --generations 15 -e time --repeat 1 --warmup 0 --format json "${@:2}"
}

# expect_agreement COUNT FILE
expect_agreement() {
	expect_equal "$1 1" "$(jq '[.results[].archive] | length, (unique | length)' "$2" | xargs)"
}
