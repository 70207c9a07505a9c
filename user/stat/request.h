/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the user asks of pmcctl stat. */
#pragma once

#include "user/base/option.h"

#define STAT_MODES "both|user|kernel"
enum stat_mode {
	MODE_BOTH,
	MODE_USER,
	MODE_KERNEL,
};

#define STAT_BREAKDOWNS "total|thread|cpu"
enum stat_breakdown {
	PER_TOTAL,
	PER_THREAD,
	PER_CPU,
};

struct stat_request {
	char **command; /* null for none */
	const char *pids, *cpus, *cgroup;
	bool system_wide;
	double duration;
	const char *events, *events_file;
	enum stat_mode mode;
	enum stat_breakdown per;
	bool passes, multiplex;
	bool divert_output; /* the command's standard output goes to standard error */
};

extern const struct option_spec stat_subject_options[], stat_event_options[];

/* Refuses options that contradict each other. */
bool request_check(const struct stat_request *request, GError **error);

/* Whether it counts all that runs on some CPUs, or a cgroup's share of that. */
bool request_counts_cpus(const struct stat_request *request);

/* What is counted, for a heading. The caller frees it. */
char *request_subject(const struct stat_request *request);
