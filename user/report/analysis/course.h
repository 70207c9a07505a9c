/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * How an archive's runs went from start to end, in at most a few hundred stages. A stage is one or
 * more generations, or where the input has hardly any, some inserts.
 */
#pragma once

#include "user/report/analysis/track.h"
#include "user/results/store.h"

/* Of one archive. Past its end, all is 0. */
struct stage {
	uint64_t steps; /* generations or inserts */
	uint64_t offers, outcomes[OUTCOMES];
	uint64_t size, offered; /* at its end */
	size_t first_sample, samples;
};

struct course {
	const char *step; /* "generation" or "insert" */
	bool by_insert;
	size_t width;	 /* steps in a stage */
	size_t stages;	 /* of an archive */
	size_t archives; /* one a seed, or more if the input holds several runs */
	GArray *grid;	 /* of struct stage, [archive][stage] */
	/* An insert's mean cost, for each archive, or for each repeat if there is only one. */
	struct track *cost;
};

/* Whether @run has a course, and whether also its cost is known along it. */
bool has_course(const struct measurement *run);
bool has_costed_course(const struct measurement *run);

/* @digests holds one run for each input. Without an @event, ->cost is null. */
struct course *course_load(struct store *store, const GPtrArray *digests, const char *event,
			   GError **error);
void course_free(struct course *course);
DEFINE_OWNED(course)

const struct stage *course_stage(const struct course *course, size_t replicate, size_t stage);

/* The generation or insert in the middle of @stage. */
double course_position(const struct course *course, double stage);

/* @measure takes a stage and an insert's cost in it, which is NaN if the course has none. */
typedef double stage_measure(const struct stage *stage, double cost);
struct track *course_track(const struct course *course, stage_measure *measure);
stage_measure stage_size, stage_offered;

/* An insert's mean cost by the archive's size, with a stage for each power of @factor. */
struct track *course_cost_by_size(const struct course *course, double factor);

/* Such as "20 runs" or "5 repeats", for the replicates of @track. Interned. */
const char *course_basis(const struct course *course, const struct track *track);
