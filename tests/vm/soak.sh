#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Random workloads under random mishaps. PMCCTL_SOAK_RUNS and PMCCTL_SOAK_SEED make a longer one.
# guest: --kernel 6.12 --debug
# guest: --kernel 6.1 --debug
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/faults.sh
. "$ROOT/tests/faults.sh"

readonly RUNS=${PMCCTL_SOAK_RUNS:-8} SEED=${PMCCTL_SOAK_SEED:-1}
readonly MISHAPS=(nothing a_bug a_kill a_rival an_unplugged_cpu little_memory an_unload)
readonly WORKLOADS=(list array quadtree{1,2,3} "$ROOT"/tests/workloads/{globals.c,wild/wild.workload})
readonly POINTS=(--evolve nsga2 --population-size 20 --generations 10 -e time)
readonly CPU=/sys/devices/system/cpu/cpu1/online CGROUP=/sys/fs/cgroup/soak

prepare() {
	local fault
	pmcctl run "${WORKLOADS[@]}" "${POINTS[@]}" --prepare
	for fault in "${!FAULTS[@]}"; do
		run_faulty "$fault" --prepare
	done
}

# pick VARIABLE CHOICE...: no subshell, so that RANDOM follows the seed.
pick() {
	printf -v "$1" %s "${@:2+RANDOM%($#-1):1}"
}

# start NAME [OPTION...]: sets $client.
start() {
	local workload per
	pick workload "${WORKLOADS[@]}"
	pick per insert generation run
	pmcctl run "$workload" "${POINTS[@]}" --per "$per" --repeat 2 --front "$1.front" "${@:2}" \
		>/dev/null 2>"$1.errors" &
	client=$!
}

# Returns at a random moment after the module has taken the client's first upload.
start_and_catch() {
	start "$1" --repeat 300 "${@:2}"
	while kill -0 "$client" 2>/dev/null && [ "$(allocations)" = "$idle" ]; do
		sleep 0.02
	done
	sleep "0.$((RANDOM % 3))$((RANDOM % 10))"
}

# finish NAME PROCESS [EXCUSE]: the front must be right, or else the error must match EXCUSE.
finish() {
	if wait "$2"; then
		sort "$1.front" | cmp - expected
		rm "$1.front"
	else
		expect_match "${3:-^no excuse$}" "$1.errors"
		[ ! -e "$1.front" ]
	fi
}

run_with_nothing() {
	start run
	finish run "$client"
}

run_with_a_bug() {
	local fault
	pick fault "${!FAULTS[@]}"
	expect_fault "$fault" --privileged
}

run_with_a_kill() {
	local signal
	pick signal KILL TERM
	start_and_catch killed --repeat 100000
	kill -"$signal" "$client" 2>/dev/null || true
	wait "$client" || true
}

run_with_a_rival() {
	local first
	start first --repeat 100
	first=$client
	start second --repeat 100
	finish first "$first" 'another client'
	finish second "$client" 'another client'
}

run_with_an_unplugged_cpu() {
	local measured
	pick measured 0 1
	start_and_catch run --cpu "$measured"
	echo 0 >$CPU
	finish run "$client" 'CPU'
	echo 1 >$CPU
}

run_with_little_memory() {
	echo "$((16 + RANDOM % 48))M" >$CGROUP/memory.max
	echo $BASHPID >$CGROUP/cgroup.procs
	start run --heap "$((1 + RANDOM % 64))M"
	echo $BASHPID >$CGROUP/../cgroup.procs
	finish run "$client" 'memory'
}

run_with_an_unload() {
	start_and_catch run
	unload_module
	finish run "$client" 'unloaded|not loaded'
	insmod "$PMCBENCH_MODULE"
}

slab_objects() {
	cat /sys/kernel/debug/slab/kmalloc-cg-*/alloc_traces | grep -c 'pmcbench' || true
}

set_up() {
	mount -t debugfs debugfs /sys/kernel/debug
	mount -t cgroup2 cgroup2 /sys/fs/cgroup
	echo +memory >/sys/fs/cgroup/cgroup.subtree_control
	mkdir $CGROUP
	pmcctl run list "${POINTS[@]}" --backend user --front - 2>/dev/null | sort >expected
	idle=$(allocations)
}

# The checks for leaks must be able to see the module's memory.
expect_a_client_to_show() {
	start_and_catch shown --repeat 100000
	kill -STOP "$client"
	[ "$(allocations)" -gt "$idle" ]
	[ "$(slab_objects)" -gt 0 ]
	kill -KILL "$client"
	wait "$client" || true
}

test_no_mishap_leaves_an_oops_a_leak_or_a_wrong_result() {
	local client idle mishap run
	set_up
	RANDOM=$SEED
	for ((run = 0; run < RUNS; run++)); do
		mishap=${MISHAPS[run]-}
		[ -n "$mishap" ] || pick mishap "${MISHAPS[@]}"
		echo "run $run, with $mishap"
		[ "$mishap" != an_unload ] || expect_equal 0 "$(slab_objects)"
		"run_with_$mishap"
		expect_equal "$idle" "$(allocations)"
	done
	expect_a_client_to_show
	expect_equal 0 "$(slab_objects)"
}

run_tests "$@"
