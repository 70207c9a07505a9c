/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The events that stat counts, as perf_event_open() takes them. */
#pragma once

#include "user/base/observer.h"
#include "user/stat/request.h"
#include "user/stat/topology.h"

/* Its strings last as long as the program. */
struct stat_event {
	const char *name, *unit;
	const char *key;  /* one name for all its spellings */
	const char *base; /* the key of the event that it is a share of, or null */
	enum stat_mode mode;
	struct split_event split;
	const char *gap;  /* why it cannot be counted here, or null */
	bool totals_only; /* too slow to read in regions unasked */
	unsigned int pass;
};

/* @wanted, unless that is both modes and this user may count only user mode. */
enum stat_mode stat_allowed_mode(enum stat_mode wanted, struct observer *observer);

/*
 * An array of struct stat_event. One that was asked for by name and cannot be counted is an error;
 * one of the default or of generic-cache is a gap.
 */
GArray *stat_events_choose(const struct stat_request *request, const struct topology *topology,
			   struct observer *observer, GError **error);

static inline struct stat_event *stat_event_at(const GArray *events, size_t index)
{
	return &g_array_index(events, struct stat_event, index);
}

static inline bool stat_event_needs_counter(const struct stat_event *event)
{
	return !event->gap && event->split.on[0].type != PERF_TYPE_SOFTWARE;
}

static inline bool stat_event_in_pass(const struct stat_event *event, unsigned int pass)
{
	return !event->gap && event->pass == pass;
}

/* perf_event_open(), closed on exec. */
int stat_open_event(const struct perf_event_attr *event, int target, int cpu, int group,
		    unsigned long flags);

/* Counts nothing, and anyone who may count at all may open it. */
struct perf_event_attr stat_dummy_event(void);
