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
#define FULLY_ASSOCIATIVE UINT64_MAX

/* A data cache or a data TLB. */
struct level {
	uint64_t size; /* a cache's bytes, or a TLB's entries */
	uint64_t ways;
	uint64_t shared_by; /* logical CPUs */
};

/* It owns nothing, so it copies freely. */
struct description {
	const char *name;    /* interned */
	uint64_t line, page; /* bytes */
	size_t cache_count, tlb_count;
	struct level caches[MAX_CACHES], tlbs[MAX_TLBS]; /* the nearest first */
};

/* A machine's levels are its caches, then its TLBs. */
static inline size_t description_levels(const struct description *description)
{
	return description->cache_count + description->tlb_count;
}

/* Such as "L2" or "TLB1". Interned. */
const char *description_level_name(const struct description *description, size_t level);

/* As Linux and CPUID describe that CPU. A machine that does not describe its TLBs has none. */
bool description_detect(struct description *description, unsigned int cpu, GError **error);

bool description_read(struct description *description, const char *path, GError **error);

/* From @path, or if that is NULL from the CPU that --cpu @wanted_cpu chooses. */
bool description_load(struct description *description, const char *path, const char *wanted_cpu,
		      GError **error);

/* As description_read() takes it. The caller checks @stream for errors. */
void description_write(const struct description *description, FILE *stream);

/* @changes is such as "L2.size=50%,L1.ways=8", and becomes the name. */
bool description_change(struct description *description, const char *changes, GError **error);
