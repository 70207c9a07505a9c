#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Sweeps, and the ways to cut a run into samples, counted in ring 0.
# guest: --pmu skylake
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

cut_down_stage_two() {
	sed -E 's/^(generations *=).*/\1 3/; s/^(repeat *=).*/\1 1/; s/^(population-size *= [0-9]+).*/\1/' \
		"$ROOT/examples/sweeps/thesis-stage2.ini" >stage2.ini
}

# Only ring 0 faults on this, so the rehearsal lets it through.
write_faulty_sweep() {
	printf '%s\n' '[sweep]' 'asm = nop' 'asm = mov eax, cs; and eax, 3; xor edx, edx; div eax' \
		'asm = nop; nop' 'unroll = 10' 'operations = 2' 'repeat = 2' 'events = instructions' >faulty.ini
}

# instructions OPTION...: those of each sample of the quad-tree.
instructions() {
	pmcctl run quadtree1 --evolve nsga2 --population-size 8 --generations 3 -e instructions \
		--repeat 2 --samples - "$@" | tail -n +2 | cut -d, -f6
}

prepare() {
	cut_down_stage_two
	write_faulty_sweep
	pmcctl sweep stage2.ini --prepare
	pmcctl sweep faulty.ini --prepare
}

test_a_cut_down_stage_two_counts_all_ten_events() {
	cut_down_stage_two
	pmcctl sweep stage2.ini -o db
	pmcctl export db --format json >out
	expect_equal 'kernel 6 60' "$(jq -r '.machine.backend, (.results | length),
		([.results[].events[].total | numbers] | length)' out | xargs)"
	expect_equal 3 "$(jq '[.results[].archive] | unique | length' out)"
	jq -e '[.results[].events.instructions.min > 55] | all' out
}

test_a_fault_in_ring_0_takes_only_its_own_point_out_of_the_batch() {
	write_faulty_sweep
	expect_error 1 'in ring 0.*divided by zero' pmcctl sweep faulty.ini -o db
	expect_equal '10 20' "$(pmcctl export db --format json | jq '.results[].events.instructions.max' | xargs)"
}

test_an_insert_counts_the_same_alone_in_its_generation_and_in_the_run() {
	local cache
	instructions >inserts
	expect_equal "$(awk '{ sum += $1 } NR % 8 == 0 { print sum; sum = 0 }' inserts)" \
		"$(instructions --per generation)"
	expect_equal "$(awk '{ sum += $1 } END { print sum }' inserts)" "$(instructions --per run)"
	for cache in warm cold; do
		expect_equal "$(sed -n 4p inserts)" "$(instructions --at 3 --cache $cache | uniq)"
	done
}

run_tests "$@"
