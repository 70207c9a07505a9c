/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A trial on its way through a batch: built, rehearsed, planned, replayed, then recorded. */
#pragma once

#include "user/backend/rehearsal.h"
#include "user/measure/bench.h"
#include "user/measure/tally.h"

/* An event as one pass counts it. Instructions have one in every pass. */
struct column {
	const struct event *event;
	const struct pass *pass;
	struct tally tally;
};

struct entrant {
	struct trial *trial;
	const struct job *job;
	const struct population *population; /* NULL where the workload takes none */
	const struct image *image;
	struct schedule *schedule;
	uint64_t operations;
	struct rehearsal *rehearsal; /* NULL with --privileged */
	struct rehearsal *costs;     /* NULL unless a cost was asked for */
	bool reports_costs;
	struct plan *plan;
	GArray *checking_script; /* NULL unless every result is to be checked */
	GArray *columns;
	double effort; /* of one replay, for the progress bar */
	double joules;
};

/* Entrants that run together, and what they share. */
struct heat {
	struct entrant *entrants;
	size_t count;
	struct backend *backend;
	struct machine machine;
	double tsc_ghz;
	struct workshop *workshop;
	const char *input_hash;
	enum bench_policy policy;
	struct observer *observer;
};

static inline struct column *entrant_column(const struct entrant *entrant, size_t index)
{
	return &g_array_index(entrant->columns, struct column, index);
}

static inline bool entrant_failed(const struct entrant *entrant)
{
	return entrant->trial->error;
}

/* The stages, in order. Each starts from an entrant that has not failed. */
typedef bool entrant_stage(struct entrant *entrant, const struct heat *heat, GError **error);

entrant_stage entrant_schedule;	   /* sets ->schedule */
entrant_stage entrant_build;	   /* ->image */
entrant_stage entrant_choose_work; /* ->operations */
entrant_stage entrant_rehearse;	   /* ->rehearsal and ->costs */
entrant_stage entrant_plan;	   /* ->plan, ->checking_script and ->columns */
bool heat_replay(struct heat *heat, GError **error);
entrant_stage entrant_record; /* the trial's measurement */

void entrant_clear(struct entrant *entrant);

bool entrant_counts(const struct entrant *entrant, enum event_kind kind);

/* Whether the number of operations is ours to choose. */
bool entrant_has_default_work(const struct entrant *entrant);

/* One replay of @script. */
struct step entrant_step(const struct entrant *entrant, const GArray *script,
			 const struct pass *pass);
