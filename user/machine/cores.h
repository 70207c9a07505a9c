/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The cores that a parallel program may be given, in the order in which it gets them. */
#pragma once

#include "user/base/error.h"

#include <sched.h>

struct core {
	unsigned int cpu, socket;
};

/* Of struct core: one thread of each core in @allowed, a whole socket before the next. */
GArray *cores_list(const char *sysfs, const cpu_set_t *allowed);
