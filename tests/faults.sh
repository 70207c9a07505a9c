# SPDX-License-Identifier: GPL-2.0-only OR MIT
# shellcheck shell=bash
# The bugs in tests/workloads/faults.c, and the words that must name each in either ring.

FAULTY=$ROOT/tests/workloads/faults.c

declare -rA FAULTS=(
	[read_unmapped]='read from the bad address 0x1000: #PF, vector 14, at offset 0x.* read_unmapped'
	[write_unmapped]='wrote to the bad address 0x0: #PF, vector 14, at offset 0x'
	[read_non_canonical]='#GP, vector 13, at offset 0x'
	[write_code]='wrote to its own code.*vector 14, at offset 0x'
	[invalid_instruction]='#UD, vector 6, at offset 0x'
	[breakpoint]='#BP, vector 3, at offset 0x'
	[divide_by_zero]='divided by zero.*vector 0, at offset 0x'
	[recurse]='overflowed its stack.*at offset 0x'
	[ruin_stack]='bad address 0x8: #PF, vector 14, at offset 0x'
	[jump_to_zero]='jumped to 0x0.*vector 14'
	[loop_for_ever]='endless loop.*at offset 0x.* loop_for_ever'
	[allocate_for_ever]='the heap is spent.*at offset 0x.* allocate_for_ever'
	[fail_assertion]='assert\(zero == 1\) failed at faults.c:[0-9]+'
)

# run_faulty FAULT [OPTION...]
run_faulty() {
	pmcctl run "$FAULTY" -D "FAULT=$1" --operations 4 --repeat 1 --operation-timeout 0.5 \
		--heap 16M -e time "${@:2}"
}

# expect_fault FAULT [OPTION...]
expect_fault() {
	expect_error 1 "operation 2 .*${FAULTS[$1]}" run_faulty "$@"
}
