// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/job/segment.h"

bool segment_advance(struct segment *segment, const struct population *population,
		     uint64_t operations, enum sampling per)
{
	const struct generation *generation, *end;

	segment->first = segment->end;
	if (segment->first == operations)
		return false;
	if (!population) {
		*segment = (struct segment){ .end = operations, .starts_archive = true };
		return true;
	}
	generation = population->generations + segment->next_generation;
	end = population->generations + population->generation_count;
	segment->starts_archive = generation->starts_archive;
	generation++;
	while (per == PER_RUN && generation < end && !generation->starts_archive)
		generation++;
	segment->end = generation < end ? MIN(generation->first, operations) : operations;
	segment->next_generation = generation - population->generations;
	return true;
}
