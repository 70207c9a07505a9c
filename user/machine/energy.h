/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The energy that a socket uses, from RAPL through Linux's powercap. */
#pragma once

#include "user/base/cleanup.h"
#include "user/base/error.h"

struct energy;

/* For the socket of this CPU. */
struct energy *energy_open(unsigned int cpu_number, GError **error);

/* The same under a folder that stands for /sys. */
struct energy *energy_open_at(const char *sysfs, unsigned int cpu_number, GError **error);

/* Since it was opened. Ask at least once a minute, or a wrap of the counter may go unseen. */
bool energy_joules(struct energy *energy, double *joules, GError **error);

void energy_free(struct energy *energy);
DEFINE_OWNED(energy)
