/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The CPUs' frequency and turbo, through cpufreq. A process of its own puts both back when the
 * clock is freed or the program ends, so that not even SIGKILL leaves the machine slowed down.
 */
#pragma once

#include "user/base/cleanup.h"
#include "user/base/error.h"

#include <sched.h>

struct clock_request {
	const char *sysfs;
	const cpu_set_t *cpus;
	bool frequency, turbo; /* which of them will be set */
};

struct clock *clock_open(const struct clock_request *request, GError **error);
/* Returns once everything is as it was. */
void clock_free(struct clock *clock);
DEFINE_OWNED(clock)

/* Refuses a frequency that some CPU cannot hold. */
bool clock_check_frequency(const struct clock *clock, double megahertz, GError **error);
bool clock_set_frequency(struct clock *clock, double megahertz, GError **error);
bool clock_set_turbo(struct clock *clock, bool on, GError **error);
