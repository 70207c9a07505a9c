/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A workload's traced floating-point work, and the bytes that it moves at each level. */
#pragma once

#include "user/model/description.h"
#include "user/model/trace/specimen.h"

struct transfer {
	uint64_t loaded, stored; /* bytes towards the core, and away from it */
};

/* Totals over ->operations. */
struct traffic {
	uint64_t operations;
	struct arithmetic arithmetic;
	uint64_t footprint; /* bytes of the distinct lines touched, the setup's among them */

	/*
	 * What the core, or the level before, exchanges with each cache; the one after the last
	 * cache is memory. A store that misses loads its line first. Non-temporal stores reach
	 * memory only.
	 */
	struct transfer levels[MAX_CACHES + 1];
};

/*
 * The first @warmups of the specimen's operations only fill the caches. With none, the caches are
 * as the setup left them.
 */
bool traffic_trace(const struct specimen *specimen, const struct description *machine,
		   uint64_t warmups, struct traffic *traffic, GError **error);
