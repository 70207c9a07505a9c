/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Linux's generic events, under perf's names. The kernel knows their encodings for each CPU. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct generic_event {
	const char *name;
	uint32_t type;
	uint64_t config;
	const char *base; /* the event that it is a share of, or null */
};

/* Of struct generic_event. The cache events come in pairs: accesses, then their misses. */
GArray *generic_events(void);

/* Ignores case, and takes perf's aliases. Null if there is none. */
const struct generic_event *generic_find(const GArray *events, const char *name);
