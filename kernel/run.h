/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Works through a plan a slice at a time, and hands out the replays that it leaves. */
#pragma once

#include "kernel/plan.h"

/* All zeros, with ->plan set, is a run at its start. */
struct run {
	struct plan *plan;
	size_t step;
	u32 repeat;
	bool in_replay;
	struct sampler sampler;
	size_t filled, collected; /* bytes of finished replays in the plan's buffer */
	ktime_t collect_by;	  /* so that the client hears of progress */
	bool collection_due;
	bool faulted;
	struct pmc_fault fault;
};

/* Returns after a tenth of a second or a signal, or once replays should be collected. */
int run_advance(struct run *run, struct pmc_status *status, const char **why);

/* Takes up to @limit bytes of finished replays. Gives how many, or an errno. */
ssize_t run_collect(struct run *run, size_t limit, const void **bytes, const char **why);
