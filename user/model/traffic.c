// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/traffic.h"

#include "user/model/locality/profile.h"

static struct profile *profile_of_caches(const struct description *machine)
{
	struct description caches = *machine;

	caches.tlb_count = 0;
	return profile_new(&caches);
}

bool traffic_trace(const struct specimen *specimen, const struct description *machine,
		   uint64_t warmups, struct traffic *traffic, GError **error)
{
	OWNED(profile) profile = profile_of_caches(machine);

	*traffic = (struct traffic){ specimen->operations - MIN(warmups, specimen->operations) };
	if (!specimen_trace(specimen, warmups, &profile->sink, &traffic->arithmetic, error))
		return false;
	traffic->footprint = profile_distinct_lines(profile) * machine->line;
	traffic->levels[0] = (struct transfer){ profile->loaded_bytes, profile->stored_bytes };
	for (size_t i = 0; i < machine->cache_count; i++)
		traffic->levels[i + 1] = (struct transfer){
			(profile_misses(profile, i) + profile->levels[i].prefetches) *
				machine->line,
			profile->levels[i].write_backs * machine->line,
		};
	traffic->levels[machine->cache_count].stored += profile->streamed_bytes;
	return true;
}
