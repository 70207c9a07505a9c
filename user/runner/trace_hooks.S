/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What traced code calls. Each gives it back every flag and register, and RAX as it saved that. */
#include "user/runner/trace.h"

	.text

/* Records RAX and the site that was pushed before the call, on the area's stack. */
	.globl trace_record_hook
	.balign 64
trace_record_hook:
	push %rcx
	mov %gs:TRACE_ROOM, %rcx
	mov %rax, %gs:TRACE_END(%rcx)
	mov 16(%rsp), %rax
	mov %rax, %gs:TRACE_END + 8(%rcx)
	lea TRACE_RECORD_SIZE(%rcx), %rcx
	mov %rcx, %gs:TRACE_ROOM
	jrcxz .Lfull
.Lresume:
	pop %rcx
	mov %gs:TRACE_SAVED_RAX, %rax
	ret

/* hand_over() only makes system calls, so the vector registers survive it. */
.Lfull:
	pushfq
	.irp register, rbx, rdx, rsi, rdi, r8, r9, r10, r11
	push %\register
	.endr
	cld
	call hand_over
	movq $-TRACE_RECORDS * TRACE_RECORD_SIZE, %gs:TRACE_ROOM
	.irp register, r11, r10, r9, r8, rdi, rsi, rdx, rbx
	pop %\register
	.endr
	popfq
	jmp .Lresume

/* Goes to the translation of the address in RAX. One outside the image is the runner's own. */
	.globl trace_jump_hook
	.balign 64
trace_jump_hook:
	mov %rcx, %gs:TRACE_SAVED_RCX
	mov %rax, %gs:TRACE_TARGET
	mov %rax, %gs:TRACE_TRANSLATED_TARGET
	mov %rax, %rcx
	lahf
	seto %al
	sub %gs:TRACE_TEXT, %rcx
	cmp %gs:TRACE_TEXT_SIZE, %rcx
	jae 1f
	shl $2, %rcx
	add %gs:TRACE_TABLE, %rcx
	mov (%rcx), %ecx
	add %gs:TRACE_CODE, %rcx
	mov %rcx, %gs:TRACE_TRANSLATED_TARGET
1:	add $0x7f, %al		/* overflows if SETO gave 1 */
	sahf
	mov %gs:TRACE_SAVED_RCX, %rcx
	mov %gs:TRACE_SAVED_RAX, %rax
	jmp *%gs:TRACE_TRANSLATED_TARGET

	.section .note.GNU-stack, "", @progbits
