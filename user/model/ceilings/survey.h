/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Measures this machine's speeds, for its description. */
#pragma once

#include "user/base/observer.h"
#include "user/model/ceilings/kernels.h"

/* What some cores reach together. 0 is not measured. */
struct survey {
	uint64_t cores;
	bool disturbed;				  /* so some figure is too low */
	double clock;				  /* GHz, summed over the cores */
	double peaks[PEAKS_KNOWN];		  /* GFLOP/s */
	double lines[KERNELS][MAX_PATHS][WIDTHS]; /* of each array, a nanosecond */
};

struct survey_request {
	const struct description *machine; /* its caches */
	const unsigned int *cpus;
	uint64_t cores;
	double seconds;
	bool memory_only;
};

/* Of unsigned int: @first, then a CPU of each other core that we may use, its socket's first. */
GArray *survey_cpus(unsigned int first);

bool survey_run(struct survey *survey, const struct survey_request *request,
		struct observer *observer, GError **error);

/* The GB/s on @path of a kernel whose data lay at its far end, with the best vectors. */
double survey_bandwidth(const struct survey *survey, const struct description *machine,
			enum kernel_name kernel, size_t path);

/* Gives @machine its speeds. Only the load and copy kernels set those of the ECM model. */
void survey_describe(struct description *machine, const struct survey *one,
		     const struct survey *all);
