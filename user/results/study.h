/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Sorts runs into scenarios, within which workloads are rivals, and names both. */
#pragma once

#include "user/base/each.h"
#include "user/results/digest.h"

/* One build of one workload, in one scenario. Every string here is interned. */
struct entrant {
	const char *name;    /* the workload, and the options in which its variants differ */
	const char *label;   /* the same, and the build if the scenario has several of that name */
	unsigned int colour; /* the same for one label in every scenario */
	GPtrArray *digests;  /* its runs: one a seed, or more if it was measured again */
	const struct measurement *run; /* the first of them */
};

/* For an array of entrants. Their digests are borrowed. */
void entrant_free(void *element);

/* One input, or one family of seeded inputs, on one backend and CPU model. */
struct scenario {
	unsigned int number; /* from 1 */
	const char *label;   /* what tells it from the others; may be "" */
	const char *task;    /* equal for scenarios that differ in backend or CPU alone */
	const char *machine;
	GPtrArray *entrants;
	const struct measurement *run; /* its first */
};

struct study {
	const GPtrArray *digests; /* borrowed */
	GPtrArray *scenarios;
};

struct study *study_new(const GPtrArray *digests);
void study_free(struct study *study);
DEFINE_OWNED(study)

/* The names of the settings whose values are not the same in all of @digests, sorted. */
GPtrArray *varying_settings(const GPtrArray *digests);

/* Whether the setting only draws another input of the same family. */
bool setting_is_seed(const char *name);

/* Whether both are one workload, with the same options for building it. */
bool same_variant(const struct measurement *a, const struct measurement *b);

/* The entrant whose label or name is @name and that was measured last, or null. */
const struct entrant *scenario_entrant(const struct scenario *scenario, const char *name);

/* Such as "Scenario 2: population-size 208". Interned. */
const char *scenario_title(const struct scenario *scenario);
