#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The results file: export, merge, and the files that are refused.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

export PMCCTL_BACKEND=user

version_one() {
	sqlite3 "$1" <"$ROOT/tests/data/results-v1.sql"
}

everything_in() {
	pmcctl export "$1" --format json
	pmcctl export "$1" --samples -
	for table in summary runs settings events generations failures records; do
		pmcctl export "$1" --table $table
	done
}

test_a_file_of_version_one_opens_whole() {
	version_one old.db
	pmcctl export old.db --format json --samples samples >out
	expect_equal 'list 6 3 8 array 6 3 8' \
		"$(jq '.results[] | .workload, .operations, .archive.size, .events.comparisons.total' out | xargs)"
	expect_equal 'crash.c 2.5' "$(jq '.failures[].source, .records[].data.limit' out | xargs)"
	expect_equal 13 "$(wc -l <samples)"
	expect_match '^list,1,3,replaced,2,70.104,2$' samples
	expect_match '^array,0,0,inserted,1,80.118,0$' samples
	pmcctl export old.db --table generations >out
	expect_match '^2,1,1,1,1,1,3$' out
	pmcctl report old.db -o page
	expect_match 'operation 0 crashed' page
	pmcctl run empty -e time -o old.db >/dev/null
	expect_equal 3 "$(sqlite3 old.db 'SELECT count(*) FROM runs')"
}

test_new_files_have_the_tables_of_version_one() {
	version_one old.db
	pmcctl run empty -e time -o new.db >/dev/null
	diff <(sqlite3 old.db 'SELECT sql FROM sqlite_schema ORDER BY name') \
		<(sqlite3 new.db 'SELECT sql FROM sqlite_schema ORDER BY name')
}

test_the_manual_names_every_table_and_column() {
	version_one old.db
	for name in $(sqlite3 -separator ' ' old.db "SELECT t.name, c.name FROM sqlite_schema t,
		pragma_table_info(t.name) c WHERE t.name NOT LIKE 'sqlite%'"); do
		expect_match "\`$name\`" "$ROOT/docs/results.md"
	done
}

test_export_repeats_what_run_printed() {
	for format in table csv json; do
		pmcctl run list quadtree1 -e time,costs --format $format --samples ran.csv -o $format.db >ran
		pmcctl export $format.db --format $format --samples exported.csv >exported
		diff ran exported
		cmp ran.csv exported.csv
	done
}

test_an_array_within_a_record_exports_as_a_table() {
	version_one old.db
	pmcctl export old.db --table survey.rows >out
	diff - out <<-'EOF'
		record,subject,cpu,emulated,size,note,fits
		1,two sizes,AMD EPYC,false,1,"'=a,b",
		1,two sizes,AMD EPYC,false,2,,true
	EOF
	expect_error 2 'choose from summary, .*, survey.rows$' pmcctl export old.db --table survey.limit
}

test_a_merge_holds_everything_and_a_second_adds_nothing() {
	version_one old.db
	pmcctl merge old.db -o all.db 2>notice
	expect_match '^3 new results' notice
	diff <(everything_in old.db) <(everything_in all.db)
	pmcctl merge old.db all.db old.db -o all.db 2>notice
	expect_match '^0 new results' notice
	diff <(everything_in old.db) <(everything_in all.db)
}

test_of_two_runs_of_a_sweep_point_the_later_stays() {
	version_one old.db
	version_one new.db
	sqlite3 new.db "UPDATE runs SET uuid = 'again', point = 'edited', image_hash = 'edited',
		created = '2099' WHERE workload = 'list'"
	pmcctl merge old.db new.db -o forwards.db
	pmcctl merge new.db old.db -o backwards.db
	for file in forwards.db backwards.db; do
		expect_equal '2|1|16' "$(sqlite3 $file "SELECT count(*), sum(uuid = 'again'),
			(SELECT count(*) FROM arrays) FROM runs")"
	done
	pmcctl run empty -e time -o first.db >/dev/null
	pmcctl run empty -e time -o second.db >/dev/null
	pmcctl merge first.db second.db -o both.db 2>notice
	expect_match '^2 new results' notice
}

test_different_cpus_are_never_pooled() {
	version_one here.db
	version_one there.db
	sqlite3 there.db "UPDATE runs SET cpu = 'Other', uuid = uuid || 'x', point = point || 'x'"
	pmcctl merge here.db there.db -o all.db
	pmcctl export all.db >out
	expect_match '^== Scenario 1: AMD EPYC' out
	expect_match '^== Scenario 2: Other' out
	expect_equal 'AMD EPYC,Other' \
		"$(pmcctl export all.db --format json | jq -r '[.machine.cpu, .results[2].machine.cpu] | join(",")')"
	expect_error 2 'share no workload' pmcctl compare here.db there.db
}

# expect_refused PATTERN FILE
expect_refused() {
	local before
	before=$(cksum "$2"*)
	expect_error 2 "$1" pmcctl run empty -e time -o "$2"
	expect_error 2 "$1" pmcctl export "$2"
	expect_error 2 "$1" pmcctl report "$2" -o page
	expect_error 2 "$1" pmcctl merge ours.db -o "$2"
	expect_error 2 "$1" pmcctl merge ours.db "$2" -o all.db
	expect_equal "$before" "$(cksum "$2"*)"
	if [ -e page ] || [ -e all.db ]; then fail "a refusal left a file"; fi
}

test_a_foreign_or_newer_file_is_refused_untouched() {
	version_one ours.db
	echo 'a,b' >text
	sqlite3 foreign.db 'CREATE TABLE runs (mine)'
	sqlite3 logged.db '.filectrl persist_wal 1' 'PRAGMA journal_mode = WAL' 'CREATE TABLE t (x)' >/dev/null
	version_one newer.db
	sqlite3 newer.db 'PRAGMA user_version = 2'
	for file in text foreign.db logged.db; do
		expect_refused 'not a pmcbench results file' $file
	done
	expect_refused 'version 2 .* update pmcbench' newer.db
}

test_a_truncated_file_is_an_error_and_spoils_no_merge() {
	version_one all.db
	pmcctl run -e time -o cut.db >/dev/null
	truncate -s 60K cut.db
	cp all.db before.db
	expect_error 2 "results file 'cut.db'" pmcctl merge cut.db -o all.db
	cmp all.db before.db
}

test_no_output_replaces_the_results() {
	version_one old.db
	cp old.db before.db
	expect_error 2 old.db pmcctl export old.db --samples ./old.db
	expect_error 2 old.db pmcctl report old.db -o ./old.db
	cmp old.db before.db
}

test_writers_at_once_all_get_their_turn() {
	pmcctl run empty -e time --prepare
	for _ in 1 2 3 4 5 6; do
		pmcctl run empty -e time -o shared.db >/dev/null &
	done
	wait
	expect_equal 6 "$(sqlite3 shared.db 'SELECT count(*) FROM runs')"
}

test_samples_export_in_less_memory_than_they_fill() {
	pmcctl run empty -e time --operations 3000000 --repeat 1 --warmup 0 -o large.db >/dev/null
	expect_equal 3000001 "$(
		ulimit -d 16000
		pmcctl export large.db --samples - | wc -l
	)"
}

run_tests "$@"
