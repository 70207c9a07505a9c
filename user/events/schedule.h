/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Turns event names into passes that a PMU can count. */
#pragma once

#include "common/uapi/pmu.h"
#include "user/base/cleanup.h"
#include "user/base/observer.h"

enum event_kind {
	EVENT_HARDWARE,
	EVENT_SOFTWARE, /* counted by Linux, so not in ring 0 */
	EVENT_TIME,	/* from the TSC: ticks x ->nanoseconds_per_unit, see struct event */
	EVENT_TSC,
	EVENT_COST,   /* comparisons, visits, reinsertions, bytes: from a separate build */
	EVENT_ENERGY, /* RAPL, for a whole run */
};

enum cost {
	COST_COMPARISONS,
	COST_VISITS,
	COST_REINSERTIONS,
	COST_BYTES, /* held after the operation */
	COSTS
};

struct event {
	char *name;	       /* as the user wrote it: the column's name */
	const char *canonical; /* its portable name, or null if it has none */
	const char *unit;      /* "" for a plain count */
	char *encoding;	       /* for the record */
	enum event_kind kind;
	double nanoseconds_per_unit; /* EVENT_TIME: 1, or 1000 for TIME_US */
	uint64_t config;	     /* perf's PERF_COUNT_SW_*, or an enum cost */
	const char *description;
};

/* Events counted together. A pass holds hardware events, then software ones. */
struct pass {
	size_t count;
	const struct event *events[PMC_MAX_COUNTERS];
	struct pmc_pass hardware; /* counters[i] counts events[i], in the order asked for */
};

/* What a backend can count with. */
struct counting_abilities {
	struct pmc_pmu pmu;
	const char *no_pmu_cause; /* with its remedy; null where hardware events can be counted */
	bool software_events;
};

struct schedule {
	size_t event_count;
	struct event *events; /* in the order asked for, with sets expanded */
	size_t pass_count;    /* at least 1; a pass may be empty, as every pass reads the TSC */
	struct pass *passes;  /* instructions, if asked for, rides in each */
};

/*
 * @names is --events, one use a line, or null for the default. @event_file is a perfmon JSON file
 * or null. An event that cannot be counted is an error that names the cause.
 */
struct schedule *schedule_new(const char *names, const char *event_file,
			      const struct counting_abilities *abilities, struct observer *observer,
			      GError **error);
void schedule_free(struct schedule *schedule);
DEFINE_OWNED(schedule)
