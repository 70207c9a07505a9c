/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A workload made ready for tracing: built, rehearsed on its input and translated. */
#pragma once

#include "user/backend/rehearsal.h"
#include "user/job/job.h"
#include "user/model/trace/translate.h"

struct specimen {
	struct image *image;
	const struct population *population; /* null where the workload takes none */
	uint64_t operations;
	struct rehearsal *rehearsal;
	struct translation *translation;
	struct observer *observer;
};

/* Those of job_options that bear on a trace. It fills a struct job. */
extern const struct option_spec specimen_options[];

/*
 * An archive needs a population, and loads that of @job into *@population if that is still null, so
 * that specimens share it. The caller frees it after them.
 */
struct specimen *specimen_new(const struct job *job, struct population **population,
			      struct observer *observer, GError **error);
void specimen_free(struct specimen *specimen);
DEFINE_OWNED(specimen)

/* Where an access's ->instruction lies in the image. */
static inline uint32_t specimen_offset(const struct specimen *specimen, uint32_t instruction)
{
	return g_array_index(specimen->translation->sites, struct site, instruction).offset;
}

/*
 * Runs it, and streams its accesses to @sink, at addresses that are the same in every run. The
 * first
 * @warmups operations are not counted. @arithmetic, which may be null, gets the total of the rest.
 */
bool specimen_trace(const struct specimen *specimen, uint64_t warmups, struct trace_sink *sink,
		    struct arithmetic *arithmetic, GError **error);
