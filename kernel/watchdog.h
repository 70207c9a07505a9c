/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A timer on another CPU, which ends a guarded call that outlasts its deadline. */
#pragma once

#include <linux/types.h>

/* Whether there is another CPU to keep watch. CPU hotplug must be held off for all of these. */
bool watchdog_possible(void);

void watchdog_start(unsigned int watched_cpu);
void watchdog_set_timeout(unsigned int milliseconds);
void watchdog_stop(void);
