/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A sweep: the points that a file's axes multiply out to, and what can be done with them. */
#pragma once

#include "user/job/job.h"
#include "user/results/store.h"
#include "user/sweep/axes.h"

#include <stdio.h>

struct point {
	struct job job;
	GPtrArray *choices; /* the struct choice that made it */
	char *label;	    /* its choices as written; no other point has the same */
	size_t group;	    /* points that share an input; a shard takes whole groups */
	size_t contest;	    /* rivals, which differ only in workload and how it is built */

	/* Set by sweep_survey(). */
	unsigned int objectives; /* 0 where the workload takes no population */
	const char *input_hash;	 /* interned; of an optimiser's first generation only */
	double operations;	 /* an estimate */

	/* Set by sweep_survey_machine(). */
	const char *apparatus; /* its backend, CPU model and events' encodings; interned */
	bool counts_costs;
};

struct sweep {
	char *path;
	GArray *axes;
	GPtrArray *points; /* by group, then by contest */
};

/* Shard ->number of ->count, from 1. All zeros is the whole. */
struct shard {
	uint64_t number, count;
};

option_parser option_shard;

struct sweep *sweep_load(const char *path, struct shard shard, GError **error);
void sweep_free(struct sweep *sweep);
DEFINE_OWNED(sweep)

/* Each of these first looks for mistakes in the file, and names the line of the first. */

/* Prints each point as the arguments of pmcctl run. */
bool sweep_list(struct sweep *sweep, FILE *stream, struct observer *observer, GError **error);

/* Builds the images. */
bool sweep_prepare(struct sweep *sweep, struct observer *observer, GError **error);

/* Measures the points that @store lacks. If some fail it records them, goes on, and then fails. */
bool sweep_run(struct sweep *sweep, struct store *store, struct observer *observer, GError **error);
