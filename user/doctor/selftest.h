/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Measures workloads whose counts are known, to verify the tool on a machine. */
#pragma once

#include "user/job/job.h"

#include <stdio.h>

/*
 * Prints a verdict for each check. @job gives the backend and the CPU. It fails if a count is
 * wrong, or if the machine has no counters to check.
 */
bool selftest_run(const struct job *job, struct observer *observer, FILE *stream, GError **error);
