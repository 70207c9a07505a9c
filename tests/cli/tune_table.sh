#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

# By hand, the front is rows 1, 2 and 4.
write_table() {
	printf '%s\n' size,mode,cost,speed 1,fast,1,10 2,fast,2.5,40 4,fast,5,30 1,safe,9,50 2,safe,9.5,50 \
		4,safe,inf,99 >table.csv
}

tune() {
	pmcctl tune --table table.csv --minimise cost --maximise speed "$@"
}

make_table() {
	awk -v family="$1" -v variant=1 -f "$ROOT/tools/bench/tune-tables.awk" >table.csv
}

# expect_share LEAST OPTION...: of the true front's hypervolume, in the median of 11 seeds.
expect_share() {
	pmcctl tune "${@:2}" --runs 11 --format json >out
	jq -e ".searches[0].share >= $1" out >/dev/null || fail "below $1: $(jq -c .searches out)"
}

test_the_json_holds_the_evaluations_and_the_front_in_the_tables_own_terms() {
	write_table
	expect_equal '{"evaluations":6,"front":[{"size":1,"mode":"fast","cost":1,"speed":10},{"size":2,"mode":"fast","cost":2.5,"speed":40},{"size":1,"mode":"safe","cost":9,"speed":50}]}' \
		"$(tune --budget 100 --seed 1 --format json | jq -c .)"
}

test_every_search_spends_its_budget_and_repeats_with_its_seed() {
	make_table hardware
	for search in guided rs-gde3 nsga2 random; do
		set -- pmcctl tune --table table.csv --minimise 4 --maximise 5 --budget 40 --search $search --format json
		"$@" --seed 1 >first
		expect_equal 40 "$(jq .evaluations first)"
		"$@" --seed 1 | cmp - first
		[ "$("$@" --seed 2)" != "$(<first)" ]
	done
}

test_small_budgets_and_flat_objectives_are_no_trouble() {
	seq 50 | awk 'BEGIN { print "a,same,cost,speed" } { print $1 ",7,0,-3" }' >table.csv
	for budget in 1 2 3 20; do
		expect_equal "[$budget,1]" "$(tune --budget $budget --format json | jq -c '[.evaluations, (.front | length)]')"
	done
}

# Many rows tie on cost, and all but one of each tie are far from the front.
test_the_default_search_fills_in_a_smooth_front_at_any_scale() {
	for scale in 1 1e200 1e-200; do
		printf '%s\n' {0..7},{0..7},{0..7},{0..7} | awk -F, -v OFS=, -v scale=$scale '
			BEGIN { print "a,b,c,d,cost,loss" }
			{ x = ($1 + $2 / 10) / 7; print $0, scale * x, scale * (1 + $3 + $4) * (2 - sqrt(x)) }' >table.csv
		expect_share .99 --table table.csv --minimise cost,loss --budget 60
	done
}

test_numbers_come_back_to_the_last_bit() {
	printf '%s\n' a,cost,speed 0.1,0.30000000000000004,1e-300 >table.csv
	tune --format json | jq -e '.front == [{a: 0.1, cost: 0.30000000000000004, speed: 1e-300}]'
}

test_a_spreadsheets_copy_gives_the_same_front() {
	write_table
	tune --format json >clean
	{ printf '\xef\xbb\xbfMy runs\r\n\r\n' && tr ,. ';,' <table.csv | sed 's/$/\r/'; } >saved
	mv saved table.csv
	tune --format json | cmp - clean
}

test_a_setting_with_several_rows_takes_its_median_one() {
	printf '%s\n' a,cost,speed 1,1,99 1,5,10 1,6,9 2,4,8 >table.csv
	expect_equal 'a,cost,speed 2,4,8 1,5,10' "$(tune --format csv | xargs)"
}

# Scaled to the true front, the rows are (0, 1), (.5, .5), (1, 0) and (1.5, 0).
test_the_measures_are_those_worked_out_by_hand() {
	printf '%s\n' a,cost,speed 1,0,0 2,1,1 3,2,2 4,3,2 >table.csv
	tune --search grid:4,grid:2 --format json >out
	expect_equal '[4,3,1,0.380165,1]' "$(jq -c '[.searches[0][]][1:6]' out)"
	# Its second point, (1.5, 0), is dominated and past the reference.
	expect_equal '[2,2,0.5,0.090909,0.23913]' "$(jq -c '[.searches[1][]][1:6]' out)"
}

test_weights_and_limits_pick_a_member_and_write_its_header() {
	write_table
	expect_equal 2.5 "$(tune --weights cost=1,speed=1 --format json | jq .pick.cost)"
	expect_equal 9 "$(tune --weights speed=1 --format json | jq .pick.cost)"
	tune --weights speed=1 --limit "cost < 2 || mode == 'other'" --pick best
	expect_equal '1 fast' "$(echo size mode | cc -E -P -include best.h - | xargs)"
	expect_error 1 'no member of the front is within the limits' tune --limit 'speed > 50'
}

test_a_pick_never_replaces_a_users_own_header() {
	write_table
	echo 'int mine;' >mine.h
	expect_error 2 'no earlier pick' tune --pick mine
	expect_error 2 'no earlier pick' tune --pick mine.h
	expect_equal 'int mine;' "$(<mine.h)"
}

test_the_report_shows_the_front_and_keeps_text_as_text() {
	write_table
	sed -i 's/fast/<b>fast/' table.csv
	tune -o results.db
	pmcctl report results.db -o report.html
	expect_match 'speed against cost' report.html
	expect_match '&lt;b&gt;fast' report.html
	expect_equal 4 "$(pmcctl export results.db --table tune.front | wc -l)"
}

test_mistakes_are_named() {
	write_table
	expect_error 2 'name the objectives' pmcctl tune --table table.csv
	expect_error 2 "did you mean 'cost'" pmcctl tune --table table.csv --minimise cots
	expect_error 2 'named twice' tune --minimise speed
	expect_error 2 'no column left' tune --ignore 1-2
	expect_error 2 'not one of guided' tune --search best
	expect_error 2 'does not apply to a table' tune --knob A=1..3
	expect_error 2 'it may name size, mode' tune --constraint 'sise < 3'
	expect_error 2 'not one of the objectives' tune --weights size=1
	echo 8,fast,,1 >>table.csv
	expect_error 2 'table.csv:8: the cell in column cost is empty' tune
}

# In 300 evaluations Optuna's NSGA-II reaches .950 on SS-J, and random search .946 on SS-Q.
test_in_150_evaluations_the_default_search_beats_nsga2_on_one_table_and_chance_on_another() {
	need_shared
	expect_share .950 --table "$SHARED/tuning/SS-J.csv" --minimise Latency- --maximise Throughput+
	expect_share .946 --table "$SHARED/tuning/SS-Q.csv" --minimise Performance-,Energy-,Cpu-
}

run_tests "$@"
