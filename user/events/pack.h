/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Packs hardware events into the fewest passes that their constraints allow. */
#pragma once

#include "user/events/encoding.h"

struct placement {
	struct encoding encoding;
	bool everywhere; /* it rides in every pass; pack() clears this if that cannot be */

	/* Set by pack(). */
	size_t pass;
	struct pmc_counter counter;
};

/* At most one event may be everywhere. Gives the number of passes, or 0 if there is no way. */
size_t pack(const struct pmc_pmu *pmu, struct placement *events, size_t count);
