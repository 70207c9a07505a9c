/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Finds the Pareto set of a subject's settings. docs/tune.md describes the options. */
#pragma once

#include "user/job/job.h"
#include "user/results/summary.h"
#include "user/tune/journal.h"
#include "user/tune/pick.h"
#include "user/tune/subject/command.h"

/* All zeros is every default. Lists hold one item a line. */
struct tuning {
	/* The subject is one of these three. */
	const char *table;
	struct job job;
	struct command_request command;

	const char *knobs, *flag_knobs, *constraints;
	const char *minimise, *maximise, *ignore;
	const char *sysfs;

	const char *searches;
	uint64_t budget, seed, runs, readings;
	enum resume resume;

	struct pick_request pick;
	enum summary_format format;
	const char *results;
};

bool tune(const struct tuning *tuning, FILE *stream, struct observer *observer, GError **error);
