#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# pmcctl roofline and pmcctl ecm. No test depends on how fast this machine is.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/models.sh
. "$ROOT/tests/models.sh"

SANDY=$ROOT/examples/machines/sandy-bridge.ini
STENCIL=$ROOT/examples/stencil.c

# expect_json EXPECTED FILTER FILE: numbers may be rounded to two places with "near".
expect_json() {
	expect_equal "$1" "$(jq -c "def near: . * 100 | round / 100; $2" "$3")"
}

test_ecm_gives_the_published_cycles_of_sandy_bridge() {
	pmcctl ecm schoenauer --machine "$SANDY" --format json >ecm.json
	expect_json '[6,16,26,50]' '[.levels[].predicted]' ecm.json
	expect_json '[6,10,10,24]' '.levels[-1] | [.in_core, .L2, .L3, .memory]' ecm.json
	expect_json 3 '.saturation[0].cores' ecm.json
	expect_json '[null]' '[.levels[].measured] | unique' ecm.json
}

test_the_overlap_rule_comes_from_the_description() {
	sed 's/overlap = none/overlap = full/' "$SANDY" >overlapping.ini
	pmcctl ecm schoenauer --machine overlapping.ini --format json >ecm.json
	expect_json '[6,10,10,24]' '[.levels[].predicted]' ecm.json
}

test_a_traced_triad_gives_the_published_roofline_of_sandy_bridge() {
	sed 's/= 2.7/= 3/; s/= 5.4/= 6/; s/= 21.6/= 24/; s/= 36/= 40/' "$SANDY" >faster.ini
	pmcctl roofline schoenauer -D N=2000000 --machine faster.ini --format json >roofline.json
	expect_json 5 '.traffic[-1].flops_per_byte * 100 | near' roofline.json
	expect_json '[8,"memory",64,2]' '.bounds[-1] | [.cores, .limit, (.loop_peak, .bound | near)]' \
		roofline.json
	expect_json 192 '[.ceilings[] | select(.unit == "GFLOP/s").all_cores] | max' roofline.json
}

# The kernels' traffic is tabulated; with -D they are traced like any loop.
test_traced_kernels_agree_with_the_tabulated_ones() {
	local cycles='[.levels[] | select(.data_in == "L3").predicted | near]'
	pmcctl ecm --machine "$SANDY" --format json >tabulated.json
	pmcctl ecm -D N=131072 --machine "$SANDY" --format json >traced.json
	expect_json '[6,14,20,26]' "$cycles" tabulated.json
	expect_json '[6,14,20,26]' "$cycles" traced.json
}

test_a_loop_is_sized_for_each_level() {
	pmcctl ecm "$STENCIL" --cflags '-O3 -fno-predictive-commoning' --machine "$SANDY" \
		--format json >ecm.json
	expect_json '["L1","L2","L3","memory"]' '[.levels[].data_in]' ecm.json
	expect_json '[6,6,14.4]' '.levels[-1] | [.L2, .L3, .memory | near]' ecm.json
}

test_the_in_core_term_is_measured_in_l1() {
	describe_here >here.ini
	sed 's/\bN\b/WIDTH/g' "$STENCIL" >wide.c
	pmcctl ecm wide.c --size-macro WIDTH -D WIDTH=100000 --machine here.ini --repeat 2 \
		--format json >ecm.json
	expect_json '"measured in L1"' '.workloads[0].in_core_term' ecm.json
	expect_json '["L1",true,100000]' \
		'.levels | [.[0].data_in, (.[0].measured | near) == (.[0].in_core | near), .[1].size]' ecm.json
}

test_a_loop_that_cannot_be_resized_says_so() {
	describe_here >here.ini
	sed '/^#ifndef/d; /^#endif/d; s/N 1000/N 100000/' "$STENCIL" >fixed.c
	pmcctl ecm fixed.c --machine here.ini --repeat 1 >out 2>err
	expect_match 'fixed +a step +from the description' out
	expect_match 'fixed does not fit L1.*-D N' out
	expect_equal '' "$(grep -i redefined err || true)"
}

test_a_level_that_would_take_too_long_to_trace_is_named() {
	sed 's/256K/64K/' "$SANDY" >small.ini
	pmcctl ecm matmul --machine small.ini >out
	expect_match '^matmul +L3 ' out
	expect_match 'No value of N puts matmul in memory' out
}

# The first point meets no member, and each later one all those before it, in both objectives.
test_an_archive_is_placed_by_its_comparisons() {
	describe_here >here.ini
	seq 101 | awk '{ print $1, -$1 }' |
		pmcctl roofline list list --population - --machine here.ini --format json >roofline.json
	expect_json '["list","list #2"]' '[.workloads[].workload]' roofline.json
	expect_json true '.workloads[0] | .flops == .comparisons and .flops >= 100 and .nanoseconds > 0' \
		roofline.json
}

test_a_measured_description_reads_back_and_reaches_the_report() {
	pmcctl roofline --duration 0.01 --save here.ini -o results.db --format json >measured.json
	expect_json true '[.ceilings[] | .one_core > 0 and .all_cores >= .one_core] | all' measured.json
	pmcctl roofline --machine here.ini --save - >again.ini
	cmp here.ini again.ini
	pmcctl reuse empty --machine here.ini >/dev/null
	pmcctl roofline triad -D N=512 --machine here.ini -o results.db >/dev/null
	pmcctl ecm triad --machine here.ini --duration 0.01 -o results.db --format json >ecm.json
	expect_json true '[.levels[].measured, .scaling[]?.measured | . > 0] | all' ecm.json
	pmcctl export results.db --table roofline.bounds >bounds.csv
	expect_match 'triad,1,L1,' bounds.csv
	pmcctl report results.db -o report.html
	expect_match 'Roofline of one core' report.html
	expect_match 'The model is furthest off for triad' report.html
}

test_a_description_without_a_speed_names_it() {
	local key
	for key in clock scalar bandwidth bandwidth-all overlap; do
		grep -v "^$key =" "$SANDY" >lacking.ini
		expect_error 2 "lacking.ini: .* needs its $key" pmcctl ecm --machine lacking.ini
	done
	sed 's/clock = 2.7/clock = 2,7 GHz/' "$SANDY" >unit.ini
	expect_error 2 'unit.ini:6: .*with a point and no unit' pmcctl roofline --machine unit.ini
}

test_mistakes_are_refused_and_damage_nothing() {
	cp "$SANDY" machine.ini
	expect_error 2 'machine.ini' pmcctl roofline --machine machine.ini --save machine.ini
	cmp "$SANDY" machine.ini
	expect_error 2 "unknown workload 'traid'.*triad" pmcctl ecm traid --save new.ini -o new.db
	expect_error 2 'cores 4000 is more than' pmcctl roofline --cores 4000
	expect_error 2 'needs an archive' pmcctl roofline triad --evolve nsga2
	expect_error 2 'not the name of a macro' pmcctl ecm --size-macro N=3
	expect_error 2 'counters needs a workload' pmcctl roofline --counters
	expect_error 2 'counters needs .* this machine' pmcctl roofline triad --counters --machine "$SANDY"
	[ ! -e new.ini ] && [ ! -e new.db ]
}

run_tests "$@"
