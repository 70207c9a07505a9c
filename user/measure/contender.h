/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A trial on its way through a batch: built, rehearsed, planned, replayed, then recorded. */
#pragma once

#include "user/backend/rehearsal.h"
#include "user/machine/energy.h"
#include "user/measure/bench.h"
#include "user/measure/tally.h"

/* An event as one pass counts it. Instructions have one in every pass. */
struct column {
	const struct event *event;
	const struct pass *pass;
	struct tally tally;
};

struct contender {
	struct trial *trial;
	const struct job *job;
	const struct population *population; /* null where the workload takes none */
	const struct image *image;
	struct schedule *schedule;
	uint64_t operations;
	struct rehearsal *rehearsal; /* null with --privileged */
	struct rehearsal *costs;     /* null unless a cost was asked for */
	bool reports_costs;
	struct plan *plan;
	GArray *checking_script; /* null unless every result is to be checked */
	GArray *columns;
	double effort;	       /* of one replay, for the progress bar */
	size_t retries;	       /* the most repeats that may be added to close gaps */
	struct energy *energy; /* null unless it was asked for */
	double joules;
};

/* Contenders that run together, and what they share. */
struct heat {
	struct contender *contenders;
	size_t count;
	struct backend *backend;
	struct machine machine;
	double tsc_ghz;
	struct workshop *workshop;
	const char *input_hash;
	enum bench_policy policy;
	struct observer *observer;
};

static inline struct column *contender_column(const struct contender *contender, size_t index)
{
	return &g_array_index(contender->columns, struct column, index);
}

static inline bool contender_failed(const struct contender *contender)
{
	return contender->trial->error;
}

/* The stages, in order. Each starts from a contender that has not failed. */
typedef bool contender_stage(struct contender *contender, const struct heat *heat, GError **error);

contender_stage contender_schedule;    /* sets ->schedule and ->energy */
contender_stage contender_build;       /* ->image */
contender_stage contender_choose_work; /* ->operations */
contender_stage contender_admit;       /* refuses samples that cannot fit in memory */
contender_stage contender_rehearse;    /* ->rehearsal and ->costs */
contender_stage contender_plan;	       /* ->plan, ->checking_script and ->columns */
bool heat_replay(struct heat *heat, GError **error);
contender_stage contender_meter;  /* ->joules */
contender_stage contender_record; /* the trial's measurement */

void contender_clear(struct contender *contender);

bool contender_counts(const struct contender *contender, enum event_kind kind);

/* Whether the number of operations is ours to choose. */
bool contender_has_default_work(const struct contender *contender);

extern const struct pass no_counters;

/* One replay of @script. */
struct step contender_step(const struct contender *contender, const GArray *script,
			   const struct pass *pass);
