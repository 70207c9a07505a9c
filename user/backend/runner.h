/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Starts the runner, watches over it and ends it. */
#pragma once

#include "user/backend/shared.h"
#include "user/job/step.h"
#include "user/runner/protocol.h"

#define PLAIN_RUNNER "pmcbench-runner"
#define PAPI_RUNNER "pmcbench-runner-papi"

struct runner_task {
	const char *program;
	const struct step *step;   /* its ->repeats and ->rehearsed are not read */
	struct runner_order order; /* only ->rehearse and its part need be set */
	const struct shared *points, *report;

	/* Called about ten times a second, and after a signal. Failing ends the wait. */
	bool (*progress)(void *data, uint64_t operations, GError **error);
	void *data;
};

struct runner_process;

/* @task must outlive the process. */
struct runner_process *runner_start(const struct runner_task *task, GError **error);

/* Lets the runner work until it next hands over its report. A crash or a failure is an error. */
bool runner_await(struct runner_process *process, GError **error);

void runner_process_free(struct runner_process *process);
DEFINE_OWNED(runner_process)
