#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Buggy workloads end in a message, and leave the kernel unharmed.
# guest: --kernel 6.12
# guest: --kernel 6.1
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/faults.sh
. "$ROOT/tests/faults.sh"

# Each leaves something changed that the kernel relies on.
readonly VANDALS=(
	'std'
	'mov dword ptr [r14], 0; ldmxcsr [r14]'
	'mov rbx, -1; mov rbp, -1; mov r12, -1; mov r13, -1; mov r14, -1; mov r15, -1'
	'xor eax, eax; wrgsbase rax; wrfsbase rax'
	'fld1; mov word ptr [r14], 0; fldcw [r14]'
)
readonly PRIVILEGED=('sti; mov ecx, 3000000; 1: loop 1b' 'syscall' 'int 0x80' 'hlt' 'rdmsr')
readonly LOCK_USER_MEMORY='mov eax, 3; wrpkru'
readonly SINGLE_STEP='pushfq; or dword ptr [rsp], 0x100; popfq; nop; nop'
readonly CHECK_DR6='mov rax, dr6; bt eax, 14; jnc 1f; ud2; 1:'

snippet() {
	pmcctl run --asm "$1" --unroll 1 --operations 2 --repeat 1 --operation-timeout 0.5 -e time "${@:2}"
}

read_tsc_register() {
	snippet rdmsr --asm-init 'mov ecx, 0x10' "$@"
}

prepare() {
	local fault code
	for fault in "${!FAULTS[@]}" none; do
		run_faulty "$fault" --prepare
	done
	for code in "${VANDALS[@]}" "${PRIVILEGED[@]}" "$LOCK_USER_MEMORY" "$SINGLE_STEP" "$CHECK_DR6"; do
		snippet "$code" --prepare
	done
	read_tsc_register --prepare
}

expect_next_run_to_succeed() {
	run_faulty none --privileged >/dev/null
}

test_each_bug_ends_in_its_own_message_in_ring_0() {
	local fault
	for fault in "${!FAULTS[@]}"; do
		expect_fault "$fault" --privileged
		expect_match 'in ring 0' stderr
		expect_next_run_to_succeed
	done
}

test_the_rehearsal_keeps_each_bug_out_of_ring_0() {
	local fault
	for fault in "${!FAULTS[@]}"; do
		expect_fault "$fault"
		expect_equal 0 "$(grep -c 'in ring 0' stderr)"
	done
	expect_next_run_to_succeed
}

test_changed_flags_and_registers_harm_nothing() {
	local code
	for code in "${VANDALS[@]}"; do
		snippet "$code" >/dev/null
	done
	snippet "$LOCK_USER_MEMORY" --privileged >/dev/null
	expect_equal 0.333 "$(awk 'BEGIN { printf "%.3f", 1 / 3 }')"
}

test_privileged_code_cannot_call_the_kernel_or_let_interrupts_in() {
	snippet "${PRIVILEGED[0]}" --privileged >/dev/null
	expect_error 1 '#UD, vector 6' snippet syscall --privileged
	expect_error 1 'vector 128' snippet 'int 0x80' --privileged
	expect_error 1 'did not end in time' snippet hlt --privileged
}

test_a_debug_exception_leaves_no_trace_for_the_next_debugger() {
	expect_error 1 '#DB, vector 1' snippet "$SINGLE_STEP" --privileged --cpu 0
	snippet "$CHECK_DR6" --privileged --cpu 0 >/dev/null
}

test_a_privileged_instruction_needs_the_option() {
	expect_error 1 --privileged read_tsc_register
	read_tsc_register --privileged >/dev/null
}

test_unrehearsed_code_is_refused_on_a_single_cpu() {
	trap 'echo 1 >/sys/devices/system/cpu/cpu1/online' EXIT
	echo 0 >/sys/devices/system/cpu/cpu1/online
	expect_error 1 'needs a second CPU.*bring one online' run_faulty loop_for_ever --privileged
	run_faulty none >/dev/null
}

run_tests "$@"
