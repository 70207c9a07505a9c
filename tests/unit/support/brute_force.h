/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What becomes of each point of a stream, worked out from the definition of dominance. */
#pragma once

#include <stddef.h>

struct fate {
	bool is_accepted;
	size_t removed_by; /* the index of a later point; the stream's length if there is none */
	size_t size_after; /* of the archive */
};

/* Returns a fate for each of the packed @points, for g_free(). */
struct fate *brute_force(const double *points, unsigned int objectives, size_t count);
