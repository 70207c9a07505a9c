/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* One run of one search: the settings that it has asked for, within its budget. */
#pragma once

#include "user/tune/front.h"

struct attempt {
	struct history *history;
	const struct space *space;
	unsigned int goals;
	size_t budget;
	struct random random;
	struct observer *observer;

	GPtrArray *evaluations; /* in the order asked for, each once */
	GHashTable *seen;	/* their configs */
	struct front *front;	/* by first readings */
	size_t improvements;	/* how many have entered it */
	double waited;		/* seconds spent measuring, in this process */
	GError *error;
};

struct attempt *attempt_new(struct history *history, size_t budget, uint64_t seed,
			    struct observer *observer);
void attempt_free(struct attempt *attempt);
DEFINE_OWNED(attempt)

/* Whether the budget or the space is spent, or ->error is set. */
bool attempt_is_over(const struct attempt *attempt);

static inline bool attempt_has_seen(const struct attempt *attempt, const struct config *config)
{
	return g_hash_table_contains(attempt->seen, config);
}

/* @config must be allowed. One that was seen before is free. Null once the attempt is over. */
const struct evaluation *attempt_evaluate(struct attempt *attempt, const struct config *config);

/* Evaluates a new setting, drawn at random. False if it finds none. */
bool attempt_draw(struct attempt *attempt);

/* The searches. Each spends the attempt, or as much of it as it has use for. */
typedef void search_method(struct attempt *attempt);
search_method search_guided, search_rs_gde3, search_nsga2, search_grid, search_random;
