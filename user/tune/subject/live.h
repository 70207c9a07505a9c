/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What the subjects that are really measured share: knobs, objectives and the rig. */
#pragma once

#include "user/tune/subject/subject.h"

/* Lists hold one item a line, and each may be null. */
struct live_request {
	const char *knobs, *flag_knobs;
	const char *minimise, *maximise;
	const char *sysfs;
};

/* How to get an objective from a series of samples. */
struct source_of_goal {
	const char *quantity;  /* such as "time" for "core-time" and "time.p99"; interned */
	const char *statistic; /* null for the subject's usual one */
	bool times_cores;
};

struct live {
	struct tunable subject;
	struct source_of_goal sources[MAX_GOALS];
};

/* Fills in the space, the goals and the rig. */
bool live_open(struct live *live, const struct live_request *request, GError **error);

/* NaN if every sample is. */
bool live_figure(const struct source_of_goal *source, const char *usual_statistic,
		 const double *samples, size_t count, double *figure, GError **error);
