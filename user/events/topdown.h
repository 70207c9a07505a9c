/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Top-down analysis, levels 1 and 2: where a core's issue slots went. */
#pragma once

#include <glib.h>

/* Each node of level 2 follows its parent. */
enum topdown_index {
	TOPDOWN_RETIRING,
	TOPDOWN_LIGHT_OPERATIONS,
	TOPDOWN_HEAVY_OPERATIONS,
	TOPDOWN_BAD_SPECULATION,
	TOPDOWN_BRANCH_MISPREDICTS,
	TOPDOWN_MACHINE_CLEARS,
	TOPDOWN_FRONTEND_BOUND,
	TOPDOWN_FETCH_LATENCY,
	TOPDOWN_FETCH_BANDWIDTH,
	TOPDOWN_BACKEND_BOUND,
	TOPDOWN_MEMORY_BOUND,
	TOPDOWN_RESOURCE_BOUND, /* Intel's efficiency cores have this in place of memory bound */
	TOPDOWN_CORE_BOUND,
	TOPDOWN_SMT_CONTENTION, /* AMD only */
	TOPDOWN_NODES
};

struct topdown_node {
	const char *name;
	int parent; /* -1 at level 1 */
};

extern const struct topdown_node topdown_nodes[TOPDOWN_NODES];

/*
 * Shares of all slots, from 0 to 1; NaN for a node that the events do not give. @total gives an
 * event's count by its portable name, or NaN. The names present decide the formula, so a result
 * needs no CPU model. False without level 1.
 */
bool topdown_compute(double (*total)(const char *canonical, const void *data), const void *data,
		     double shares[TOPDOWN_NODES]);

/* The static names of the events to count, of those that a CPU @has. Empty without level 1. */
GPtrArray *topdown_inputs(bool (*has)(const char *canonical, const void *data), const void *data);
