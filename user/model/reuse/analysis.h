/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* One trace, followed on several machines at once and operation by operation. */
#pragma once

#include "user/model/locality/profile.h"
#include "user/model/trace/specimen.h"

#define TIMELINE_SPANS 200

struct analysis {
	struct trace_sink sink; /* feeds it */
	const char *name;
	const struct specimen *specimen; /* null for a file of addresses */
	GPtrArray *profiles;		 /* one a machine */

	/* On the first machine. */
	FILE *samples; /* takes a CSV row an operation; may be null */
	uint64_t span; /* operations in each row of the timeline */
	uint64_t timeline[TIMELINE_SPANS][MAX_LEVELS];
	uint64_t earlier_accesses, earlier_misses[MAX_LEVELS];
	size_t generation;
};

/* @machines is of struct description. */
struct analysis *analysis_new(const char *name, const struct specimen *specimen,
			      const GArray *machines, FILE *samples);
void analysis_free(struct analysis *analysis);
DEFINE_OWNED(analysis)

static inline const struct profile *analysis_profile(const struct analysis *analysis,
						     size_t machine)
{
	return analysis->profiles->pdata[machine];
}

void analysis_head_samples(const struct description *machine, FILE *samples);
