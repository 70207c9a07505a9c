/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Whether any workload costs more in one results file than it did in another. */
#pragma once

#include "user/base/table.h"
#include "user/results/store.h"

struct regression_options {
	const char *event; /* null for each scenario's own choice */
	double threshold;  /* in percent; NaN for the defaults */
};

struct regressions {
	struct table *table; /* a row for each workload of each scenario, in either file */
	unsigned int compared, dearer, cheaper;
	unsigned int missing; /* only in the old file */
	unsigned int partial; /* compared on fewer seeds than the old file has */
};

/* Fails where nothing can be compared, so that a gate never passes by accident. */
struct regressions *regressions_between(struct store *old, struct store *new,
					const struct regression_options *options, GError **error);
void regressions_free(struct regressions *regressions);
DEFINE_OWNED(regressions)
