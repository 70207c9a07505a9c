/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Lets a workload report machine-independent costs: PMC_COUNT(comparisons, 1). They are gathered
 * from a separate build, so the measured code holds no trace of them.
 */
#pragma once

#include <stdint.h>

struct pmc_costs {
	uint64_t comparisons; /* dominance tests between two points, or a point and a bound */
	uint64_t visits;      /* nodes visited */
	uint64_t reinsertions;
};

#ifdef PMCBENCH_COSTS
#ifdef __cplusplus
extern "C" struct pmc_costs pmc_costs;
#else
extern struct pmc_costs pmc_costs;
#endif
#define PMC_COUNT(cost, amount) ((void)(pmc_costs.cost += (amount)))
#else
#define PMC_COUNT(cost, amount) ((void)0)
#endif
