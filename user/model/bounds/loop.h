/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A workload as the models see it: what one operation asks of the machine, and what it takes. */
#pragma once

#include "user/model/bounds/target.h"

struct loop {
	struct job job; /* with its operations, repeats and CPU decided */
	const char *name;
	bool is_archive;
	uint64_t footprint; /* bytes */
	double comparisons; /* among the demand's flops */
	struct demand demand;
};

/* A step is traced in its steady state; an archive, over all its inserts. */
bool loop_trace(struct loop *loop, const struct job *job, struct target *target, GError **error);

/* The time of one operation in the fastest replay; NaN on a machine that is only described. */
bool loop_time(const struct loop *loop, struct target *target, double *nanoseconds, GError **error);

/* Which of a demand's figures came from counters. */
struct counted {
	bool flops, paths[MAX_PATHS];
};

/* Replaces what the processor can count of the traced demand. An error if that is nothing. */
bool loop_count(struct loop *loop, struct target *target, struct counted *counted, GError **error);
