/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The findings of pmcctl reuse as JSON, which docs/reuse.md describes. Each table is an array. */
#pragma once

#include "user/model/reuse/analysis.h"
#include "user/model/sampled/estimate.h"

#include <jansson.h>

#define MOST_INSTRUCTIONS 5000 /* that are listed for a workload */

#define BIN_CHOICES "coarse|fine"
enum bin_choice {
	BINS_COARSE,
	BINS_FINE,
};

/* How much is shown. */
struct view {
	const GArray *sizes; /* of the miss curve, in lines, as ascending uint64_t; may be NULL */
	enum bin_choice bins;
	size_t level; /* whose misses make an instruction critical */
};

void document_add_machines(json_t *document, const GArray *machines);
void document_add_analysis(json_t *document, const struct analysis *analysis,
			   const struct view *view);

/* "accesses", and "misses" by size. */
void document_add_totals(json_t *document, const struct profile *profile, const struct view *view);

/* @workload is the name of what was sampled. */
void document_add_estimate(json_t *document, const char *workload, const struct estimate *estimate,
			   const struct view *view);

/* Once every analysis is in. */
void document_add_rankings(json_t *document);

/* What it is about, such as "list, quadtree1". The caller frees it. */
char *document_name(const json_t *document);

/* Appends @row, which it takes over, to the array called @table. */
void document_append(json_t *document, const char *table, json_t *row);

/* The rows of @table whose member @key equals that of @like, as a new array. */
json_t *rows_matching(const json_t *table, const json_t *like, const char *key);
