/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The online CPUs, and the kinds of core among them. Each kind has a PMU of its own. */
#pragma once

#include "user/base/error.h"
#include "user/lib/region/ledger.h"

struct core_kind {
	uint32_t type;	      /* perf's */
	unsigned int example; /* a CPU of this kind */
};

struct online_cpu {
	unsigned int number, kind;
};

struct topology {
	unsigned int kind_count, cpu_count;
	struct core_kind kinds[CORE_KINDS];
	struct online_cpu *cpus;
};

void topology_read(struct topology *topology);
void topology_clear(struct topology *topology);
