/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The facts about this machine that a result records, and the choice of a CPU. */
#pragma once

#include "common/uapi/pmu.h"
#include "user/base/observer.h"

/* Its strings are interned. */
struct machine {
	const char *host, *kernel;
	const char *cpu; /* the brand, and the core type on a hybrid part */
	unsigned int cpu_number;
	bool emulated; /* by QEMU's TCG */
};

void machine_describe(struct machine *machine, unsigned int cpu_number);
bool machine_is_emulated(void);

/* @wanted is --cpu: a number, "p", "e", or null for a performance core that we may run on. */
bool machine_choose_cpu(const char *wanted, unsigned int *cpu_number, GError **error);

/* Calls @work with this thread pinned on the CPU, then gives the thread its affinity back. */
bool machine_run_on(unsigned int cpu_number, void (*work)(void *data), void *data, GError **error);

/* What CPUID says of that CPU's counters. Whether they work is for the module or perf to say. */
bool machine_read_pmu(unsigned int cpu_number, struct pmc_pmu *pmu, GError **error);

/* TSC ticks a nanosecond, good to a part in ten thousand. Takes a millisecond. */
double machine_tsc_ghz(void);
