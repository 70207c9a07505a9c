/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Where a replay's counts come from. A runner is linked with either perf.c or papi.c. */
#pragma once

#include "user/runner/runner.h"

struct counters;

/* What befell the counters during a window. */
enum counters_fate {
	COUNTERS_STEADY,
	COUNTERS_RELOADED, /* the kernel rewrote one at its overflow; ->long_sample allows for that
			    */
	COUNTERS_UPSET,	   /* moved or rewritten, so that no sample can be trusted */
};

/* Starts counting the order's events, and confines the runner. */
struct counters *counters_open(struct runner *runner);

/* In this order around each window. The first may make system calls; the second makes none. */
void counters_prepare(struct counters *counters);
void counters_begin_window(struct counters *counters);
enum counters_fate counters_end_window(struct counters *counters);
