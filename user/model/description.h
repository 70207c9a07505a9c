/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A machine description: what the models need to know of a machine, this one or another. */
#pragma once

#include "user/base/error.h"

#include <stdint.h>
#include <stdio.h>

#define DEFAULT_LINE 64
#define DEFAULT_PAGE 4096
#define MAX_CACHES 4
#define MAX_TLBS 3
#define MAX_LEVELS (MAX_CACHES + MAX_TLBS)
#define MAX_PATHS (MAX_CACHES + 1)
#define FULLY_ASSOCIATIVE UINT64_MAX

/* What one core reaches, and what all reach together. A speed of 0 is not known. */
struct ceiling {
	double one, all;
};

/* The way to a cache or to memory, from the level before it or from the core. */
struct path {
	struct ceiling bandwidth;	  /* GB/s, both directions together */
	double load_cycles, store_cycles; /* for one line towards the core, and one away from it */
};

enum peak {
	PEAK_SCALAR,
	PEAK_SIMD,
	PEAK_FMA,
	PEAKS_KNOWN
};

#define PEAK_NAMES { "scalar", "SIMD", "FMA" }

/* Whether the core's loads and the transfers on each path add up, or run side by side. */
#define OVERLAP_CHOICES "unknown|none|full"
enum overlap {
	OVERLAP_UNKNOWN,
	OVERLAP_NONE,
	OVERLAP_FULL,
};

/* A data cache or a data TLB. */
struct level {
	uint64_t size; /* a cache's bytes, or a TLB's entries */
	uint64_t ways;
	uint64_t shared_by; /* logical CPUs */
	struct path path;
};

/* It owns nothing, so it copies freely. */
struct description {
	const char *name;    /* interned */
	uint64_t line, page; /* bytes */
	size_t cache_count, tlb_count;
	struct level caches[MAX_CACHES], tlbs[MAX_TLBS]; /* the nearest first */

	double clock; /* GHz */
	uint64_t cores;
	enum overlap overlap;
	struct ceiling peaks[PEAKS_KNOWN]; /* GFLOP/s, in double precision */
	struct path memory;
};

/* A machine's levels are its caches, then its TLBs. */
static inline size_t description_levels(const struct description *description)
{
	return description->cache_count + description->tlb_count;
}

/* Such as "L2" or "TLB1". Interned. */
const char *description_level_name(const struct description *description, size_t level);

/* There is a path to each cache, then one to memory. */
static inline size_t description_paths(const struct description *description)
{
	return description->cache_count + 1;
}

/* Like strchr(), it is as constant as its argument. */
struct path *description_path(const struct description *description, size_t path);

/* Such as "L2" or "memory". Interned. */
const char *description_path_name(const struct description *description, size_t path);

/* Derives the speeds that a file may leave out, and refuses one without those that it may not. */
bool description_complete(struct description *description, GError **error);

/* As Linux and CPUID describe that CPU. A machine that does not describe its TLBs has none. */
bool description_detect(struct description *description, unsigned int cpu, GError **error);

bool description_read(struct description *description, const char *path, GError **error);

/* From @path, or if that is null from the CPU that --cpu @wanted_cpu chooses. */
bool description_load(struct description *description, const char *path, const char *wanted_cpu,
		      GError **error);

/* As description_read() takes it. The caller checks @stream for errors. */
void description_write(const struct description *description, FILE *stream);

/* @changes is such as "L2.size=50%,L1.ways=8", and becomes the name. */
bool description_change(struct description *description, const char *changes, GError **error);
