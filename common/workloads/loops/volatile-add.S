/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A loop that adds its index to a variable in memory. -D LOOP_SIZE=N sets the passes. */
#include "support/step.h"

.macro add_to_volatile
	mov total(%rip), %eax
	add %r8d, %eax
	mov %eax, total(%rip)
.endm

	loop_step add_to_volatile

	.lcomm total, 4
