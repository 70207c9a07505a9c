#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# pmcctl report and pmcctl compare, on real runs.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

export PMCCTL_BACKEND=user

test_each_figure_comes_as_svg_pdf_csv_and_script() {
	pmcctl run -e time -o results.db >/dev/null
	pmcctl report results.db -o page --figures paper --baseline quadtree1
	expect_match 'against quadtree1' page
	expect_match '^\\begin\{tabular\}' paper/ranking.tex
	expect_equal "$(grep -c '<svg' page)" "$(find paper -name '*.svg' | wc -l)"
	for name in cost cost-along-the-run cost-by-archive-size cost-by-outcome the-tail \
		list-every-sample list-without-outliers time-over-a-p outcomes-by-generation; do
		expect_match '</svg>$' paper/$name.svg
		expect_equal %PDF "$(head -c 4 paper/$name.pdf)"
		expect_match '^series,' paper/$name.csv
	done
	rm paper/the-tail.pdf
	(cd paper && gnuplot the-tail.gp)
	[ -s paper/the-tail.pdf ]
}

test_the_page_fetches_nothing() {
	pmcctl run -e time -o results.db >/dev/null
	pmcctl report results.db -o page
	expect_match "default-src 'none'" page
	! grep -E "<(script|link|img|iframe)|src=|@import|(href=.|url\()[^#]" page
}

# Offered in rising order, point N is compared with each of the N before it.
test_the_command_of_the_costliest_insert_isolates_it() {
	seq 0 199 | awk 'BEGIN { print "1,2" } { print $1 "," (-$1) }' >"it's here.csv"
	pmcctl run list --population "it's here.csv" --header yes -e comparisons -o results.db >/dev/null
	pmcctl report results.db -o page --figures paper
	command=$(sed -n '2s/^list,199,inserted,200,//p' paper/the-costliest-inserts.csv)
	expect_equal 199 "$(eval "$command --format json" | jq .results[0].events.comparisons.median)"
	expect_match '^list,2,100,' paper/the-tail.csv
	expect_match '^list,199,199,' paper/comparisons-by-insert.csv
}

test_very_many_generations_are_drawn_in_stages() {
	seq 32000 >points
	pmcctl run list --population points --generation-size 1 -e comparisons -o results.db >/dev/null
	pmcctl report results.db -o page --figures paper
	expect_equal 321 "$(wc -l <paper/comparisons-by-generation.csv)"
	expect_match '^list,49.5,0.99,' paper/comparisons-by-generation.csv
	expect_match '^list,31949.5,1,' paper/comparisons-by-generation.csv
}

test_names_stay_text_everywhere() {
	# shellcheck disable=SC2016 # nothing may expand them
	local name='=`touch ran`<script>"'\''@x&#60;%n\_{'
	pmcctl run -e time -o results.db >/dev/null
	sqlite3 results.db "UPDATE runs SET workload = '${name//\'/\'\'}' || char(10) || workload,
		cpu = '<b>', input = '<i>', flags = '</table>'"
	mv results.db '<u>.db'
	pmcctl report '<u>.db' -o page --figures paper
	[ -z "$(find . -name ran)" ] || fail "gnuplot ran a command"
	! grep -E '<(script|b|i|u)>|&#60;' page paper/*.svg || fail "a name became markup"
	expect_match '<td>=.touch ran.&lt;script&gt;' page
	expect_match '>=.touch ran.&lt;script' paper/the-tail.svg
	expect_match '^"'\''=.touch' paper/the-tail.csv
	expect_match '^"'\''=.touch' <(pmcctl export '<u>.db' --format csv)
	expect_match 'textless\{\}script' paper/ranking.tex
}

test_loops_are_drawn_by_their_size() {
	printf '%s\n' '[sweep]' 'workload = chain' 'define = LOOP_SIZE=100 LOOP_SIZE=1000' \
		'events = time' 'operations = 50' >loops.ini
	pmcctl sweep loops.ini -o results.db
	pmcctl report results.db -o page --figures paper
	expect_equal 'chain,100 chain,1000' "$(tail -n +2 paper/time-a-pass.csv | cut -d, -f1,2 | xargs)"
	expect_match 'Instructions a pass: measure with <code>--events instructions<' page
	expect_match '^chain LOOP_SIZE=100,.*%' paper/channels-of-time-ns.csv
}

test_every_kind_of_run_has_a_report() {
	pmcctl run list array -e time,costs --per run -o results.db
	pmcctl run list -e time --at 500 --repeat 50 -o results.db
	pmcctl run --asm nop -e time --operations 20 -o results.db
	for size in 8 16; do
		pmcctl run list --evolve nsga2 --population-size $size -e time --per generation -o results.db
	done
	pmcctl report results.db -o page
	expect_match 'Scenario 5' page
	expect_match 'Overhead in time' page
	expect_match 'measure with <code>--per insert<' page
	pmcctl report results.db -o page --scenario 3
	expect_equal 'Scenario 3' "$(grep -o '<summary>Scenario .' page | cut -c 10- | sort -u)"
}

test_memory_is_ranked_by_what_is_held() {
	pmcctl run list quadtree1 -e bytes --per generation -o results.db >out
	expect_match '^list wins on bytes' out
	pmcctl report results.db -o page --figures paper
	expect_match '^workload,B held,' paper/ranking.csv
	expect_equal "$(sqlite3 results.db "SELECT round(mean) FROM summary WHERE workload = 'list'")" \
		"$(awk -F, '$1 == "list" { printf "%.0f.0", $2 }' paper/ranking.csv)"
}

test_a_wrong_option_is_explained_and_leaves_no_page() {
	pmcctl run -e time -o results.db >/dev/null
	expect_error 2 "did you mean 'list'" pmcctl report results.db -o page --baseline lsit
	expect_error 2 'measure with --events cycles' pmcctl report results.db -o page -e cycles
	expect_error 2 'from 1 to 1' pmcctl report results.db -o page --scenario 2
	expect_error 2 'one of instructions, ' pmcctl report results.db -o page --penalty l9=3
	expect_error 1 'need gnuplot' env PATH="$ROOT/build" pmcctl report results.db -o page
	[ ! -e page ]
}

# counting N FILE: the same workload, changed so that each step makes N comparisons.
counting() {
	echo "#include <pmcbench/costs.h>
		void workload_step(void *state) { for (volatile int i = 0; i < $1; i++) PMC_COUNT(comparisons, 1); }" >mine.c
	pmcctl run mine.c -e time,comparisons --operations 10 -o "$2" "${@:3}" >/dev/null
}

test_compare_fails_on_a_regression_alone() {
	counting 100 old.db
	counting 101 new.db
	expect_error 1 '1 dearer' pmcctl compare old.db new.db -e comparisons
	expect_match '^mine +comparisons per operation +100 +101 +1.01 +dearer$' stdout
	pmcctl compare old.db new.db -e comparisons --threshold 2%
	pmcctl compare new.db old.db -e comparisons
	pmcctl compare old.db old.db
	counting 99 new.db
	pmcctl compare old.db new.db -e comparisons --format csv >out
	expect_match '^mine,.*,cheaper$' out
	counting 101 new.db
	expect_error 1 '1 dearer' pmcctl compare old.db new.db -e comparisons
}

test_compare_says_when_it_leaves_out_seeds() {
	for run in 1:old 2:old 1:new; do
		pmcctl run list --evolve nsga2 --generations 2 --seed "${run%:*}" -e comparisons -o "${run#*:}.db" >out
	done
	pmcctl compare old.db new.db -e comparisons >out 2>notices
	expect_match '1 compared only on the seeds that both files have' notices
	pmcctl compare old.db old.db -e comparisons >out 2>notices
	expect_equal 0 "$(grep -c seeds notices)"
}

test_compare_never_passes_for_want_of_evidence() {
	counting 1 old.db --repeat 1
	cp old.db new.db
	expect_error 2 'use --repeat 5' pmcctl compare old.db new.db
	expect_error 2 'counted cycles' pmcctl compare old.db new.db -e cycles
	pmcctl run empty -e time -o old.db >/dev/null
	expect_error 1 '1 missing' pmcctl compare old.db new.db -e comparisons
}

run_tests "$@"
