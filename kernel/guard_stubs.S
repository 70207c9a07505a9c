/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The guard's entry points: setjmp and longjmp for exceptions. This is data, which guard.c copies
 * into executable pages, because no kernel's unwinder or objtool could describe it.
 */
#include "kernel/guard_stubs.h"

#include <asm/msr-index.h>
#include <asm/processor-flags.h>
#include <asm/trapnr.h>

#define STATE(field) .Lstate + GUARD_##field(%rip)
#define HIGHEST_TASK_PRIORITY 15

/* Slots of the frame that the processor pushes. */
#define FRAME_RIP 0
#define FRAME_RFLAGS 16
#define FRAME_RSP 24

.macro push_msr msr
	mov $\msr, %ecx
	rdmsr
	push %rax
	push %rdx
.endm

.macro pop_msr msr
	mov $\msr, %ecx
	pop %rdx
	pop %rax
	wrmsr
.endm

	.section .rodata
	.globl guard_code, guard_code_call, guard_code_nmi, guard_code_end
	.balign 4096
guard_code:
	.set vector, 0
	.rept 256
	mov $vector, %eax
	jmp .Lfault
	.balign GUARD_STUB_SIZE, 0xcc
	.set vector, vector + 1
	.endr

/* On an aligned interrupt stack, which is 16-byte aligned again only if an error code was pushed. */
.Lfault:
	mov %eax, STATE(VECTOR)
	xor %eax, %eax
	test $8, %spl
	jnz 1f
	pop %rax
1:	mov %eax, STATE(ERROR_CODE)
	mov FRAME_RIP(%rsp), %rax
	mov %rax, STATE(INSTRUCTION)
	mov %cr2, %rax
	mov %rax, STATE(ADDRESS)
.Labandon:
	xor %r8d, %r8d
	jmp .Lleave

/* Pushes nothing: the kernel keeps its own NMI nesting state just below this frame. */
guard_code_nmi:
	endbr64
	incl STATE(NMIS)
	cmpl $0, STATE(EXPIRED)
	je 1f
	cmpq $0, STATE(SAVED_STACK)
	je 1f
	movl $X86_TRAP_NMI, STATE(VECTOR)
	mov FRAME_RIP(%rsp), %rax
	mov %rax, STATE(INSTRUCTION)
	lea .Labandon(%rip), %rax
	mov %rax, FRAME_RIP(%rsp)
	movq $X86_EFLAGS_FIXED, FRAME_RFLAGS(%rsp)
	mov STATE(SAVED_STACK), %rax
	mov %rax, FRAME_RSP(%rsp)
1:	iretq

/*
 * bool (void (*function)(void *), void *argument, void *thread_pointer): false if it was abandoned.
 *
 * The segment bases come back whatever happens, since even user-mode code can change them. While
 * the function runs SYSCALL is an invalid opcode, and STI lets no interrupt in.
 */
guard_code_call:
	endbr64
	.irp register, rbx, rbp, r12, r13, r14, r15
	push %\register
	.endr
	pushfq
	mov %rdx, %r8
	mov %cr8, %rax
	push %rax
	mov $HIGHEST_TASK_PRIORITY, %eax
	mov %rax, %cr8
	push_msr MSR_GS_BASE
	push_msr MSR_KERNEL_GS_BASE
	push_msr MSR_FS_BASE
	mov %r8d, %eax
	shld $32, %r8, %rdx
	wrmsr
	push_msr MSR_EFER
	btr $_EFER_SCE, %eax
	wrmsr
	mov %rsp, STATE(SAVED_STACK)
	xchg %rdi, %rsi
	call *%rsi
	mov $1, %r8d
.Lleave:
	mov STATE(SAVED_STACK), %rsp
	movq $0, STATE(SAVED_STACK)
	pop_msr MSR_EFER
	pop_msr MSR_FS_BASE
	pop_msr MSR_KERNEL_GS_BASE
	pop_msr MSR_GS_BASE
	pop %rax
	mov %rax, %cr8
	popfq
	.irp register, r15, r14, r13, r12, rbp, rbx
	pop %\register
	.endr
	mov %r8d, %eax
	ret

	.balign 4096, 0xcc
guard_code_end:
.Lstate:
