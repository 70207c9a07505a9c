#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# The module under misuse. After each test it must still work, unload, and have logged no warning.
# guest: --kernel 6.12
# guest: --kernel 6.1
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"

prepare() {
	flock "$ROOT/build/.lock" make -s -C "$ROOT" build/protocol-test
	pmcctl run empty million --prepare
}

# shellcheck disable=SC2120 # expect_error passes the arguments
small_run() {
	pmcctl run empty --operations 3 --repeat 1 -e time "$@"
}

expect_module_to_work_and_unload() {
	small_run >/dev/null
	rmmod pmcbench
	insmod "$PMCBENCH_MODULE"
}

# Sets $client, once it holds the module.
start_long_run() {
	local idle
	idle=$(allocations)
	pmcctl run million --operations 100 --repeat 100000 -e time >/dev/null 2>long-run &
	client=$!
	until [ "$(allocations)" -gt "$idle" ]; do
		kill -0 "$client" || fail "$(<long-run)"
		sleep 0.1
	done
}

test_broken_and_fuzzed_messages_are_refused() {
	"$ROOT/build/protocol-test"
	expect_module_to_work_and_unload
}

test_a_client_needs_the_capability_to_load_modules() {
	local run=(pmcctl run empty --operations 3 --repeat 1 -e time)
	expect_error 1 CAP_SYS_MODULE setpriv --bounding-set -sys_module "${run[@]}"
	expect_error 1 CAP_SYS_MODULE unshare --map-root-user "${run[@]}"
	expect_module_to_work_and_unload
}

test_an_offline_cpu_is_named() {
	trap 'echo 1 >/sys/devices/system/cpu/cpu1/online' EXIT
	echo 0 >/sys/devices/system/cpu/cpu1/online
	expect_error 2 'CPU 1' small_run --cpu 1
	expect_module_to_work_and_unload
}

test_too_little_memory_is_an_error() {
	expect_error 1 'not enough free memory' small_run --privileged --heap 8G
	expect_module_to_work_and_unload
}

test_a_second_client_is_refused_until_the_first_is_killed() {
	local client idle
	idle=$(allocations)
	start_long_run
	expect_error 1 'another client' small_run
	kill -KILL "$client"
	wait "$client" || true
	expect_equal "$idle" "$(allocations)"
	expect_module_to_work_and_unload
}

test_unloading_ends_a_run_with_a_message() {
	local client
	start_long_run
	unload_module
	wait "$client" || true
	insmod "$PMCBENCH_MODULE"
	expect_match 'unloaded during the run' long-run
}

test_without_the_module_the_error_says_what_to_do() {
	trap 'insmod "$PMCBENCH_MODULE"' EXIT
	rmmod pmcbench
	expect_error 1 'insmod .*--backend user' small_run
}

run_tests "$@"
