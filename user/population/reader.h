/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Reads a population file: which columns are objectives, and where generations and runs start. */
#pragma once

#include "user/population/population.h"

/* Fills the empty @population, and appends to @note what the columns and blocks were taken for. */
bool reader_load(struct population *population, const struct population_source *source,
		 GString *note, struct observer *observer, GError **error);
