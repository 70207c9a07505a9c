/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Times loops on several cores at once. */
#pragma once

#include "user/base/observer.h"
#include "user/model/ceilings/loops.h"

#include <stdint.h>

struct drill {
	timed_loop *loop;
	unsigned int arrays; /* 0 if it streams nothing */
	uint64_t bytes;	     /* of all the arrays of one core */
	bool cached;	     /* so the data is touched before it is timed */

	/* The result: passes, or else bytes of one array, a nanosecond and over all cores. */
	double rate;
	bool disturbed; /* even that trial lost time to other work */
};

/*
 * Runs the @drills, of struct drill, in turn for about @seconds, on all the @count @cpus together.
 * Each keeps its fastest trial. Trials are short and interleaved, so that a busy spell costs no
 * drill its result.
 */
bool team_run(const unsigned int *cpus, size_t count, GArray *drills, double seconds,
	      struct observer *observer, GError **error);
