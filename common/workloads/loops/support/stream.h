/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The streaming loops, in assembly so that no compiler changes their traffic. The built-in
 * workloads and the calibration of pmcctl's models both expand them.
 */
#pragma once

#define STREAM_BLOCK 512 /* bytes of each array in one pass of a loop */
/* Between arrays, so that a load never seems to the core to depend on a recent store. */
#define STREAM_GAP 320

#ifdef __ASSEMBLER__
/* clang-format off */

/*
 * Each body handles the vector at @at in the arrays A, B, C and D, which start at %rdi, %rsi, %rdx
 * and %rcx. @v is a vector register; @s holds the scalar. @vex is 0 before AVX.
 */
.macro move vex, from, to
	.if \vex
	vmovapd \from, \to
	.else
	movapd \from, \to
	.endif
.endm

.macro apply vex, operation, from, to
	.if \vex
	v\operation \from, \to, \to
	.else
	\operation \from, \to
	.endif
.endm

.macro load_body vex, v, s, at
	move \vex, \at(%rdi), \v
.endm

.macro copy_body vex, v, s, at
	move \vex, \at(%rsi), \v
	move \vex, \v, \at(%rdi)
.endm

.macro update_body vex, v, s, at
	move \vex, \at(%rdi), \v
	apply \vex, mulpd, \s, \v
	move \vex, \v, \at(%rdi)
.endm

.macro triad_body vex, v, s, at
	move \vex, \at(%rdx), \v
	apply \vex, mulpd, \s, \v
	apply \vex, addpd, \at(%rsi), \v
	move \vex, \v, \at(%rdi)
.endm

.macro schoenauer_body vex, v, s, at
	move \vex, \at(%rdx), \v
	apply \vex, mulpd, \at(%rcx), \v
	apply \vex, addpd, \at(%rsi), \v
	move \vex, \v, \at(%rdi)
.endm

/* Runs @body over %r8 bytes of each array, in vectors of @width bytes: @kind is xmm, ymm or zmm. */
.macro stream body, kind, width
	.p2align 6
1:	.set offset, 0
	.rept STREAM_BLOCK / \width
	\body \width/32, %\kind\()0, %\kind\()1, offset
	.set offset, offset + \width
	.endr
	.irp array, %rdi, %rsi, %rdx, %rcx
	add $STREAM_BLOCK, \array
	.endr
	sub $STREAM_BLOCK, %r8
	jg 1b
.endm

#endif
