/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What is counted, as the places where perf_event_open() must be called. */
#pragma once

#include "user/base/cleanup.h"
#include "user/stat/request.h"
#include "user/stat/topology.h"

#include <sys/types.h>

struct subject {
	GArray *pids;	 /* of pid_t: the running processes */
	GArray *threads; /* of pid_t: theirs, or the command. Each passes counting on to offspring
			  */
	GArray *cpus;	 /* of struct online_cpu: where everything is counted; else empty */
	int cgroup;	 /* a descriptor, or -1 */
};

struct subject *subject_new(const struct stat_request *request, const struct topology *topology,
			    GError **error);
void subject_free(struct subject *subject);
DEFINE_OWNED(subject)

/* Lists the threads of ->pids anew. True if there is one that was not listed before. */
bool subject_list_threads(struct subject *subject);
