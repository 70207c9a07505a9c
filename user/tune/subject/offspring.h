/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Counts one pass of events in the programs that this process starts, and not in itself. */
#pragma once

#include "user/events/schedule.h"

struct offspring {
	const struct pass *pass;
	size_t opened;
	int files[PMC_MAX_COUNTERS];
};

/* @offspring starts as zeros. @cpu stands for the kind of core that they will run on. */
bool offspring_open(struct offspring *offspring, const struct pass *pass, unsigned int cpu,
		    GError **error);
void offspring_close(struct offspring *offspring);

/* After they have ended. An event that lacked a counter for some of the time is an error. */
bool offspring_read(const struct offspring *offspring, size_t event, double *count, GError **error);
