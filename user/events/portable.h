/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The event names that mean the same on every CPU, and the named sets of them. */
#pragma once

#include "user/events/schedule.h"

struct portable_event {
	const char *name;
	const char *aliases; /* PAPI's and perf's names, separated by spaces */
	const char *description;
	enum event_kind kind;
	const char *unit; /* null for a plain count */
	uint64_t config;  /* as in struct event; for EVENT_TIME, nanoseconds a unit */
};

struct event_set {
	const char *name;
	const char *description;
	const char *members; /* null for top-down, where the CPU's formula decides */
};

/* Both end with an empty entry. */
extern const struct portable_event portable_events[];
extern const struct event_set event_sets[];

/* Both ignore case, and take '_' for '-'. */
const struct portable_event *portable_find(const char *name);
const struct event_set *event_set_find(const char *name);
