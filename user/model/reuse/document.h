/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The findings of pmcctl reuse as JSON, which docs/reuse.md describes. Each table is an array. */
#pragma once

#include "user/model/reuse/analysis.h"
#include "user/model/reuse/rows.h"
#include "user/model/sampled/estimate.h"

/* How much is shown. */
struct view {
	const GArray *sizes; /* of the miss curve, in lines, as ascending uint64_t; may be null */
	enum bin_choice bins;
	size_t level; /* whose misses make an instruction critical */
};

void document_add_machines(json_t *document, const GArray *machines);
void document_add_analysis(json_t *document, const struct analysis *analysis,
			   const struct view *view);

/* A part of that. @workload is a row that names it. */
void document_add_instructions(json_t *document, json_t *workload, const struct analysis *analysis,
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

/* Rows are joined by their workload's name, so two workloads cannot share one. */
const char *document_unique_name(const json_t *document, const char *name);
