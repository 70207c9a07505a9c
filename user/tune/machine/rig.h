/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The machine as the tuner sets and meters it: cores, clock and energy. */
#pragma once

#include "user/machine/cores.h"
#include "user/tune/space.h"

#define ALL_CORES SIZE_MAX

struct rig {
	GArray *cores;
	struct clock *clock; /* null unless a knob needs it */
	GPtrArray *meters;   /* a struct energy for each socket, in the order of ->cores */
	GError *no_energy;   /* why there are none */
};

/* Refuses knobs that this machine cannot honour. */
struct rig *rig_open(const char *sysfs, const cpu_set_t *allowed, const struct space *space,
		     GError **error);
void rig_free(struct rig *rig);
DEFINE_OWNED(rig)

/* Sets the frequency and turbo, where @config names them. */
bool rig_set(struct rig *rig, const struct space *space, const struct config *config,
	     GError **error);

/* The CPUs of the first so many @cores. */
cpu_set_t rig_cpus(const struct rig *rig, size_t cores);

/*
 * What the sockets of the first so many @cores have used so far; NaN after ->no_energy. Ask at
 * least once a minute.
 */
bool rig_joules(struct rig *rig, size_t cores, double *joules, GError **error);
