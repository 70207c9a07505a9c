/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What a trace does on one machine: its reuse distances, and its misses at each level. */
#pragma once

#include "user/base/cleanup.h"
#include "user/model/description.h"
#include "user/model/locality/bins.h"
#include "user/model/trace/access.h"

enum miss_kind {
	MISS_COMPULSORY, /* the first touch */
	MISS_CAPACITY,	 /* a fully associative cache of that size would miss too */
	MISS_CONFLICT,
	MISS_KINDS
};

struct level_counts {
	uint64_t misses[MISS_KINDS];
	uint64_t prefetches;  /* lines that a prefetch instruction brought in */
	uint64_t write_backs; /* lines that it passed outwards */
};

struct instruction_counts {
	uint64_t first_touches;
	uint64_t misses[MAX_LEVELS];
	uint64_t reuses[BINS];
};

struct profile {
	struct trace_sink sink; /* feeds it */
	struct description machine;

	uint64_t accesses; /* one that straddles two lines is two */
	uint64_t loaded_bytes, stored_bytes;
	uint64_t streamed_bytes; /* stored past the caches; these are not among the accesses */
	struct level_counts levels[MAX_LEVELS];
	GArray *reuses;		 /* of uint64_t: the accesses at each distance */
	GPtrArray *instructions; /* of struct instruction_counts, or null, by ->instruction */

	struct hierarchy *caches, *tlbs;
};

/* A @machine with no caches gives reuse distances alone. */
struct profile *profile_new(const struct description *machine);
void profile_free(struct profile *profile);
DEFINE_OWNED(profile)

static inline uint64_t profile_misses(const struct profile *profile, size_t level)
{
	const uint64_t *misses = profile->levels[level].misses;

	return misses[MISS_COMPULSORY] + misses[MISS_CAPACITY] + misses[MISS_CONFLICT];
}

/* The setup's among them. */
uint64_t profile_distinct_lines(const struct profile *profile);

/* The misses of a fully associative LRU cache of each of the @count @sizes, in lines, ascending. */
void profile_miss_curve(const struct profile *profile, const uint64_t *sizes, size_t count,
			uint64_t *misses);
