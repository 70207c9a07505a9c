/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The frame around a snippet, in Intel syntax. Whoever includes it defines the numbers UNROLL,
 * PASSES, ALIGNMENT and SKEW and the macros initialise, one_copy and with_counter.
 */

SCRATCH_SIZE = 1 << 20
STACK_ROOM = 32 << 10	/* above the snippet's RSP, so that it can pop what it never pushed */
PROLOGUE_SIZE = 5 * 7

/* A single instruction of 1 to 15 bytes. */
.macro long_nop size
	.if \size < 1 || \size > 15
	.error "a NOP is 1 to 15 bytes long"
	.elseif \size > 8
	.fill \size - 8, 1, 0x66
	.nops 8
	.else
	.nops \size
	.endif
.endm

.macro start_count counter
	mov rax, PASSES
	mov \counter, rax
.endm

.macro count_down counter
	dec \counter
.endm

/* The probe overwrites these between pmc_prepare and the snippet. */
.macro save_volatile
	.irp register, rsp, rax, rcx, rdx
	mov [rip + saved_\register], \register
	.endr
.endm

/*
 * The baseline is this same block with no copies, so that subtracting it leaves only theirs. It has
 * no loop either: alone that takes a cycle a pass, but among the copies mostly none.
 */
.macro block name, first_copy, copies
	.balign ALIGNMENT
	.skip (SKEW - PROLOGUE_SIZE) & (ALIGNMENT - 1), 0xcc
	.globl \name, \first_copy
\name:
	mov [rip + probe_stack], rsp
	.irp register, rsp, rax, rcx, rdx
	mov \register, [rip + saved_\register]
	.endr
	.if . - \name != PROLOGUE_SIZE
	.error "PROLOGUE_SIZE is wrong"
	.endif
\first_copy:
.Lpass_\name:
	.rept \copies
	one_copy
	.endr
	.intel_syntax noprefix
	.if PASSES > 1 && \copies
	with_counter count_down
	jnz .Lpass_\name
	.endif
	mov rsp, [rip + probe_stack]
	ret
	.size \first_copy, . - \first_copy
.endm

	.text
	block workload_step, snippet, UNROLL
	block pmc_baseline, pmc_no_snippet, 0

	.balign 64
	.globl pmc_prepare, snippet_init
pmc_prepare:
	mov [rip + probe_stack], rsp
	sub rsp, STACK_ROOM
	and rsp, -64
	mov [rsp], rsp
	.irp register, r14, rdi, rsi, rbp
	lea \register, [rip + scratch_\register + SCRATCH_SIZE / 2]
	.endr
	.if PASSES > 1
	with_counter start_count
	.endif
	.irp register, eax, ebx, ecx, edx
	xor \register, \register
	.endr
snippet_init:
	initialise
	.intel_syntax noprefix
	save_volatile
	mov rsp, [rip + probe_stack]
	ret
	.size snippet_init, . - snippet_init

	.bss
	.balign 64
	.irp word, probe_stack, passes_left, saved_rsp, saved_rax, saved_rcx, saved_rdx
\word:	.skip 8
	.endr
	.balign 4096
	.irp register, rbp, rsi, rdi, r14
scratch_\register:
	.skip SCRATCH_SIZE
	.endr
