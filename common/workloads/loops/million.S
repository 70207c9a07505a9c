/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Retires exactly 1,000,000 more instructions than empty. */
#define INSTRUCTIONS 1000000

	.text
	.globl workload_step
	.type workload_step, @function
workload_step:
	mov $(INSTRUCTIONS - 2) / 2, %ecx
	nop
1:	dec %ecx
	jnz 1b
	ret
