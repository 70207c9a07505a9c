/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The points that an archive is offered, read from a file or made by an optimiser. */
#pragma once

#include "user/base/cleanup.h"
#include "user/base/observer.h"
#include "user/base/option.h"

#define MAX_OBJECTIVES 64

struct generation {
	size_t first, count; /* of its points; never empty */
	size_t number;	     /* within its archive, from 0 */
	bool starts_archive;
};

struct population {
	unsigned int objectives;
	uint64_t maximised; /* a bit an objective; those are negated in ->points */
	size_t count;
	double *points; /* count rows, in the order offered, all to be minimised */
	size_t generation_count;
	struct generation *generations;
	char *name; /* the file, or the optimiser and its problem */
};

/* Where points come from and how they are cut. All zeros is the small built-in population. */
struct population_source {
	const char *file;
};

extern const struct option_spec population_options[]; /* fills a struct population_source */

/* Tells @observer how the input was read. */
struct population *population_load(const struct population_source *source,
				   struct observer *observer, GError **error);
void population_free(struct population *population);
DEFINE_OWNED(population)

/* Where point @index came from, such as "front.csv:17". The caller frees it. */
char *population_locate(const struct population *population, size_t index);

/* A digest of the points and their cuts, in hexadecimal. The caller frees it. */
char *population_hash(const struct population *population);
