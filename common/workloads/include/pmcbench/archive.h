/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What a Pareto archive defines to be measured. OBJECTIVES is defined at compile time, and every
 * objective is minimised.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

void *archive_create(unsigned objectives);

/*
 * The measured operation. False when a member dominates or equals @point; otherwise it copies
 * @point in and removes the members that @point dominates.
 */
bool archive_insert(void *archive, const double *point);

size_t archive_size(const void *archive);

/* Writes every member to @points, in any order. */
void archive_export(const void *archive, double *points);

#ifdef __cplusplus
}
#endif
