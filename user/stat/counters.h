/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The open events of one pass. */
#pragma once

#include "user/stat/events.h"
#include "user/stat/reading.h"
#include "user/stat/subject.h"

/* What stays the same from pass to pass. */
struct plan {
	struct stat_request request;
	struct topology topology;
	GArray *events;
	struct subject *subject;
	struct observer *observer;
};

struct counter {
	int file; /* -1 once it has been read */
	size_t event;
	size_t source; /* which of the subject's threads or CPUs */
	int cpu;       /* or -1 for any */
	int64_t opening_ns;
	struct reading reading;
};

/*
 * An array of struct counter, by source and then by event. They start when the command is executed
 * if that is what they count, and else at counters_start().
 */
GArray *counters_open(const struct plan *plan, unsigned int pass, GError **error);

static inline struct counter *counter_at(const GArray *counters, size_t index)
{
	return &g_array_index(counters, struct counter, index);
}

/* Whether the subject is the command and its offspring. */
static inline bool plan_follows_command(const struct plan *plan)
{
	return !plan->request.pids && !request_counts_cpus(&plan->request);
}

/* Whether each new thread gets counters of its own, and inherits none. */
static inline bool plan_traces(const struct plan *plan)
{
	return plan_follows_command(plan) && plan->request.per == PER_THREAD;
}

/* Counts a new thread from now on. */
bool counters_add_thread(const struct plan *plan, GArray *counters, pid_t thread, size_t source,
			 GError **error);

void counters_start(const GArray *counters);

/* Stops, reads and closes those from @first up to @end. */
void counters_retire(GArray *counters, size_t first, size_t end);

/* Joins the counters from @first on that have its event and source. Gives the index after them. */
size_t counters_join(const GArray *counters, size_t first, struct reading *whole);
