#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Tuning what is really run: commands and workloads. The clock and energy are a stand-in sysfs.
# shellcheck disable=SC2016 # the scripts under test expand their own variables
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

export PMCCTL_BACKEND=user
readonly CPU=sys/devices/system/cpu ZONE=sys/class/powercap/intel-rapl:0

# write_program LINE...
write_program() {
	printf '%s\n' '#!/bin/bash' "$@" >program
	chmod +x program
}

tune() {
	pmcctl tune --readings 1 --format json "$@"
}

make_sysfs() {
	local cpu
	for cpu in /sys/devices/system/cpu/cpu[0-9]*; do
		mkdir -p "${cpu#/}"/{cpufreq,topology}
		echo 0 >"${cpu#/}/topology/physical_package_id"
		echo 800000 >"${cpu#/}/cpufreq/scaling_min_freq"
		echo 3000000 >"${cpu#/}/cpufreq/scaling_max_freq"
	done
	mkdir -p $ZONE
	echo package-0 >$ZONE/name
	echo 10000000 >$ZONE/max_energy_range_uj
	echo 9000000 >$ZONE/energy_uj
}

clock_is_as_it_was() {
	[ "$(sort -nu $CPU/cpu*/cpufreq/* | xargs)" = '800000 3000000' ]
}

await() {
	for _ in {1..400}; do
		! "$@" || return 0
		sleep 0.05
	done
	fail "never came true: $*"
}

is_gone() {
	! grep -qs '^State:.[RS]' "/proc/$1/status"
}

test_values_arrive_as_arguments_and_variables_and_no_shell_sees_them() {
	local value='a b;touch x $(touch y) `touch z` "*" {B}'
	write_program 'printf "%s\n" "$#" "$@" "$A" >seen'
	tune -k "A=$value" -k B=2 --flag-knob 'F=-x -y' -- ./program '{A}' '--b={B}' '{F}' '{C}'
	expect_equal "$(printf '%s\n' 5 "$value" --b=2 -x -y '{C}' "$value")" "$(<seen)"
	expect_equal 'program seen' "$(echo *)"
}

test_a_value_is_never_put_into_a_shells_script() {
	expect_error 2 'write "\$A" in the script' tune -k A=1,2 -- env sh -ec 'echo {A}'
	tune -k A=1,2 --minimise n --printed n -- sh -c 'echo "n=${A}$1"' - '{A}' >out
	expect_equal 11 "$(jq '.front[0].n' out)"
}

test_a_setting_that_fails_in_any_way_is_only_infeasible() {
	write_program 'case $A in' '1) echo no good >&2; exit 3 ;;' '2) kill -SEGV $$ ;;' '3) sleep 60 ;;' \
		'4) echo wrong n=0 ;;' '5) echo right ;;' '*) echo right; echo "n = $A" ;;' 'esac'
	echo right >expected
	tune -k A=1..8 --build 'test {A} != 6' --expect expected --timeout 2 --minimise n --printed n \
		-- ./program >out
	expect_equal '[{"A":7,"n":7}]' "$(jq -c .front out)"
	jq -r '.infeasible[] | "\(.A) \(."failed because")"' out >reasons
	for reason in '1 .*status 3: no good' '2 .*Segmentation' '3 .*more than 2 s' '4 .*--expect' \
		'5 .*no line n=' '6 test exited'; do
		expect_match "^$reason" reasons
	done
	expect_error 1 'all 2 settings .* failed.*No such file' tune -k A=1,2 -- ./absent
}

test_only_the_front_is_measured_again() {
	write_program 'echo "$A" >>runs' 'echo "n=$A"'
	pmcctl tune -k A=1..4 --minimise n --printed n -- ./program
	expect_equal '1 1 1 1 1 2 3 4' "$(sort runs | xargs)"
}

test_an_interrupted_run_resumes_where_it_stopped_and_ends_the_same() {
	write_program 'echo "$A $B" >>runs' 'echo "x=$((A + B))"; echo "y=$((B - A))"' \
		'[ ! -e pause ] || (($(wc -l <runs) < 14)) || { echo $$ >paused; sleep 60; }'
	set -- tune --readings 1 --format csv -k A=1..500 -k B=1..500 --minimise x,y --printed x,y --budget 20
	pmcctl "$@" -- ./program >whole
	for signal in TERM KILL; do
		rm -f runs paused
		touch pause
		pmcctl "$@" -- ./program &
		await test -s paused
		kill -$signal $!
		wait $! && fail 'it did not stop'
		await is_gone "$(<paused)"
		rm pause
		pmcctl "$@" -- ./program | cmp - whole
		expect_equal '21 20' "$(wc -l <runs) $(sort -u runs | wc -l)"
	done
	pmcctl "$@" --resume always -- ./program | cmp - whole
	expect_equal 21 "$(wc -l <runs)"
	echo '# edited' >>program
	pmcctl "$@" --resume always -- ./program
	expect_equal 41 "$(wc -l <runs)"
}

test_cores_set_the_affinity_and_multiply_the_time() {
	[ "$(lscpu -p=core | grep -v '#' | sort -u | wc -l)" -ge 2 ] || skip 'there is only one core'
	write_program 'echo "time=$((600 / $(env -u OMP_NUM_THREADS nproc) + OMP_NUM_THREADS))"'
	tune -k cores=1,2 --minimise time,core-time --printed time -- ./program >out
	expect_equal '[[2,302,604],[1,601,601]]' "$(jq -c '[.front[] | [.[]]]' out)"
}

# The best on two cores is faster, and the best on one is cheaper.
test_the_default_search_looks_beyond_a_front_of_one() {
	write_program 'time=$((1000 + 9000 / A + (B - 60) ** 2 / 2 + (C - 20) ** 2 / 4))' \
		'time=$((time * (1000 + (A * 7919 + B * B * 104729 + C ** 3 * 31 + P * 17) % 23)))' \
		'((P == 1)) || time=$((time * 55 / 100))' 'echo "t=$time"; echo "cost=$((time * P))"'
	tune --knob={A,B,C}=1..100 -k P=1,2 --minimise t,cost --printed t,cost --budget 60 --runs 5 \
		-- ./program >out
	expect_equal 2 "$(jq '.searches[0]."|S|"' out)"
}

test_a_commands_bytes_are_its_own() {
	tune -k M=8,40 --minimise bytes --maximise bytes.max -- dd if=/dev/zero of=/dev/null count=1 'bs={M}M' >out
	jq -e '(.front[1].bytes - .front[0].bytes) / 1048576 | . > 31 and . < 33' out
	jq -e '.front[0].bytes < 12 * 1048576' out
}

test_a_commands_events_are_counted() {
	pmcctl stat -e page-faults -- true 2>/dev/null || skip 'perf_event is not allowed here'
	tune -k N=1,50000 --minimise page-faults --maximise bytes -- awk 'BEGIN { while (i++ < {N}) a[i] }' >out
	jq -e '.front[1]."page-faults" > .front[0]."page-faults" + 200' out
}

test_energy_is_counted_across_a_wrap() {
	make_sysfs
	write_program "echo \$(((\$(<$ZONE/energy_uj) + A * 1000000) % 10000000)) >next; mv next $ZONE/energy_uj"
	tune --sysfs sys -k A=3,4 --minimise energy -- ./program >out
	expect_equal '3 7' "$(jq '.front[0].energy, .searches[0].joules' out | xargs)"
}

test_a_machine_without_energy_or_a_clock_says_so() {
	mkdir sys
	expect_error 1 'no RAPL zone' tune --sysfs sys -k A=1,2 --minimise energy -- true
	expect_error 1 'cannot tune the clock: there is no' tune --sysfs sys -k frequency=1000 -- true
	expect_error 1 'cannot tune the clock: there is no' tune --sysfs sys -k turbo=0,1 -- true
}

test_the_frequency_is_put_back_on_every_way_out() {
	make_sysfs
	write_program "echo kHz=\$(sort -n $CPU/cpu*/cpufreq/* | grep -vx 800000 | head -n 1)"
	set -- --sysfs sys -k frequency=1200..1500+100
	tune "$@" --minimise kHz --printed kHz -- ./program >out
	expect_equal 1200000 "$(jq '.front[0].kHz' out)"
	clock_is_as_it_was
	expect_error 1 'settings that were tried failed' tune "$@" -- false
	clock_is_as_it_was
	write_program 'touch started' 'sleep 60'
	for signal in TERM HUP KILL ABRT; do
		(ulimit -c 0 && exec pmcctl tune "$@" -- ./program) &
		await rm started
		clock_is_as_it_was && fail 'the clock was not set'
		kill -$signal $!
		wait $! && fail 'it did not stop'
		await clock_is_as_it_was
	done
}

test_a_workload_that_does_not_build_or_crashes_is_infeasible_and_the_pick_runs() {
	printf '%s\n' '#include <pmcbench/workload.h>' '#include <assert.h>' '#include <stdlib.h>' \
		'_Static_assert(A != 1, "one");' 'void *workload_setup(void) { return malloc(A * UNIT); }' \
		'void workload_step(void *state) { assert(A != 2); }' >mine.c
	tune mine.c -k A=1..4 --flag-knob 'unit=-O1 -DUNIT=4096' --minimise bytes --pick best >out
	expect_equal '3 1 2' "$(jq '.front[].A, .infeasible[].A' out | xargs)"
	mkdir moved && mv mine.c best.* moved
	expect_equal "$(jq '.front[0].bytes' out)" \
		"$(pmcctl run moved/best.workload -e bytes --format json | jq '.results[0].events.bytes.max')"
}

test_an_archive_that_a_setting_breaks_is_infeasible() {
	printf '%s\n' '1 3' '1.0000000001 2' '2 1' >points
	tune ndtree -k LEAF_SIZE=4 --flag-knob 'maths=,-Ddouble=float' --minimise comparisons,p99 \
		--population points >out
	expect_equal '["","-Ddouble=float"]' "$(jq -c '[.front[].maths, .infeasible[].maths]' out)"
}

test_a_knob_that_the_workload_does_not_use_is_pointed_out() {
	tune chain -k LOOP_SIZE=10 -k LOOPSIZE=10 2>notices
	expect_equal 'no macro LOOPSIZE' "$(grep -o 'no macro \w*' notices)"
}

test_a_command_stays_in_the_session_whose_priority_it_shares() {
	write_program 'echo "session=$(cut -d " " -f 6 /proc/self/stat)"'
	expect_equal "$(cut -d ' ' -f 6 /proc/self/stat)" \
		"$(tune -k A=1 --minimise session --printed session -- ./program | jq '.front[0].session')"
}

test_what_would_fail_every_setting_is_an_error_at_once() {
	expect_error 2 'instructoins' tune ndtree -k LEAF_SIZE=1..9 --minimise instructoins
	expect_error 2 'absent' tune ndtree -k LEAF_SIZE=1..9 --population absent
	expect_error 2 'tune a command' tune ndtree -k cores=1
	expect_error 2 'nothing to tune' tune ndtree
	expect_error 2 'name one subject' tune -k A=1
	expect_error 2 "'echo' is no option" tune -k A=1 echo -- true
	expect_error 2 "'2' is no option" tune -k A=1 2 -- true
}

test_the_five_kernels_are_right_in_parallel_and_run_as_workloads() {
	make -s -C "$ROOT/examples/tune" N=23 OUTPUT="$PWD" CFLAGS=-O1
	for kernel in mm dsyrk jacobi-2d 3d-stencil n-body; do
		OMP_NUM_THREADS=3 tune -k TILE_I=1,5,99 -k TILE_J=4,23 -k TILE_K=7 --printed time -- ./$kernel >out
		expect_equal '6 null' "$(jq -c '.evaluations, .infeasible' out | xargs)"
		pmcctl run "$ROOT/examples/tune/$kernel.c" -D N=23 -D TILE_I=5 --operations 1 -e time
	done
}

run_tests "$@"
