/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The loops that loops.h declares. Each takes (A, B, C, D, bytes of each, passes). */
#include "common/workloads/loops/support/stream.h"
#include "user/model/ceilings/loops.h"

	.section .rodata
	.p2align 6
ones:	.rept 8
	.double 1
	.endr

	.text

.macro begin name
	.globl \name
	.type \name, @function
\name:	endbr64
.endm

.macro end width
	.if \width > 16
	vzeroupper
	.endif
	ret
.endm

.macro stream_loop name, kind, width
	begin loop_\name\()_\width
	move \width/32, ones(%rip), %\kind\()1
	mov %r8, %r10
2:	mov %r10, %r8
	stream \name\()_body, \kind, \width
	.irp array, %rdi, %rsi, %rdx, %rcx
	sub %r10, \array
	.endr
	dec %r9
	jnz 2b
	end \width
.endm

/* Each is two of the PEAK_INSTRUCTIONS. */
.macro scalar_pair vex, one, a, b
	apply \vex, mulsd, \one, \a
	apply \vex, addsd, \one, \b
.endm

.macro simd_pair vex, one, a, b
	.if \vex
	vmulpd \one, \one, \a
	vaddpd \one, \one, \b
	.else
	mulpd \one, \a
	addpd \one, \b
	.endif
.endm

.macro fma_pair vex, one, a, b
	vfmadd231pd \one, \one, \a
	vfmadd231pd \one, \one, \b
.endm

/* Fourteen independent results hide the latency of any core's FP units. */
.macro peak_loop name, kind, width
	begin loop_\name\()_\width
	.irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14
	move \width/32, ones(%rip), %\kind\number
	.endr
	.p2align 6
1:	.rept PEAK_INSTRUCTIONS / 14
	\name\()_pair \width/32, %\kind\()0, %\kind\()1, %\kind\()2
	\name\()_pair \width/32, %\kind\()0, %\kind\()3, %\kind\()4
	\name\()_pair \width/32, %\kind\()0, %\kind\()5, %\kind\()6
	\name\()_pair \width/32, %\kind\()0, %\kind\()7, %\kind\()8
	\name\()_pair \width/32, %\kind\()0, %\kind\()9, %\kind\()10
	\name\()_pair \width/32, %\kind\()0, %\kind\()11, %\kind\()12
	\name\()_pair \width/32, %\kind\()0, %\kind\()13, %\kind\()14
	.endr
	dec %r9
	jnz 1b
	end \width
.endm

	.irp name, load, copy, triad, schoenauer, update
	stream_loop \name, xmm, 16
	stream_loop \name, ymm, 32
	stream_loop \name, zmm, 64
	.endr

	peak_loop scalar, xmm, 16
	peak_loop simd, xmm, 16
	peak_loop simd, ymm, 32
	peak_loop simd, zmm, 64
	peak_loop fma, ymm, 32
	peak_loop fma, zmm, 64

/* Adding one register to another takes a cycle on every x86 core. */
	begin loop_clock
	.p2align 6
1:	.rept CLOCK_CYCLES
	add %r9, %rax
	.endr
	dec %r9
	jnz 1b
	ret

	.section .note.GNU-stack, "", @progbits
