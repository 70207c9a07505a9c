#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# pmcctl roofline --counters, on emulated PMUs whose every event counts at a rate of its own.
# guest: --pmu skylake
# guest: --pmu zen4
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/models.sh
. "$ROOT/tests/models.sh"

TRIAD=(triad -D N=256 --operations 2 --repeat 1 --backend kernel)

prepare() {
	pmcctl run "${TRIAD[@]}" --prepare
}

# weighted_count WEIGHTS EVENTS: their sum for one step.
weighted_count() {
	pmcctl run "${TRIAD[@]}" --per run -e "$2" --format json |
		jq "[[.results[0].events[].total], [$1]] | transpose | map(.[0] * .[1] / 2) | add"
}

test_counted_flops_and_traffic_replace_the_traced_ones() {
	local flops intel=FP_ARITH_INST_RETIRED
	if grep -q AuthenticAMD /proc/cpuinfo; then
		flops=$(weighted_count 1 RETIRED_SSE_AVX_FLOPS:ANY)
	else
		flops=$(weighted_count 1,1,2,4,4,8,8,16 \
			"$(echo $intel:{SCALAR,128B_PACKED,256B_PACKED,512B_PACKED}_{DOUBLE,SINGLE} | tr ' ' ,)")
	fi
	describe_here >here.ini
	pmcctl roofline "${TRIAD[@]}" --counters --machine here.ini --format json >roofline.json
	expect_equal "[$flops,\"counted\"]" "$(jq -c '.workloads[0] | [.flops, .source]' roofline.json)"
	expect_equal "$(weighted_count 64 l1d-misses)" "$(jq '.traffic[1].bytes' roofline.json)"
	expect_equal traced "$(jq -r '.traffic[-1].source' roofline.json)"
	expect_match emulated roofline.json
}

run_tests "$@"
