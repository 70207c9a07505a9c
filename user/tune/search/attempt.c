// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/search/attempt.h"

#define MOST_REDRAWS 1000

struct attempt *attempt_new(struct history *history, size_t budget, uint64_t seed,
			    struct observer *observer)
{
	const struct space *space = history->subject->space;
	struct attempt *attempt = g_new(struct attempt, 1);

	*attempt = (struct attempt){
		.history = history,
		.space = space,
		.goals = history->subject->goals.count,
		.budget = space->listed ? MIN(budget, space->listed->len) : budget,
		.random = random_seeded(seed),
		.observer = observer,
		.evaluations = g_ptr_array_new(),
		.seen = config_table_new(nullptr),
		.front = front_new(history->subject->goals.count, BY_FIRST),
	};
	return attempt;
}

void attempt_free(struct attempt *attempt)
{
	g_ptr_array_unref(attempt->evaluations);
	g_hash_table_unref(attempt->seen);
	front_free(attempt->front);
	g_clear_error(&attempt->error);
	g_free(attempt);
}

bool attempt_is_over(const struct attempt *attempt)
{
	return attempt->error || attempt->evaluations->len >= attempt->budget;
}

const struct evaluation *attempt_evaluate(struct attempt *attempt, const struct config *config)
{
	struct evaluation *evaluation = g_hash_table_lookup(attempt->seen, config);
	int64_t start = g_get_monotonic_time();

	if (evaluation || attempt_is_over(attempt))
		return evaluation;
	if (observer_progress(attempt->observer, "Searching",
			      (double)attempt->evaluations->len / attempt->budget, &attempt->error))
		evaluation = history_evaluate(attempt->history, config, &attempt->error);
	if (!evaluation)
		return nullptr;
	attempt->waited += (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
	g_ptr_array_add(attempt->evaluations, evaluation);
	g_hash_table_insert(attempt->seen, evaluation->config, evaluation);
	attempt->improvements += front_offer(attempt->front, evaluation);
	return evaluation;
}

bool attempt_draw(struct attempt *attempt)
{
	g_autofree struct config *config = config_new(attempt->space->knobs->len);

	/* A list is sure to hold another, since the budget is no longer than it. */
	for (size_t draw = 0; attempt->space->listed || draw < MOST_REDRAWS; draw++) {
		if (attempt_is_over(attempt) ||
		    !space_draw(attempt->space, &attempt->random, config))
			break;
		if (!attempt_has_seen(attempt, config))
			return attempt_evaluate(attempt, config);
	}
	return false;
}
