/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Retires 1,500,000 more branches than empty, of which 500,000 are not taken. */
#include "support/step.h"

#define PASSES 500000

/* Each pass has one branch that is not taken and two that are; the last leaves the other way. */
	begin_step
	mov $PASSES, %ecx
1:	jmp 2f
2:	dec %ecx
	jz 3f
	jnz 1b
3:	jnz 1b
	ret
