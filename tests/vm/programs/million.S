/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A whole program of exactly 1,000,000 instructions. */
#include <sys/syscall.h>

	.globl _start
_start:	mov $499998, %ecx
1:	dec %ecx
	jnz 1b
	mov $SYS_exit, %eax
	xor %edi, %edi
	syscall
