#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Measuring a sweep: failures, resuming and shards.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

export PMCCTL_BACKEND=user

# write_sweep LINE...
write_sweep() {
	printf '%s\n' '[sweep]' 'events = time' 'repeat = 1' 'warmup = 0' "$@" >study.ini
}

write_seeds() {
	write_sweep 'workload = list quadtree1' 'evolve = nsga2' 'population-size = 20' \
		'generations = 20' "seed = 1..$1"
}

# All that does not depend on the clock, a line a point.
outcomes() {
	sqlite3 "$1" 'SELECT source, options, input_hash, rejected, inserted, replaced, size,
		(SELECT group_concat(hex(data)) FROM arrays a WHERE a.run = runs.run AND event = '"''"')
		FROM runs ORDER BY source, options'
}

rows() {
	sqlite3 -cmd '.timeout 20000' "$1" "SELECT count(*) FROM $2"
}

# expect_sweep SUMMARY [OPTION...]
expect_sweep() {
	pmcctl sweep study.ini -o db "${@:2}" 2>notices || fail "$(<notices)"
	expect_match "$1" notices
}

test_each_point_is_what_its_line_of_the_dry_run_measures() {
	local arguments
	write_seeds 2
	expect_sweep '4 points: 4 measured, 0 already done, 0 failed'
	pmcctl sweep study.ini --dry-run | while read -ra arguments; do
		pmcctl run "${arguments[@]}" -o alone >/dev/null
	done
	expect_equal "$(outcomes alone)" "$(outcomes db)"
	expect_equal 2 "$(rows db '(SELECT DISTINCT input_hash FROM runs)')"
}

test_running_it_again_measures_only_what_is_new() {
	write_seeds 2
	expect_sweep '4 measured'
	cp db before
	expect_sweep '0 measured, 4 already done'
	cmp db before
	write_seeds 3
	expect_sweep '2 measured, 4 already done'
	expect_equal 6 "$(rows db runs)"
}

test_a_changed_header_or_population_is_measured_again_and_replaces_its_point() {
	echo '#define SIZE 1' >size.h
	printf '%s\n' '#include "size.h"' 'volatile int sink;' \
		'void workload_step(void *state) { sink = SIZE; }' >step.c
	printf '%s\n' '1 2 3' '2 1 3' >points
	write_sweep '[sweep steps]' 'workload = step.c empty' \
		'[sweep archives]' 'workload = list' 'population = points'
	expect_sweep '3 measured'
	echo '#define SIZE 2' >size.h
	expect_sweep '1 measured, 2 already done'
	echo '0 0 0' >>points
	expect_sweep '1 measured, 2 already done'
	expect_equal '3 1' "$(rows db runs) $(rows db 'runs WHERE replaced = 1')"
}

test_costs_are_stored_and_counted_again_when_only_they_change() {
	local amount
	printf '%s\n' '[sweep]' 'workload = step.c' 'events = visits' 'operations = 10' >study.ini
	for amount in 2 3; do
		printf '%s\n' '#include <pmcbench/costs.h>' \
			"void workload_step(void *state) { PMC_COUNT(visits, $amount); }" >step.c
		expect_sweep '1 measured'
		expect_equal ${amount}0 "$(pmcctl export db --format json | jq '.results[].events.visits.total')"
	done
}

test_a_failed_point_is_recorded_and_the_rest_go_on() {
	echo 'void workload_step(void *state) { *(volatile int *)0 = 1; }' >crashes.c
	echo 'void workload_step(void *state) { misspelt = 1; }' >broken.c
	write_sweep 'workload = crashes.c broken.c empty'
	expect_error 1 '2 of 3 points failed' pmcctl sweep study.ini -o db
	expect_match 'Will fail: study.ini:5: .*broken.c' stderr
	expect_equal '1 1 1' "$(rows db runs) $(rows db "failures WHERE message LIKE '%bad address%'") $(
		rows db "failures WHERE message LIKE '%misspelt%'")"
	echo 'void workload_step(void *state) {}' | tee crashes.c >broken.c
	expect_sweep '2 measured, 1 already done, 0 failed'
	expect_equal 0 "$(rows db failures)"
}

test_merged_shards_equal_the_whole_and_rivals_stay_together() {
	local shard
	write_seeds 5
	expect_sweep '10 measured'
	for shard in 1 2 3; do
		pmcctl sweep study.ini --shard $shard/3 -o shard$shard
		expect_equal 0 "$(rows shard$shard '(SELECT 1 FROM runs GROUP BY input_hash HAVING count(*) != 2)')"
	done
	pmcctl merge shard? -o merged
	expect_equal "$(outcomes db)" "$(outcomes merged)"
	pmcctl merge shard? -o merged
	mv merged db
	expect_sweep '0 measured, 10 already done'
	expect_equal 10 "$(rows db runs)"
}

test_a_shard_with_no_points_still_leaves_a_file_to_merge() {
	write_seeds 1
	pmcctl sweep study.ini --shard 1/2 -o shard1
	pmcctl sweep study.ini --shard 2/2 -o shard2
	pmcctl merge shard1 shard2 -o db
	expect_equal 2 "$(rows db runs)"
}

test_shards_may_share_one_results_file() {
	write_seeds 8
	pmcctl sweep study.ini --shard 1/2 -o db &
	pmcctl sweep study.ini --shard 2/2 -o db
	wait $!
	expect_sweep '0 measured, 16 already done'
}

# The delay grows until a sweep gets through, so the kills fall in every phase on any machine.
test_sigkill_at_random_moments_loses_no_finished_point() {
	local delay=5 finished=0 now
	write_seeds 40
	pmcctl sweep study.ini -o whole
	RANDOM=1
	until timeout --foreground -s KILL $((delay + RANDOM % delay))e-3 pmcctl sweep study.ini -o db; do
		delay=$((delay + delay / 10 + 1))
		[ $delay -lt 20000 ] || fail "the sweep never gets through"
		[ -e db ] || continue
		now=$(pmcctl export db --format json | jq '.results | length')
		[ "$now" -ge "$finished" ] || fail "$finished points became $now"
		finished=$now
	done
	[ "$finished" -gt 0 ] || fail "no kill fell among the points"
	expect_equal ok "$(sqlite3 db 'PRAGMA integrity_check')"
	expect_equal "$(outcomes whole)" "$(outcomes db)"
}

test_a_full_disk_keeps_the_finished_points() {
	write_seeds 40
	pmcctl sweep study.ini -o whole
	mkdir small
	unshare --map-root-user --mount mount -t tmpfs none small || skip "a tmpfs cannot be mounted"
	expect_error 1 'disk is full' unshare --map-root-user --mount sh -c '
		mount -t tmpfs -o size=300k none small
		pmcctl sweep study.ini -o small/db || { cp small/* . && exit 1; }'
	expect_match 'Stopped after [1-9][0-9]* of 80 points' stderr
	expect_sweep " $(grep -Po 'Stopped after \K\d+' stderr) already done"
	expect_equal "$(outcomes whole)" "$(outcomes db)"
}

test_ctrl_c_records_no_failure() {
	printf '%s\n' '[sweep]' 'workload = million' 'repeat = 1 100000' 'warmup = 0' >study.ini
	pmcctl sweep study.ini --prepare
	expect_error 1 interrupted timeout --foreground --preserve-status -k 20 -s INT 1 \
		pmcctl sweep study.ini -o db
	[ ! -e db ] || expect_equal 0 "$(rows db failures)"
}

test_a_file_that_is_not_ours_or_is_newer_is_refused_untouched() {
	write_seeds 1
	cp study.ini before
	expect_error 2 'not a pmcbench results file' pmcctl sweep study.ini -o study.ini
	cmp study.ini before
	expect_sweep '2 measured'
	sqlite3 db 'PRAGMA user_version = 2'
	cp db before
	write_seeds 2
	expect_error 2 'newer than this pmcctl' pmcctl sweep study.ini -o db
	cmp db before
}

test_prepared_images_need_no_compiler() {
	pmcctl workloads --show template >mine.c
	printf '%s\n' '[sweep]' 'workload = mine.c' 'evolve = ihs' 'objectives = 2 4' \
		'events = time,bytes' >study.ini
	pmcctl sweep study.ini --prepare
	PATH=$ROOT/build pmcctl sweep study.ini -o db
	expect_equal 2 "$(rows db runs)"
}

run_tests "$@"
