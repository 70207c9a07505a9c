/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A step: the unit of work that a backend runs. */
#pragma once

#include "common/uapi/replay.h"
#include "user/events/schedule.h"
#include "user/image/image.h"
#include "user/population/population.h"

struct step {
	const struct image *image;
	const struct population *population; /* null where the workload takes none */
	const GArray *script;		     /* of struct pmc_stretch */
	const struct pass *pass;	     /* never null; an empty one records results */
	uint64_t stack_size, heap_size;
	uint32_t repeats;
	double timeout; /* seconds that one operation may take; ring 0 allows 2 at most */
	bool rehearsed;
};
