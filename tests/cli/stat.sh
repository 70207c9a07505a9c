#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# pmcctl stat and the region library, on software events. A touched page is exactly one fault.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

MARKED=$ROOT/build/test-programs/marked
MAKEFLAGS='' flock "$ROOT/build/.lock" make -s -C "$ROOT" build/test-programs/marked

need_perf_event() {
	pmcctl stat -e page-faults -- true 2>refusal || skip "$(<refusal)"
}

# count ARGUMENT...: page faults, into the file "out.json".
count() {
	need_perf_event
	pmcctl stat -e page-faults --format json "$@" >out.json 2>stderr
}

# holds CONDITION: in jq's words, of the file "out.json".
holds() {
	jq -e "$1" out.json >/dev/null || fail "not so: $1"$'\n'"$(head -c 3000 out.json)"
}

regions() {
	jq -r '[.regions[] | "\(.region) \(.calls) \(.["page-faults"])"] | join(", ")' out.json
}

# Leaves a process that starts four workers once descriptor 3 is closed.
start_waiting() {
	mkfifo go ready
	"$MARKED" waiting <go >ready &
	waiting=$!
	exec 3>go
	read -r <ready
}

# Unmarked, since keeping regions costs a few faults. Address randomisation moves a few more.
test_software_events_agree_with_perf() {
	local event unmarked=(env -u PMCBENCH_REGIONS "$MARKED" threads)
	for event in minor-faults:u page-faults:uk; do
		perf stat -x, -o perf -e $event "${unmarked[@]}" || skip "perf may not count $event here"
		count -e $event -- "${unmarked[@]}"
		holds ".events[1].count - $(awk -F, '/faults/ { print $1 }' perf) | fabs < 25"
	done
}

test_the_clock_agrees_with_the_shell() {
	need_perf_event
	pmcctl stat -e task-clock --summary out.json --format json -- \
		bash -c 'for ((i = 0; i < 100000; i++)); do :; done; times' >spent
	holds ".events[0].count / 1e9 / $(awk -F'[ms ]' 'NR == 1 { print $2 + $5 }' spent) |
		. > 0.8 and . < 2"
}

test_the_exit_status_passes_through() {
	expect_error 42 . pmcctl stat -- sh -c 'exit 42'
	expect_error 42 . env --ignore-signal=CHLD pmcctl stat -- sh -c 'exit 42'
	expect_error 143 'ended by a signal \(Terminated' pmcctl stat -- sh -c 'kill $$'
	expect_error 127 'cannot run ./absent: No such file' pmcctl stat -o results -- ./absent
	expect_error 126 'cannot run /: Permission denied' pmcctl stat -- /
	[ ! -e results ]
}

test_a_traced_command_keeps_its_status_and_signals() {
	need_perf_event
	expect_error 7 . pmcctl stat --per thread -- sh -c 'trap "exit 7" USR1; kill -USR1 $$'
	expect_error 143 Terminated pmcctl stat --per thread -- sh -c 'kill $$'
	expect_error 127 'cannot run' pmcctl stat --per thread -- ./absent
}

test_the_command_runs_once_and_keeps_its_streams() {
	expect_equal hello "$(echo hello | pmcctl stat -- sh -c 'echo >>runs; cat')"
	expect_equal 1 "$(wc -l <runs)"
	pmcctl stat --format json -- echo chatter >out.json 2>stderr
	holds '.status == 0 and .runs == 1'
	expect_match chatter stderr
	expect_equal "$(ulimit -Sn; ls /proc/self/fd)" "$(pmcctl stat -- sh -c 'ulimit -Sn; ls /proc/self/fd')"
}

test_a_signal_reaches_the_command_and_the_counts_survive() {
	# shellcheck disable=SC2016 # for the inner shell
	expect_error 143 '^task-clock' pmcctl stat -- sh -c 'kill $PPID; exec sleep 60'
}

test_threads_that_start_late_or_end_early_are_counted() {
	count -- "$MARKED" threads
	holds '.events[0].count | . > 10000 and . < 10300'
	expect_equal "work 4 10000" "$(regions)"
	count --per thread -- "$MARKED" threads
	holds '[.threads[] | [.name, (.["page-faults"] / 1000 | floor)]] | sort ==
		[["marked", 0], ["worker1", 1], ["worker2", 2], ["worker3", 3], ["worker4", 4]]'
	holds '([.threads[]["page-faults"]] | add) == .events[0].count'
	holds '[.thread_regions[]["page-faults"]] | sort == [1000, 2000, 3000, 4000]'
}

test_a_thousand_threads_each_get_a_row() {
	count --per thread -- "$MARKED" crowd
	holds '(.threads | length) == 1001 and all(.threads[]; .["page-faults"] > 10)'
	expect_equal "brief 1000 10000" "$(regions)"
}

test_cpus_add_up_and_show_where_it_ran() {
	local cpu
	cpu=$(awk -F'[-,\t]' '/^Cpus_allowed_list/ { print $NF }' /proc/self/status)
	count --per cpu -- taskset -c "$cpu" "$MARKED" threads
	holds '([.cpus[]["page-faults"]] | add) == .events[0].count'
	holds ".cpus[] | select(.cpu == $cpu) | .[\"page-faults\"] > 10000"
}

test_a_running_process_is_counted_with_its_later_threads() {
	need_perf_event
	start_waiting
	count -p "$waiting" --duration 0.01
	holds '.events[0].count < 10'
	count -p "$waiting" --per thread -- sh -c "echo >go; tail -s 0.01 --pid $waiting -f /dev/null"
	holds '.events[0].count | . > 10000 and . < 10200'
	holds '[.threads[]["page-faults"] / 1000 | floor] == [0, 10]'
}

test_too_few_descriptors_are_named() {
	need_perf_event
	start_waiting
	expect_error 1 "raise 'ulimit -Hn'" prlimit --nofile=12 pmcctl stat -p "$waiting" --per cpu
}

test_counting_ends_with_the_process() {
	need_perf_event
	sleep 1 &
	timeout -s KILL 60 pmcctl stat -p $!
}

test_a_process_that_has_ended_is_a_gap() {
	need_perf_event
	mkfifo zombie
	sh -c 'sleep 0.1 & echo $! >zombie; exec sleep 60' &
	count -p "$(<zombie)"
	count -p "$(jq -r '.subject | ltrimstr("process ")' out.json)"
	kill $!
	holds '.events[0] | .count == null and (.gap | test("ended before"))'
}

test_regions_nest_and_count_exactly() {
	count -- "$MARKED" nested
	jq -r '[.regions[1:][] | "\(.region) \(.calls) \(.["page-faults"])"] | join(", ")' out.json >inner
	expect_equal "outer/even 5 3500, outer/odd 5 150, odd 1 5" "$(<inner)"
	holds '.regions[0]["page-faults"] | . >= 3650 and . < 3660'
	holds '.warnings == []'
}

test_regions_survive_a_fork_a_crash_and_recursion() {
	count -- "$MARKED" forked
	# After a fork each side also faults as it first uses the pages that they share.
	holds '[.regions[] | [.region, .calls, (.["page-faults"] / 50 | floor * 50)]] | sort ==
		[["both", 1, 1000], ["both/parent", 1, 1000], ["child", 1, 2000]]'
	holds '.warnings == []'
	(ulimit -c 0 && ! count -- "$MARKED" crash)
	expect_equal "before 1 100" "$(regions)"
	count -- "$MARKED" recursive
	holds '[.regions[] | .region, .calls] == ["itself", 1] and .warnings == []'
}

test_regions_may_be_many_but_only_so_deep() {
	count -- "$MARKED" numerous
	holds '(.regions | length) == 50000 and all(.regions[]; .calls == 2)'
	count -- "$MARKED" deep
	holds '(.regions | length) == 64 and all(.regions[]; .calls == 1) and (.warnings | length) == 1'
	expect_match 'more than 64 deep' stderr
}

test_unbalanced_regions_are_named_and_are_not_zero() {
	count -- "$MARKED" unbalanced
	expect_match "region 'stray' was ended but not begun" stderr
	expect_match "region 'another' was ended but not begun" stderr
	expect_match "region 'forgotten' was begun but never ended" stderr
	expect_equal "forgotten 0 null" "$(regions)"
	count -- "$MARKED" crossed
	expect_match "'first' was ended while 'second' was still open" stderr
	holds '.warnings | length == 1'
	expect_match "first/second 0 null" <(regions)
}

test_what_was_not_counted_is_not_zero() {
	pmcctl stat --format json -- true >out.json
	holds '.events | length == 6 and all(.[]; (.count == null) == (.gap != null))'
	holds 'all(.events[] | select(.event == "instructions"); .count != 0)'
	! jq -e '.events[4].gap' out.json || expect_error 1 'cannot count instructions: ' \
		pmcctl stat -e instructions -- touch ran
	[ ! -e ran ]
}

test_marks_do_nothing_without_stat() {
	expect_equal "" "$("$MARKED" unbalanced 2>&1)"
}

test_the_library_serves_cxx_and_static_links_with_libc_alone() {
	local flags
	export PKG_CONFIG_PATH=$ROOT/build/lib/pkgconfig
	read -ra flags < <(pkg-config --cflags --libs pmcbench-region)
	c++ -Wall -Wextra -Werror -static -o scoped "$ROOT/tests/programs/scoped.cpp" "${flags[@]}"
	count -- ./scoped
	holds '[.regions[] | .region, .calls] == ["whole", 1, "whole/attempt", 3]'
	expect_equal libc.so.6 \
		"$(objdump -p "$ROOT/build/lib/libpmcbench-region.so" | awk '/NEEDED/ { print $2 }')"
}

test_counts_reach_the_results_file_and_the_report_as_text() {
	count -o results -- "$MARKED" odd-names
	expect_equal "$(jq -c .regions out.json)" \
		"$(pmcctl export results --format json | jq -c '.records[0].data.regions')"
	pmcctl report results -o page.html
	expect_match '&lt;script&gt;' page.html
	pmcctl stat --format csv -- "$MARKED" odd-names >out.csv
	expect_match "^region,,,\"?'=cmd" out.csv
}

test_wrong_usage_is_refused_before_the_command_runs() {
	expect_error 2 'name what to count' pmcctl stat
	expect_error 2 "did you mean 'LLC-loads'" pmcctl stat -e LLC-laods -- touch ran
	expect_error 2 "only 'pmcctl run' counts visits" pmcctl stat -e visits -- touch ran
	expect_error 2 'names no event' pmcctl stat -e , -- touch ran
	expect_error 2 'choose one' pmcctl stat --passes --multiplex -- touch ran
	expect_error 2 'process numbers' pmcctl stat -p 12x -- touch ran
	expect_error 2 'there is no process' pmcctl stat -p 99999999 -- touch ran
	expect_error 2 'not online' pmcctl stat -C 99999 -- touch ran
	expect_error 2 'a list such as' pmcctl stat -C 0,,1 -- touch ran
	echo notes >notes
	expect_error 2 notes pmcctl stat -o notes -- touch ran
	[ ! -e ran ]
}

run_tests "$@"
