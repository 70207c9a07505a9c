#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-only OR MIT
# Compiling, caching and rehearsing users' own code.
# shellcheck source=tests/lib.sh
. "$(dirname "$0")/../lib.sh"
# shellcheck source=tests/faults.sh
. "$ROOT/tests/faults.sh"

export PMCCTL_BACKEND=user
WILD=$ROOT/tests/workloads/wild/wild.workload

run() {
	pmcctl run --repeat 1 -e time "$@"
}

write_points() {
	printf '%s\n' '3 3' '1 5' '4 4' '2 2' '2 2' '5 1' >points
}

# write_step FILE STATEMENT [PREAMBLE]
write_step() {
	printf '%s\n' '#include <assert.h>' '#include <pmcbench/workload.h>' "${3-}" \
		"void workload_step(void *state) { $2; }" >"$1"
}

test_each_bug_is_named_with_its_operation() {
	local fault
	for fault in "${!FAULTS[@]}"; do
		expect_fault "$fault"
	done
}

test_a_crash_gives_the_signal_and_the_source_line() {
	local line
	line=$(grep -n 'line of read_unmapped' "$FAULTY" | cut -d: -f1)
	expect_error 1 "faults.c:$line\)" run_faulty read_unmapped
	expect_match SIGSEGV stderr
}

test_what_ring_0_cannot_do_is_named_only_when_it_is_reached() {
	run_faulty none >/dev/null
	expect_error 1 'printf\(\) was called' run_faulty print
	expect_error 1 'exit\(\) was called' run_faulty leave
	expect_error 1 'bad free.* free_twice' run_faulty free_twice
	run "$WILD" >/dev/null
	expect_error 1 'exception.*the front is full to the brim.*front.cpp:' run "$WILD" -D MOST_MEMBERS=3
	expect_error 1 'stream was used.*front.cpp:' run "$WILD" -D MOST_MEMBERS=3 -D COMPLAIN_ALOUD
}

test_formatting_into_memory_works_and_onto_a_stream_is_named() {
	run "$ROOT/tests/workloads/library.cpp" >/dev/null
	write_step step.c 'assert(fwrite("ab", 1, 2, stdout))' '#include <stdio.h>'
	expect_error 1 'fwrite\(\) was called.*step.c:4' run step.c
	write_step step.c 'va_list none; assert(vprintf("ab", none))' '#include <stdio.h>'
	expect_error 1 'printf\(\) was called.*step.c:4' run step.c
}

test_openmp_is_named() {
	write_step parallel.c '_Pragma("omp parallel") __asm__ volatile("")'
	expect_error 1 'OpenMP was used' pmcctl run parallel.c --cflags -fopenmp
}

test_the_flags_that_people_tune_with_link() {
	write_step step.c 'for (int i = 0; i < 64; i++) x[i] = exp(x[i] - 1)' \
		$'#include <math.h>\ndouble x[64];'
	run step.c --cflags -Ofast >/dev/null
	run step.c --cflags -flto >/dev/null
	expect_error 2 'no machine code of step.c' run step.c --cflags -S
}

test_the_heap_and_the_mem_functions_hold_under_random_use() {
	run "$ROOT/tests/workloads/heap_stress.c" --operations 100000 >/dev/null
}

test_the_rehearsal_can_make_no_system_call() {
	expect_error 1 'system call.*mkdir' run_faulty make_folder
	[ ! -e made ]
}

test_a_wrong_archive_is_stopped_at_its_first_wrong_row() {
	write_points
	pmcctl workloads --show template >mine.c
	sed 's/a\[i\] > b\[i\]/a[i] >= b[i]/' mine.c >keeps-equals.c
	sed 's/!covers(point, archive->members\[i\])/true/' mine.c >never-removes.c
	run mine.c --population points >/dev/null
	expect_error 1 'points:5' run keeps-equals.c --population points
	expect_error 1 'points:4' run never-removes.c --population points
}

test_editing_an_included_header_rebuilds_the_image() {
	mkdir 'my headers'
	echo '#define SOUND 1' >'my headers/sound.h'
	write_step step.c 'assert(SOUND)' '#include "sound.h"'
	run step.c -I 'my headers' >/dev/null
	echo '#define SOUND 0' >'my headers/sound.h'
	expect_error 1 'assert' run step.c -I 'my headers'
	echo '#define SOUND 1' >sound.h
	run step.c -I 'my headers' >/dev/null
}

test_namesakes_in_two_folders_do_not_share_an_image() {
	local value
	for value in 0 1; do
		mkdir $value
		echo "#define SOUND $value" >$value/sound.h
		write_step $value/step.c 'assert(SOUND)' '#include "sound.h"'
	done
	(cd 1 && run step.c >/dev/null)
	(cd 0 && expect_error 1 assert run step.c)
}

test_a_cached_image_needs_no_compiler() {
	write_step step.c ''
	run step.c --prepare
	PATH=$ROOT/build run step.c >/dev/null
	PATH=$ROOT/build run step.c -D OTHER 2>stderr || true
	expect_match 'cannot find the compiler' stderr
}

test_compiler_and_assembler_errors_pass_through() {
	write_step step.c 'undeclared = 1'
	expect_error 2 'step.c:4:.*undeclared' run step.c
	expect_error 2 'no such instruction.*nopp' run --asm nopp
	expect_error 2 "'rbz' in the snippet is neither a register" run --asm 'mov rax, rbz'
	echo 'int helper;' >helper.c
	expect_error 2 'does not define workload_step' run helper.c
}

test_an_assembly_file_is_a_workload() {
	printf '%s\n' '.globl workload_step' 'workload_step: ret' >mine.s
	expect_equal mine "$(run mine.s --format json | jq -r '.results[0].workload')"
}

test_a_snippet_has_scratch_memory_labels_and_every_register() {
	run --asm 'mov rax, [r14]; mov [r14 + 4096], rax' --asm-init 'mov [r14], r14' >/dev/null
	run --asm 'mov ecx, 3; again: dec ecx; jnz again' --unroll 4 >/dev/null
	run --asm 'xor r15d, r15d; xor ebx, ebx; xor esp, esp' --loop 3 >/dev/null
	expect_error 1 '#UD.* in snippet\+0x5' run --asm-init 'mov eax, 7' --asm 'cmp eax, 7; jne 1f; ud2; 1:' --unroll 1
}

test_a_snippet_starts_where_the_alignment_says() {
	local check='0: lea rax, [rip + 0b]; cmp al, 5; je 1f; ud2; 1:'
	run --asm "$check" --unroll 1 --alignment 256 --alignment-offset 5 >/dev/null
	expect_error 1 '#UD' run --asm "$check" --unroll 1 --alignment 256 --alignment-offset 6
}

test_a_workload_file_names_a_variant_as_people_type_it() {
	mkdir -p folder/headers
	echo '#define TWO 2' >folder/headers/two.h
	write_step 'folder/my step.c' 'assert(A + B + C == TWO + 4)' '#include <two.h>'
	printf '\xef\xbb\xbf%s\r\n' '[Workload]' >folder/v.workload
	printf '%s\r\n' 'Name = big one  # shown' 'sources = "my step.c"' 'include: headers' \
		'define = A=1, B=2' 'cflags = -O1 -DC=3' >>folder/v.workload
	expect_equal 'big one' "$(run folder/v.workload --format json | jq -r '.results[0].workload')"
	printf '%s\n' 'sources = list' 'cflags = -O1' >slow.WORKLOAD
	expect_equal slow "$(run slow.WORKLOAD --format json | jq -r '.results[0].workload')"
}

test_a_mistake_in_a_workload_file_gives_its_line() {
	printf '%s\n' 'name = x' 'source = a.c' >x.workload
	expect_error 2 "x.workload:2: .*did you mean 'sources'" run x.workload
	printf '%s\n' '' 'sources = absent.c' >x.workload
	expect_error 2 'x.workload:2: .*absent.c' run x.workload
	echo 'name = x' >x.workload
	expect_error 2 'names no source' run x.workload
}

test_workloads_are_listed_and_typos_are_answered() {
	pmcctl workloads >list
	expect_match '^quadtree1 +archive +Quad-tree 1' list
	expect_error 2 "did you mean 'quadtree1'" run quadtre1
}

run_tests "$@"
