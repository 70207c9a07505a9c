/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The facts about this machine that a result records, and the choice of a CPU. */
#pragma once

#include "user/base/observer.h"

/* Its strings are interned. */
struct machine {
	const char *host, *kernel;
	const char *cpu; /* the brand, and the core type on a hybrid part */
	unsigned int cpu_number;
	bool emulated;
};

void machine_describe(struct machine *machine, unsigned int cpu_number);

/* @wanted is --cpu: a number, "p", "e", or NULL for a performance core that we may run on. */
bool machine_choose_cpu(const char *wanted, unsigned int *cpu_number, GError **error);

/* TSC ticks a nanosecond. Quick, and good to a part in ten thousand. */
double machine_tsc_ghz(void);
