/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A whole program that reads the first counter once. */
#include <sys/syscall.h>

	.globl _start
_start:	xor %ecx, %ecx
	rdpmc
	mov $SYS_exit, %eax
	xor %edi, %edi
	syscall
