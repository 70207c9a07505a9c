/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Which archive wins at each number of objectives and size, over all scenarios of one machine. */
#pragma once

#include "user/report/analysis/course.h"

#define PHASE_FACTOR 4 /* from one column of sizes to the next */

struct phase_cell {
	unsigned int objectives;
	size_t size_bin;     /* sizes from PHASE_FACTOR to this power */
	GPtrArray *contests; /* private */
};

struct phases {
	const struct scenario *scenario; /* the first */
	const struct series *event;
	GPtrArray *cells;
};

struct phases *phases_new(const struct scenario *scenario, const struct series *event);
void phases_free(struct phases *phases);

/* @courses runs parallel to the scenario's entrants. */
void phases_add(struct phases *phases, const struct scenario *scenario, const GPtrArray *courses);

/* The entrant that is clearly cheaper than every other, or null. */
const struct entrant *phase_winner(const struct phase_cell *cell);
