/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Does nothing: a bare return, which reads 0 once the probe's cost is subtracted. */
	.text
	.globl workload_step
	.type workload_step, @function
workload_step:
	ret
