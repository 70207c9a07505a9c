/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Measurements made up to order, so that the right answers about them are known. */
#pragma once

#include "user/results/digest.h"

#define SYNTHETIC_OFFERS 4 /* a generation: one point inserted, then three rejected */

/* An insert in generation G counts ->start + G * ->slope. */
struct synthetic_event {
	const char *name;
	double start, slope;
};

/* The archive gains a point in each generation. */
struct synthetic {
	const char *workload;
	struct synthetic_event events[16];
	size_t generations, repeats; /* 0 is 1 */
	unsigned int objectives;     /* 0 is 3 */
	unsigned int seed;
	const char *cpu;
	bool emulated;
	double noise; /* the deviation of the logarithm of each repeat's generations */
	GRand *random;
};

struct measurement *synthetic_measurement(const struct synthetic *order);

double standard_normal(GRand *random);
