/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Reuse distances and simulated misses of workloads, of a file of addresses or of a recording. */
#pragma once

#include "user/model/reuse/document.h"

/* All zeros, and a job, is the default. Lists hold one item a line. */
struct reuse_request {
	const struct job *jobs;
	size_t job_count; /* 0 with a ->trace, and perhaps with ->perf_data */
	const char *trace, *perf_data;
	bool estimate;
	const char *event; /* that ->estimate samples */

	const char *machine, *what_ifs, *cpu;
	uint64_t line;
	bool distances_only; /* of a ->trace: just "accesses" and "misses" */

	const char *sizes, *level;
	enum bin_choice bins;
	FILE *samples;
};

json_t *reuse_analyse(const struct reuse_request *request, struct observer *observer,
		      GError **error);

/* The machine that @request simulates first. */
bool reuse_machine(const struct reuse_request *request, struct description *machine,
		   GError **error);
