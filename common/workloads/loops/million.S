/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Retires exactly 1,000,000 more instructions than empty. */
#include "support/step.h"

#define INSTRUCTIONS 1000000

	begin_step
	mov $(INSTRUCTIONS - 2) / 2, %ecx
	nop
1:	dec %ecx
	jnz 1b
	ret
