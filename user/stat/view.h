/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Shows a result of stat_count(), on the terminal and in reports. A damaged one shows gaps. */
#pragma once

#include "user/base/table.h"
#include "user/results/summary.h"

/* A breakdown that a result may hold. */
struct stat_part {
	const char *key, *title, *scope;
	const char *labels[4]; /* the members that come before the events */
};

/* Ends with an empty entry. */
extern const struct stat_part stat_parts[];

/* The time and the mode. Interned. */
const char *stat_overview(const json_t *result);

struct table *stat_totals_table(const json_t *result);
struct table *stat_part_table(const json_t *result, const struct stat_part *part);

/* Sentences on the gaps and the warnings. */
GPtrArray *stat_remarks(const json_t *result);

void stat_print(const json_t *result, enum summary_format format, FILE *stream);
