/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A loop of CPUID with EAX and ECX cleared. -D LOOP_SIZE=N sets the passes. */
#include "support/step.h"

.macro cleared_cpuid
	xor %eax, %eax
	xor %ecx, %ecx
	cpuid
.endm

	loop_step cleared_cpuid
