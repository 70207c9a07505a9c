/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The jobs that a command line names. */
#pragma once

#include "user/cli/command.h"
#include "user/job/job.h"

/*
 * A copy of @shared for --asm and for each operand, or with neither for list and quadtree1. Each
 * records the options given that pmcctl run has too. An array of struct job.
 */
GArray *jobs_named(const struct invocation *invocation, const struct job *shared);

/* Refuses an output @path, which may be null, that would replace a file which @jobs read. */
bool jobs_spared(const GArray *jobs, const char *path, GError **error);
