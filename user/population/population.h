/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The points that an archive is offered, read from a file or made by an optimiser. */
#pragma once

#include "user/base/cleanup.h"
#include "user/base/observer.h"
#include "user/base/option.h"
#include "user/population/sheet/sheet.h"

#include <stdio.h>

#define MAX_OBJECTIVES 64
#define MAX_POINTS 1000000000

struct generation {
	size_t first, count; /* of its points; never empty */
	size_t number;	     /* within its archive, from 0; --offer distinct can leave gaps */
	bool starts_archive;
};

struct population {
	unsigned int objectives;
	uint64_t maximised; /* a bit an objective; those are negated in ->points */
	size_t count;
	double *points; /* count rows, in the order offered, all to be minimised */
	size_t generation_count;
	struct generation *generations;
	char *name;	 /* the file, or the optimiser and its problem */
	uint32_t *lines; /* each point's line in the file; null for an optimiser's */
};

enum block_choice {
	BLOCKS_AUTO,
	BLOCKS_GENERATIONS,
	BLOCKS_RUNS
};
enum offer_choice {
	OFFER_ALL,
	OFFER_DISTINCT
};

struct seed {
	uint64_t value;
	bool given;
};

/* A run of an optimiser. What is zero takes its default. */
struct evolution {
	const char *optimiser, *problem;
	const char *parameters; /* NAME=VALUE, separated by commas or lines */
	uint64_t objectives, variables, size, generations;
	struct seed seed;
};

/* Where points come from and how they are cut. All zeros is the small built-in population. */
struct population_source {
	const char *file;
	const char *columns, *maximise, *group_by, *generation_column;
	struct sheet_hints hints;
	struct evolution evolution;
	enum block_choice blocks;
	enum offer_choice offer;
	uint64_t generation_size;
	struct seed shuffle;
};

extern const struct option_spec population_options[]; /* fills a struct population_source */
extern const struct option_spec evolution_options[];  /* those of them that shape ->evolution */

/* Whether both have the same settings, and so give the same population. */
bool population_source_equal(const struct population_source *a, const struct population_source *b);

/* Finds the mistakes that show without reading or evolving anything. Loading does this too. */
bool population_source_check(const struct population_source *source, GError **error);

/* Tells @observer how the input was read. */
struct population *population_load(const struct population_source *source,
				   struct observer *observer, GError **error);
void population_free(struct population *population);
DEFINE_OWNED(population)

/* Where point @index came from, such as "front.csv:17". The caller frees it. */
char *population_locate(const struct population *population, size_t index);

/* A digest of the points and their cuts, in hexadecimal. The caller frees it. */
char *population_hash(const struct population *population);

/*
 * Writes @count minimised @points of @population's shape, a point a line, in the user's own signs
 * and the shortest text that reads back bit for bit. The caller checks @stream for errors.
 */
void population_write_points(const struct population *population, const double *points,
			     size_t count, FILE *stream);
