/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the Roofline and ECM models share: the machine, measured or described, and the findings. */
#pragma once

#include "user/measure/bench.h"
#include "user/model/ceilings/survey.h"
#include "user/model/reuse/rows.h"

struct model_request {
	const struct job *jobs; /* they differ only in their workloads */
	size_t job_count;
	const char *machine; /* a description; null to measure this one */
	const char *cpu;
	uint64_t cores; /* the most to use; 0 for all */
	double seconds; /* of each survey; 0 for the default */

	bool counters;	   /* roofline */
	const char *macro; /* ecm: what sets a loop's size; null for N */
};

struct target {
	const struct model_request *request;
	struct observer *observer;
	struct description machine;
	bool here;		/* it is the machine that we run on, so workloads can be timed */
	GArray *cpus;		/* as survey_cpus() gives them */
	struct survey one, all; /* empty until target_survey() */
	bool disturbed;		/* as some survey was */
	struct bench *bench;
	json_t *document; /* tables, each an array of flat objects */
};

/* Checks the workloads, then reads or measures the machine. */
struct target *target_new(const struct model_request *request, struct observer *observer,
			  GError **error);
void target_free(struct target *target);
DEFINE_OWNED(target)

/* Fills ->one and ->all, unless that is done. */
bool target_survey(struct target *target, GError **error);

/* Only memory, on some of the cores. */
bool target_survey_memory(struct target *target, uint64_t cores, struct survey *survey,
			  GError **error);

/* A new row, which belongs to the document's @table, and whose first member is @key. */
json_t *target_row(struct target *target, const char *table, const char *key, const char *text);

/* A sentence for whoever reads the findings. */
void target_note(struct target *target, const char *text);
