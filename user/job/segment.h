/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Walks through a replay's operations, a generation or an archive at a time. */
#pragma once

#include "user/job/measurement.h"
#include "user/population/population.h"

/* The operations from ->first up to ->end. */
struct segment {
	uint64_t first, end;
	bool starts_archive;
	size_t next_generation;
};

/*
 * Moves @segment, which starts as zeros, to the next generation or, with PER_RUN, the next archive.
 * False after the last. Without a @population, all @operations are one segment.
 */
bool segment_advance(struct segment *segment, const struct population *population,
		     uint64_t operations, enum sampling per);
