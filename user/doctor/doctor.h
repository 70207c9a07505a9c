/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What this machine can measure, and what disturbs it. Nothing here changes a setting. */
#pragma once

#include "user/doctor/finding.h"

/* The lines that a bug report needs: version, kernel and CPU. */
void doctor_print_machine(unsigned int cpu, FILE *stream);

/* An array of struct finding. */
GArray *doctor_examine(unsigned int cpu);
