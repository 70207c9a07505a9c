/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A document's findings as tables for people, the same on a terminal and in the report. */
#pragma once

#include "user/base/table.h"

#include <jansson.h>

/* @table is null for a paragraph. One with no rows is never shown. */
typedef void table_viewer(void *viewer, const char *text, const struct table *table);

/* Misses, rankings, critical instructions and the estimate. */
void tables_show_findings(const json_t *document, table_viewer *show, void *viewer);

/* The histogram and the miss curve, which the report draws instead. */
void tables_show_curves(const json_t *document, table_viewer *show, void *viewer);

/* For programs: the misses at each level, or else the miss curve, or else the estimate. */
struct table *tables_main(const json_t *document);
