/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A loop of 38 instructions, each waiting for the last. -D LOOP_SIZE=N sets the passes. */
#include "support/step.h"

.macro chain
	.rept 6
	add %rax, %rdx
	xor %rdx, %rcx
	imul %rcx, %rsi
	rol $7, %rsi
	sub %rsi, %rdi
	lea 3(%rdi, %rdi), %rax
	.endr
	not %rax
	shr $1, %rax
.endm

	loop_step chain
