// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/race.h"

#include "user/base/option.h"

#define MOST_EVALUATIONS 100000000

/* In the order of SEARCH_NAMES. */
static const struct {
	search_method *method;
	size_t budget;
} searches[] = {
	{ search_guided, DEFAULT_BUDGET }, { search_rs_gde3, MOST_EVALUATIONS },
	{ search_nsga2, DEFAULT_BUDGET },  { search_grid, DEFAULT_BUDGET },
	{ search_random, DEFAULT_BUDGET },
};

static void entrant_clear(void *data)
{
	struct entrant *entrant = data;

	g_clear_pointer(&entrant->attempt, attempt_free);
	g_clear_pointer(&entrant->front, g_ptr_array_unref);
}

static bool enter(struct race *race, char *text, uint64_t budget, GError **error)
{
	static const struct option_spec names = { .value = SEARCH_NAMES };
	static const struct option_spec budgets = { .min = 1, .max = MOST_EVALUATIONS };
	struct entrant entrant = { g_intern_string(g_strstrip(text)) };
	char *colon = strchr(text, ':');
	int choice;

	if (colon)
		*colon = '\0';
	if (!option_choice(&names, text, &choice, error) ||
	    (colon && !option_count(&budgets, colon + 1, &budget, error)))
		return false;
	entrant.method = searches[choice].method;
	entrant.budget = budget ? budget : searches[choice].budget;
	for (size_t run = 0; run < race->runs; run++)
		g_array_append_val(race->entrants, entrant);
	race->searches++;
	return true;
}

struct race *race_new(const char *list, size_t budget, size_t runs, GError **error)
{
	g_auto(GStrv) words = g_strsplit_set(list && *list ? list : "guided", ",\n", -1);
	OWNED(race) race = g_new(struct race, 1);

	*race = (struct race){ 0, runs, g_array_new(false, false, sizeof(struct entrant)),
			       g_ptr_array_new() };
	g_array_set_clear_func(race->entrants, entrant_clear);
	for (char **word = words; *word; word++) {
		if (!enter(race, *word, budget, error)) {
			g_prefix_error(error, "--search: ");
			return nullptr;
		}
	}
	return g_steal_pointer(&race);
}

void race_free(struct race *race)
{
	g_array_unref(race->entrants);
	g_ptr_array_unref(race->evaluated);
	g_clear_pointer(&race->front, g_ptr_array_unref);
	g_free(race);
}

static bool run_entrant(struct entrant *entrant, GError **error)
{
	struct attempt *attempt = entrant->attempt;
	int64_t start = g_get_monotonic_time();

	entrant->method(attempt);
	entrant->thought =
		(double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC - attempt->waited;
	if (!attempt->error)
		return true;
	g_propagate_error(error, g_steal_pointer(&attempt->error));
	return false;
}

/* Adds to @list those of @evaluations that are not in @listed and have too few readings. */
static void gather(GPtrArray *list, GHashTable *listed, const GPtrArray *evaluations,
		   size_t enough_readings)
{
	for (size_t i = 0; i < evaluations->len; i++) {
		struct evaluation *evaluation = evaluations->pdata[i];

		if (evaluation->readings->len < enough_readings &&
		    g_hash_table_add(listed, evaluation))
			g_ptr_array_add(list, evaluation);
	}
}

/* Brings every front up to date, and gives the members that are still in doubt. */
static GPtrArray *find_fronts(struct race *race, unsigned int goals, size_t readings)
{
	g_autoptr(GHashTable) listed = g_hash_table_new(nullptr, nullptr);
	GPtrArray *doubtful = g_ptr_array_new();

	for (size_t i = 0; i < race->entrants->len; i++) {
		struct entrant *entrant = &g_array_index(race->entrants, struct entrant, i);

		g_clear_pointer(&entrant->front, g_ptr_array_unref);
		entrant->front = front_of(entrant->attempt->evaluations, goals);
		gather(doubtful, listed, entrant->front, readings);
	}
	return doubtful;
}

/*
 * Members take turns, a reading each, so that a slow minute falls on all alike. One that was only
 * lucky drops out, and those that it had hidden are measured again in their turn.
 */
static bool confirm(struct race *race, struct history *history, size_t readings,
		    struct observer *observer, GError **error)
{
	for (;;) {
		g_autoptr(GPtrArray) doubtful =
			find_fronts(race, history->subject->goals.count, readings);

		if (!doubtful->len)
			return true;
		for (size_t i = 0; i < doubtful->len; i++) {
			const struct evaluation *member = doubtful->pdata[i];

			if (!observer_progress(observer, "Measuring the front again",
					       (double)i / doubtful->len, error) ||
			    !history_measure(history, member->config, error))
				return false;
		}
	}
}

bool race_run(struct race *race, struct history *history, uint64_t seed, size_t readings,
	      struct observer *observer, GError **error)
{
	g_autoptr(GHashTable) listed = g_hash_table_new(nullptr, nullptr);

	/* The searches take turns too. */
	for (size_t run = 0; run < race->runs; run++) {
		for (size_t search = 0; search < race->searches; search++) {
			struct entrant *entrant = race_entrant(race, search, run);

			entrant->attempt =
				attempt_new(history, entrant->budget, seed + run, observer);
			if (!run_entrant(entrant, error))
				return false;
			gather(race->evaluated, listed, entrant->attempt->evaluations, SIZE_MAX);
		}
	}
	if (!confirm(race, history, readings, observer, error))
		return false;
	race->front = front_of(race->evaluated, history->subject->goals.count);
	return true;
}
