/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Any program. It gets the knobs as arguments and in its environment, never through a shell. */
#pragma once

#include "user/job/job.h"
#include "user/tune/subject/live.h"

struct command_request {
	char **words;	      /* Null-terminated */
	const char *build;    /* a command line that runs first, unmeasured; may be null */
	const char *printed;  /* a list of what the program prints as NAME=VALUE; may be null */
	const char *expected; /* a file of all else that it must print; may be null */
	double timeout;	      /* in seconds; 0 for the default */
};

/* Of @job, only ->repeats and ->events_file count. */
struct tunable *command_subject_open(const struct live_request *live,
				     const struct command_request *request, const struct job *job,
				     struct observer *observer, GError **error);
