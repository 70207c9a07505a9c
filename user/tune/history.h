/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Every reading taken so far. All searches share it, so that none measures a setting again. */
#pragma once

#include "user/tune/subject/subject.h"

struct evaluation {
	struct config *config;
	GArray *readings;
	/* Minimised. Searches see only the first reading, so that they repeat when resumed. */
	double first[MAX_GOALS], median[MAX_GOALS];
	const char *failure; /* of any reading */
};

static inline const struct reading *evaluation_reading(const struct evaluation *evaluation,
						       size_t index)
{
	return &g_array_index(evaluation->readings, struct reading, index);
}

static inline bool failed_at_first(const struct evaluation *evaluation)
{
	return evaluation_reading(evaluation, 0)->failure;
}

struct history {
	struct tunable *subject;
	struct journal *journal; /* where new readings go; may be null */
	GHashTable *evaluations; /* by config */
};

struct history *history_new(struct tunable *subject);
void history_free(struct history *history);
DEFINE_OWNED(history)

struct evaluation *history_add(struct history *history, const struct config *config,
			       const struct reading *reading);
/* Takes one more reading. */
struct evaluation *history_measure(struct history *history, const struct config *config,
				   GError **error);
/* Measures only what has no reading yet. */
struct evaluation *history_evaluate(struct history *history, const struct config *config,
				    GError **error);
