/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Samples a workload's misses with perf record. */
#pragma once

#include "user/job/job.h"
#include "user/model/sampled/recording.h"

/* Records pmcctl run on the user backend. @event is in perf's syntax; null is PEBS or IBS. */
struct recording *recording_make(const struct job *job, const char *event,
				 struct observer *observer, GError **error);
