/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Every sample as a row of CSV. */
#pragma once

#include "user/job/measurement.h"

#include <stdio.h>

struct samples_csv;

/*
 * The columns are workload, generation, index, outcome and size; then @events, or with null those
 * of the first measurement; then @labels (may be null). Both lists end with null.
 */
struct samples_csv *samples_csv_new(FILE *stream, const char *const *events,
				    const char *const *labels);
void samples_csv_free(struct samples_csv *csv);
DEFINE_OWNED(samples_csv)

void samples_csv_add(struct samples_csv *csv, const struct measurement *measurement);

/*
 * For a measurement too large to hold: the sample arrays of @slice start at sample @first and hold
 * ->sample_count. @labels fills the last columns.
 */
void samples_csv_add_slice(struct samples_csv *csv, const struct measurement *slice, size_t first,
			   const char *const *labels);
