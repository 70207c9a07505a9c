/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A loop of CPUID, each asking for whatever the last left in EAX. -D LOOP_SIZE=N sets the passes. */
#include "support/step.h"

	loop_step cpuid
