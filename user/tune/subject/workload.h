/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A workload, compiled anew for each setting and measured as pmcctl run would. */
#pragma once

#include "user/job/job.h"
#include "user/tune/subject/live.h"

struct tunable *workload_subject_open(const struct live_request *request, const struct job *job,
				      struct observer *observer, GError **error);
