/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The searches are compiled several times, by instruction set and number of objectives, and a tree
 * picks its variant when it is created.
 */
#pragma once

#include <pmcbench/boxtree.h>

#include "common/workloads/archives/boxtree/front.h"

struct variant {
	enum pmc_boxtree_result (*insert)(struct pmc_boxtree *tree, const double *point,
					  void *payload);
	bool (*covers)(const struct front *front, const double *point);
};

struct pmc_boxtree {
	struct variant variant;
	struct front front;
};

/* make/boxtree.mk builds each of these. */
extern const struct variant pmc_boxtree_portable, pmc_boxtree_avx2, pmc_boxtree_avx2_2,
	pmc_boxtree_avx2_3, pmc_boxtree_avx2_4, pmc_boxtree_avx2_5, pmc_boxtree_avx2_6,
	pmc_boxtree_avx2_7, pmc_boxtree_avx2_8, pmc_boxtree_avx2_9, pmc_boxtree_avx2_10,
	pmc_boxtree_avx2_11, pmc_boxtree_avx2_12, pmc_boxtree_avx2_13, pmc_boxtree_avx2_14,
	pmc_boxtree_avx2_15, pmc_boxtree_avx2_16, pmc_boxtree_avx2_17, pmc_boxtree_avx2_18,
	pmc_boxtree_avx2_19, pmc_boxtree_avx2_20;
