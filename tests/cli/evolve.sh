#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

export PMCCTL_BACKEND=user

run_once() {
	pmcctl run quadtree1 -e time --repeat 1 --warmup 0 --format json "$@"
}

test_a_seed_fixes_the_points() {
	local name
	for name in nsga2 moead ihs gde3 sphere; do
		pmcctl evolve $name --generations 5 --seed 0 >first
		pmcctl evolve $name --generations 5 --seed 0 | cmp - first
		pmcctl evolve $name --generations 5 --seed 1 >other
		! cmp -s first other || fail "$name ignores the seed"
	done
}

test_printed_points_are_those_that_run_evolves() {
	local options=(--problem wfg4 --objectives 4 --population-size 20 --generations 7)
	run_once --evolve gde3 "${options[@]}" --samples direct >/dev/null
	pmcctl evolve gde3 "${options[@]}" | run_once --population - --samples piped >/dev/null
	expect_equal 141 "$(wc -l <piped)"
	diff <(cut -d, -f1-5 direct) <(cut -d, -f1-5 piped)
}

test_what_cannot_be_is_explained() {
	expect_error 2 'multiple of 4.* 52 and 56' pmcctl evolve nsga2 --population-size 55
	expect_error 2 'grid.* 91 and 105' pmcctl evolve moead --population-size 100
	expect_error 2 'at least 4' pmcctl evolve gde3 --population-size 3
	expect_error 2 'limit of 10000' pmcctl evolve ihs --population-size 10001
	expect_error 2 'limit of 1000000000 points' pmcctl evolve nsga2 --generations 999999999
	expect_error 2 'unknown optimiser' pmcctl evolve spea2
	expect_error 2 'unknown problem' pmcctl evolve nsga2 --problem zdt5
	expect_error 2 'ZDT has 2' pmcctl evolve nsga2 --problem zdt1 --objectives 3
	expect_error 2 'try 10' pmcctl evolve nsga2 --problem wfg2 --variables 9
	expect_error 2 'only crossover-rate' pmcctl evolve nsga2 --parameter locality=1
	expect_error 2 'from 0 to 1' pmcctl evolve nsga2 --parameter mutation-rate=2
	expect_error 2 'needs --evolve' pmcctl run --problem dtlz2
}

test_compressed_files_are_read_and_cut_ones_refused() {
	local tool
	pmcctl evolve sphere --generations 2 >points
	run_once --population points --front expected >/dev/null
	for tool in gzip xz zstd; do
		$tool -c points >packed
		run_once --population packed --front front >/dev/null
		cmp expected front
		truncate -s -4 packed
		expect_error 2 'packed: .*cut short' run_once --population packed
	done
}

# Prints a line a seed: the archive's size after 1, 20, 100 and 300 generations, and % accepted.
study() {
	local seed accepted
	for seed in {1..20}; do
		accepted=$(run_once --evolve "$1" --population-size "$2" --variables 15 --seed "$seed" \
			--generations 300 --per generation --samples samples 2>/dev/null |
			jq '.results[0] | 100 - 100 * .archive.rejected / .operations')
		echo "$(sed -n '2p; 21p; 101p; 301p' samples | cut -d, -f5 | tr '\n' ' ')$accepted"
	done
}

# The ranges are pagmo 2.18's quartiles over 20 seeds. Ours must overlap each.
test_archives_grow_as_with_pagmos_optimisers() {
	local row column low high
	while read -ra row; do
		study "${row[@]:0:2}" >figures
		for column in {1..5}; do
			IFS=- read -r low high <<<"${row[column + 1]}"
			cut -d' ' -f"$column" figures | sort -g | awk -v low="$low" -v high="$high" '
				{ v[NR] = $1 }
				END {
					first = (v[5] + 3 * v[6]) / 4; third = (3 * v[15] + v[16]) / 4
					print first, (v[10] + v[11]) / 2, third, "against", low, high
					exit NR != 20 || first > high || third < low
				}' || fail "${row[*]:0:2} differs in figure $column"
		done
	done <<-END
		moead 55 21-23 23-32 49-74 110-158 4.7-5.5
		moead 210 39-52 42-52 115-254 271-404 4.5-5.6
		nsga2 56 30-34 44-57 70-81 490-1047 19.4-25.9
		nsga2 208 58-69 73-88 102-125 2819-4146 20.5-23.2
		ihs 55 24-31 25-32 17-30 21-30 0.85-0.93
		ihs 210 46-56 41-54 32-50 20-34 0.26-0.30
	END
}

run_tests "$@"
