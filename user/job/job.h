/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A job: one workload, its input and how to measure it. Every command that measures makes these. */
#pragma once

#include "user/image/image.h"
#include "user/job/measurement.h"
#include "user/population/population.h"

#define JOB_BACKENDS "kernel|user|papi"
#define JOB_MAX_SETTINGS 64
#define JOB_USUAL_REPEATS 5
#define SNIPPET_WORKLOAD "asm" /* the workload that --asm makes */

enum cache_state {
	CACHE_WARM,
	CACHE_COLD,
};

/* For an option whose default is not 0, but that may be set to 0. */
struct optional_count {
	uint64_t value;
	bool given;
};

/* With only ->workload set, a job has every default. It owns nothing, so it copies freely. */
struct job {
	const char *workload;
	struct population_source population;
	struct build_settings build;

	const char *events, *events_file;
	const char *backend, *cpu;
	enum sampling per;
	enum cache_state cache;
	uint64_t repeats, operations;
	struct optional_count warmups, at;
	uint64_t heap;
	double timeout;
	bool privileged;

	/* The options as they were typed, sorted by name, for the record. */
	size_t setting_count;
	struct setting settings[JOB_MAX_SETTINGS];
};

/* Fills a struct job, but for its ->population and ->build, which have tables of their own. */
extern const struct option_spec job_options[];

option_parser job_parse_backend; /* const char *, one of JOB_BACKENDS */

/* The option called @name in any of the three tables. An error suggests the nearest. */
const struct option_spec *job_find_option(const char *name, GError **error);

/* Sets and records the option called @name. @text is null for a bare flag. */
bool job_set(struct job *job, const char *name, const char *text, GError **error);

/* Records an option that was set some other way. */
void job_record(struct job *job, const char *name, const char *text);

/* Likewise for each struct given_option in @given that is a job's. */
void job_record_given(struct job *job, const GArray *given);

/* The option called @name as it was typed, or null. */
const char *job_setting(const struct job *job, const char *name);

/* Refuses options that contradict each other or the kind of workload. */
bool job_check(const struct job *job, bool is_archive, GError **error);

/* Refuses --at or --operations beyond the @count points of the input called @name. */
bool job_check_input(const struct job *job, const char *name, size_t count, GError **error);

/* The name of an option about points that @job was given, or null. */
const char *job_population_option(const struct job *job);

/* --repeat, or else how many samples of each operation are taken by default. */
uint64_t job_repeats(const struct job *job);

/* --backend, else PMCCTL_BACKEND, else "kernel". */
const char *job_backend(const struct job *job);
