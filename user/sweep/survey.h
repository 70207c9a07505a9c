/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Finds a sweep's mistakes before anything runs. Each error starts with the file and the line. */
#pragma once

#include "user/measure/bench.h"
#include "user/sweep/sweep.h"

/* Checks workloads, options and inputs, and notes in each point what its input is like. */
bool sweep_survey(struct sweep *sweep, struct bench *bench, struct observer *observer,
		  GError **error);

/* Checks that this machine has each point's CPU and backend, and can count its events. */
bool sweep_survey_machine(struct sweep *sweep, struct bench *bench, GError **error);

/* Starts @error with the line of the option that it names, or else that of @likely_key. */
bool point_blame(const struct sweep *sweep, const struct point *point, const char *likely_key,
		 GError **error);

/* The arguments of pmcctl run that measure @point. The caller frees them. */
char *point_arguments(const struct point *point);
