#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# How a sweep file becomes points, and how its mistakes are reported.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

export PMCCTL_BACKEND=user

# points LINE...: those of a [sweep] section with these lines, separated by '|'.
points() {
	printf '%s\n' '[sweep]' "$@" >study.ini
	pmcctl sweep study.ini --dry-run | sed 's/ --operations 100//' | paste -sd '|'
}

# expect_mistake PATTERN LINE...: the last line is the one to blame.
expect_mistake() {
	printf '%s\n' '[sweep]' "${@:2}" >study.ini
	expect_error 2 "study.ini:$#: .*$1" pmcctl sweep study.ini -o db
	[ ! -e db ] || fail "something ran"
}

test_values_and_ranges_multiply_with_rivals_side_by_side() {
	expect_equal 'list --shuffle 1|array --shuffle 1|list --shuffle 2|array --shuffle 2|list --shuffle 7|array --shuffle 7' \
		"$(points 'workload = list array' 'shuffle = 1..2 7 2')"
}

test_each_macro_is_an_axis() {
	expect_equal 'empty --define A=1 --define B=x|empty --define A=1 --define B=y|empty --define A=5 --define B=x|empty --define A=5 --define B=y' \
		"$(points 'workload = empty' 'define = A=1 5' 'define = B=x B=y')"
}

test_a_macro_takes_words_and_negative_numbers() {
	expect_equal 'empty --define T=float|empty --define T=double' "$(points 'workload = empty' 'define = T = float double')"
	expect_equal 'empty --define N=-1|empty --define N=0' "$(points 'workload = empty' 'define = N=-1..0')"
	expect_equal 'empty --define FAST|empty --define SLOW' "$(points 'workload = empty' 'define = FAST SLOW')"
}

test_quoted_text_stays_as_it_is() {
	expect_equal "empty --define 'S=a, b ; 1 .. 2 #c'" "$(points 'workload = empty' 'define = "S=a, b ; 1 .. 2 #c" # why')"
}

test_a_flag_that_is_off_is_left_out() {
	expect_equal 'empty|empty --privileged' "$(points 'workload = empty' 'privileged = no yes')"
}

test_an_empty_section_has_the_shared_points() {
	expect_equal 'list|list --cflags -O3' "$(points 'workload = list' '[sweep plain]' '[sweep tuned]' 'cflags = -O3')"
	expect_equal list "$(points 'workload = list' '[sweep a]' '[sweep b]' 'cflags =')"
}

test_the_spelling_of_the_sweep_file_changes_no_point() {
	local file
	echo '1 2' >data
	points 'workload = list' 'population = data' >/dev/null
	for file in ./study.ini "$PWD/study.ini" "../${PWD##*/}/study.ini"; do
		expect_equal 'list --population data' "$(pmcctl sweep "$file" -n)"
	done
}

test_flags_and_assembly_take_one_value_a_line() {
	expect_equal "empty --cflags '-O3 -g0'|empty" "$(points 'workload = empty' 'cflags = -O3 -g0' 'cflags =')"
	expect_equal "asm --asm 'nop ; nop'|asm --asm 'add rax, 1'" "$(points 'asm = nop ; nop' 'asm = add rax, 1')"
}

test_a_glob_finds_populations_beside_the_sweep_file() {
	mkdir 'my [data]'
	echo '1 2' | tee 'my [data]/a 1.txt' >'my [data]/b.txt'
	printf '%s\n' '[sweep]' 'workload = list' 'population = *.txt' >'my [data]/study.ini'
	expect_equal "list --population 'my [data]/a 1.txt'|list --population 'my [data]/b.txt'" \
		"$(pmcctl sweep 'my [data]/study.ini' -n | paste -sd '|')"
}

test_a_named_section_inherits_what_it_does_not_set() {
	expect_equal 'list --repeat 2|array --repeat 3' \
		"$(points 'workload = list' 'repeat = 2' '[sweep a]' 'repeat = 2' '[sweep b]' 'workload = array' 'repeat = 3')"
}

test_a_file_as_people_type_it_gives_the_same_points() {
	local clean
	clean=$(points 'workload = list array' 'events = time,tsc' 'shuffle = 1..2')
	printf '%s\r\n' $'\xef\xbb\xbf; a study' '[Sweep]' '  Workload: list  "array" # rivals' '' \
		$'\t--events = time, tsc' 'shuffle=1 .. 2 ; seeds' >study.ini
	expect_equal "$clean" "$(pmcctl sweep study.ini -n | paste -sd '|')"
	expect_equal "$clean" "$(points 'workload = "list array"' 'events = time,tsc' $'shuffle =\xc2\xa01\xc2\xa02')"
}

test_a_mistake_is_reported_with_its_line_before_anything_runs() {
	expect_mistake "did you mean 'repeat'" 'workload = list' 'repaet = 3'
	expect_mistake "did you mean 'workload'" 'workloads = list'
	expect_mistake "did you mean 'quadtree1'" 'repeat = 1' 'workload = list qaudtree1'
	expect_mistake 'not a whole number' 'workload = list' 'repeat = 1 many'
	expect_mistake 'spaces, not commas' 'workload = list' 'repeat = 1, 2'
	expect_mistake 'spaces, not commas' 'workload = list, array'
	expect_mistake 'spaces, not commas' 'workload = list' 'define = N=1, 2'
	expect_mistake "add 'asm'" 'workload = empty' 'asm = nop'
	expect_mistake 'is neither' 'workload = list' '[swep]'
	expect_mistake 'must rise' 'workload = list' 'shuffle = 9..1'
	expect_mistake 'has no value' 'workload = list' 'repeat ='
	expect_mistake 'no file matches' 'workload = list' 'population = absent*.csv'
	expect_mistake 'expected .SECTION' 'workload = list' 'repeat 3'
	expect_mistake 'instrucions' 'workload = list' 'events = time instrucions'
	expect_mistake 'needs --at' 'workload = list' 'cache = warm cold'
	expect_mistake 'needs --evolve' 'workload = list' 'seed = 1..3'
	expect_mistake 'dtlz9' 'workload = list' 'evolve = nsga2' 'problem = dtlz1 dtlz9'
	expect_mistake 'needs an archive' 'workload = empty' 'evolve = nsga2'
	expect_mistake '-o ' 'workload = list' 'output = db'
	expect_mistake '9999' 'workload = list' 'cpu = 9999'
	expect_mistake 'over 200000 points' 'workload = list' 'shuffle = 1..1000' 'repeat = 1..1000'
}

test_a_mistake_in_a_population_is_reported_with_both_lines() {
	printf '%s\n' '1 2' '3 4' >good.txt
	printf '%s\n' '1 2' '3' >ragged.txt
	expect_mistake 'ragged.txt:2' 'workload = list' 'population = good.txt' 'population = ragged.txt'
	expect_mistake 'points are 0 to 1' 'workload = list' 'population = good.txt' 'at = 1 2'
}

test_no_shard_gets_all_the_largest_inputs() {
	points 'workload = list' 'evolve = ihs' 'seed = 1..3' 'population-size = 10 20 900' >/dev/null
	expect_equal 1 "$(pmcctl sweep study.ini -n --shard 3/3 | grep -c 900)"
	expect_error 2 'from 1 to N' pmcctl sweep study.ini -n --shard 0/3
}

test_the_ready_sweeps_have_their_stated_points() {
	local file
	for file in thesis-loops:36 thesis-stage1:900 thesis-stage2:18 phases:1440; do
		expect_equal "${file#*:}" "$(pmcctl sweep -n "$ROOT/examples/sweeps/${file%:*}.ini" | wc -l)"
	done
}

run_tests "$@"
