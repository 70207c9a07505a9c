// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The entries of an image that holds a step or a snippet. */
#include "common/workloads/runtime/runtime.h"

#include <pmcbench/costs.h>
#include <pmcbench/workload.h>

/* The linker script gives this the name pmc_costs, if the workload counts any. */
struct pmc_costs pmc_tally;

REPLACEABLE void *workload_setup(void)
{
	return NULL;
}

void pmc_start(void)
{
	pmc_construct();
	pmc_control.state = (uintptr_t)workload_setup();
}

void pmc_inspect(void)
{
	memcpy(pmc_control.costs, &pmc_tally, sizeof(pmc_tally));
}

/* A step has no front. */
void pmc_finish(void)
{
}
