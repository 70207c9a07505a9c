/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Macros for steps that are written in assembly, so that no compiler changes their counts. */
#pragma once

#ifndef LOOP_SIZE
#define LOOP_SIZE 100
#endif

/* clang-format off */
.macro begin_step
	.text
	.globl workload_step
	.type workload_step, @function
workload_step:
.endm

/* A step that runs the macro @body LOOP_SIZE times, at two more instructions a pass. */
.macro loop_step body
	begin_step
	.if LOOP_SIZE
	mov $LOOP_SIZE, %r8d
1:	\body
	dec %r8d
	jnz 1b
	.endif
	ret
.endm
