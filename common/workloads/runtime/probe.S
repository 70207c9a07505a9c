/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The way into an image, and the probes. The image defines PMC_OPERATION, the symbol to measure. A
 * snippet also defines PMC_BASELINE, and PMC_PREPARE, which runs before the counters are read.
 *
 * Nothing is kept in a register across the operation, which may therefore clobber any but RSP.
 */
#include "common/uapi/image.h"

#ifndef PMC_BASELINE
#define PMC_BASELINE nothing
#endif

#define CONTROL(field) pmc_control + PMC_CONTROL_##field
#define COUNTER_COUNTS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12

.macro function name
	.balign 64
	.type \name, @function
\name:
.endm

/* Three instructions a counter, in the same order on both sides, so that each sees 3N + 4. */
.macro read_counters count, side
	.set offset, 0
	.rept \count
	mov CONTROL(SELECTORS) + offset(%rip), %ecx
	rdpmc
	mov %eax, pmc_control + \side + offset(%rip)
	.set offset, offset + 4
	.endr
.endm

.macro read_tsc field
	rdtsc
	mov %eax, pmc_control + \field(%rip)
	mov %edx, pmc_control + \field + 4(%rip)
.endm

.macro load_arguments
	mov CONTROL(STATE)(%rip), %rdi
	mov CONTROL(POINT)(%rip), %rsi
#ifdef PMC_PREPARE
	call PMC_PREPARE
#endif
.endm

/* Keeping the result would cost a counted instruction, so only the probe of no counters does. */
.macro probe kind, target, count
function probe_\kind\count
	push %rax
	load_arguments
	lfence
	read_tsc PMC_CONTROL_STARTED
	.if \count
	lfence
	.endif
	read_counters \count, PMC_CONTROL_BEFORE
	lfence
	call \target
	lfence
	read_counters \count, PMC_CONTROL_AFTER
	.if \count
	lfence
	.else
	mov %eax, %ecx
	.endif
	read_tsc PMC_CONTROL_ENDED
	.if !\count
	mov %ecx, CONTROL(RESULT)(%rip)
	.endif
	pop %rax
	ret
.endm

.macro batch name, target
function \name
	push %rax
1:	load_arguments
	call \target
	mov CONTROL(STRIDE)(%rip), %rax
	add %rax, CONTROL(POINT)(%rip)
	decq CONTROL(BATCH)(%rip)
	jnz 1b
	pop %rax
	ret
.endm

.macro probe_entries kind
	.irp count, COUNTER_COUNTS
	.long probe_\kind\count - .
	.endr
.endm

	.text
	.irp count, COUNTER_COUNTS
	probe operation, PMC_OPERATION, \count
	probe baseline, PMC_BASELINE, \count
	probe batch, operation_batch, \count
	probe baseline_batch, baseline_batch, \count
	.endr

	batch operation_batch, PMC_OPERATION
	batch baseline_batch, PMC_BASELINE

function nothing
	ret

/* Calls RDI on the image's stack, and gives the host back its registers, flags and MXCSR. */
function enter
	.irp register, rbx, rbp, r12, r13, r14, r15
	push %\register
	.endr
	pushfq
	push %rax
	stmxcsr (%rsp)
	ldmxcsr CONTROL(MXCSR)(%rip)
	fldcw CONTROL(X87)(%rip)
	mov %rsp, CONTROL(HOST_STACK)(%rip)
	mov CONTROL(STACK)(%rip), %rsp
	call *%rdi
	mov CONTROL(HOST_STACK)(%rip), %rsp
	fnstcw CONTROL(X87)(%rip)
	stmxcsr CONTROL(MXCSR)(%rip)
	ldmxcsr (%rsp)
	pop %rax
	popfq
	.irp register, r15, r14, r13, r12, rbp, rbx
	pop %\register
	.endr
	ret

/* A struct pmc_entries, but with each offset counted from its own place in the table. */
	.section .rodata
	.balign 4
	.globl pmc_entries
pmc_entries:
	.irp entry, enter, pmc_start, pmc_inspect, pmc_finish
	.long \entry - .
	.endr
	.irp kind, operation, baseline, batch, baseline_batch
	probe_entries \kind
	.endr

	.section .note.GNU-stack, "", @progbits
