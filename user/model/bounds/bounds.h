/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The arithmetic of the Roofline and ECM models. Nothing here measures. */
#pragma once

#include "user/model/description.h"

/* What a piece of work asks of a machine. */
struct demand {
	double flops;				     /* comparisons among them */
	bool vector, fused, single;		     /* whether any is */
	double loaded[MAX_PATHS], stored[MAX_PATHS]; /* bytes, as in struct traffic */
};

static inline double demand_bytes(const struct demand *demand, size_t path)
{
	return demand->loaded[path] + demand->stored[path];
}

/* The least time for a demand, and what sets it. */
struct roof {
	double nanoseconds;
	const char *limit; /* the name of a peak or a path */
};

/* Each takes a complete description. */
struct roof roofline_bound(const struct description *machine, const struct demand *demand,
			   bool all_cores);

/* The cycles of one core with all data in L1, where only its load, store and FP units limit it. */
double in_core_cycles(const struct description *machine, const struct demand *demand);

/* In cycles. */
struct ecm {
	double in_core;
	double paths[MAX_PATHS]; /* the first is the part of ->in_core that the loads take */
	double total;		 /* on one core */
	double saturated;	 /* on enough cores to saturate memory; 0 if none is used */
};

struct ecm ecm_predict(const struct description *machine, const struct demand *demand,
		       double in_core);

/* Cycles for each piece of work, when @cores share many. */
double ecm_on_cores(const struct ecm *ecm, uint64_t cores);

/* The fewest cores that saturate memory; infinite if none is used. */
double ecm_saturation(const struct ecm *ecm);

/*
 * Sets the cycles of each path, under the machine's overlap rule, from those that a line of the
 * load and copy kernels takes with its data at the far end of that path.
 */
void ecm_calibrate(struct description *machine, const double *load, const double *copy);
