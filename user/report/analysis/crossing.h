/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Where one workload overtakes another. */
#pragma once

#include "user/report/analysis/track.h"

/* Positions count stages. */
struct crossing {
	double stage;
	size_t low, high; /* a 95% interval */
	bool first_falls_behind;
};

/* The logarithm of @a over @b, each summed over the nearest 2% of the stages. */
struct track *log_ratios(const struct track *a, const struct track *b);

/* Their centre at @stage, across the replicates. */
struct estimate log_ratio_at(const struct track *logs, size_t stage);

/* An array of struct crossing, from what log_ratios() gives. */
GArray *crossings_in(const struct track *logs);
