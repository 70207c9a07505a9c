/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A copy of this process that takes a subject's readings. Linux counts what a process held before
 * exec towards its peak memory, so commands are forked from one that stays small. It also outlives
 * a tuner that is killed, just long enough to end the command.
 */
#pragma once

#include "user/tune/subject/subject.h"

/* Runs in the copy. It should give up once @leash is readable. */
typedef bool launcher_work(struct tunable *subject, const struct config *config, int leash,
			   struct reading *reading, GError **error);

struct launcher {
	pid_t pid; /* 0 until it is started */
	int socket;
};

bool launcher_start(struct launcher *launcher, struct tunable *subject, launcher_work *work,
		    GError **error);
void launcher_stop(struct launcher *launcher);

/* Meanwhile it keeps @rig's meters read, and heeds @observer. */
bool launcher_measure(struct launcher *launcher, struct rig *rig, const struct config *config,
		      struct reading *reading, struct observer *observer, GError **error);
