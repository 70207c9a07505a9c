/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Makes a workload of a streaming loop. */
#pragma once

#include "step.h"
#include "stream.h"

#ifndef N
#define N 8388608
#endif

#define PAGE 4096
#define ARRAY_BYTES (((N) * 8 + STREAM_BLOCK - 1) / STREAM_BLOCK * STREAM_BLOCK)
#define ARRAY_STRIDE ((ARRAY_BYTES + PAGE - 1) / PAGE * PAGE + STREAM_GAP)
#define DOUBLE_ONE 0x3ff0000000000000

/* clang-format off */
.macro stream_step body, arrays
	.if (N) < 1
	.error "N must be 1 or more"
	.endif

	.text
	.globl workload_setup
	.type workload_setup, @function
workload_setup:
	push %rbx
	mov $PAGE, %edi
	movabs $((\arrays * ARRAY_STRIDE + PAGE - 1) / PAGE * PAGE), %rsi
	call aligned_alloc
	test %rax, %rax
	jz abort
	mov %rax, %rbx
	movabs $DOUBLE_ONE, %rax
	movabs $(ARRAY_STRIDE - ARRAY_BYTES), %rdx
	mov %rbx, %rdi
	.rept \arrays
	movabs $(ARRAY_BYTES / 8), %rcx
	rep stosq
	add %rdx, %rdi
	.endr
	mov %rbx, %rax
	pop %rbx
	ret

	begin_step
	movabs $ARRAY_STRIDE, %rax
	lea (%rdi, %rax), %rsi
	lea (%rsi, %rax), %rdx
	lea (%rdx, %rax), %rcx
	movabs $ARRAY_BYTES, %r8
	movabs $DOUBLE_ONE, %rax
	movq %rax, %xmm1
#ifdef __AVX2__
	vbroadcastsd %xmm1, %ymm1
	stream \body, ymm, 32
	vzeroupper
#else
	unpcklpd %xmm1, %xmm1
	stream \body, xmm, 16
#endif
	ret
.endm
