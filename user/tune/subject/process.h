/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Runs a program once, to its end or its deadline, and leaves none of its processes behind. */
#pragma once

#include "user/tune/machine/rig.h"

#include <stdio.h>

struct process {
	char **words, **environment;
	struct rig *rig;
	size_t cores; /* that it may use; with ALL_CORES it inherits ours */
	double timeout;
	int leash; /* a descriptor that turns readable when the run is no longer wanted */

	FILE *output;	     /* rewound */
	const char *failure; /* interned; null if it exited with 0 */
	double nanoseconds, cpu_nanoseconds, bytes, joules;
};

/* A program that fails, or cannot be started, is no error. */
bool process_run(struct process *process, GError **error);
void process_clear(struct process *process);
