// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The default search: Bayesian optimisation of the hypervolume. Each round fits a model to each
 * objective and draws a pool of candidates, then measures the most promising, one at a time.
 */
#include "user/tune/search/gain.h"
#include "user/tune/search/pool.h"

#include <math.h>

#define OPENING 10	  /* settings that are measured before there is a model */
#define OPENING_DRAWS 128 /* for each of them */
#define ROUND_SHARE 8	  /* a round adds one part in so many to the evaluations */
#define LONGEST_ROUND 128 /* evaluations */
#define MOST_REMEMBERED 512
#define HOPEFULS 128

struct guide {
	struct attempt *attempt;
	struct model models[MAX_GOALS + 1]; /* the one after the objectives is of failure */
	GPtrArray *hopefuls; /* the configs that the last round would have tried next */
};

struct round {
	GPtrArray *pool; /* of configs: those that are remembered, then the candidates */
	struct features *features;
	struct forecast *forecasts[MAX_GOALS + 1];
	GArray *candidates;
};

static void round_clear(struct round *round)
{
	for (size_t i = 0; i < G_N_ELEMENTS(round->forecasts); i++)
		g_clear_pointer(&round->forecasts[i], forecast_free);
	g_clear_pointer(&round->features, features_free);
	g_ptr_array_unref(round->pool);
	g_array_unref(round->candidates);
}

static size_t knobs_apart(const struct config *config, const struct evaluation *evaluation)
{
	size_t count = 0;

	for (size_t i = 0; i < config->count; i++)
		count += config->level[i] != evaluation->config->level[i];
	return count;
}

/* Of some random settings, measures the least like any so far, so that rare values get a turn. */
static bool measure_unlike(struct attempt *attempt)
{
	g_autofree struct config *drawn = config_new(attempt->space->knobs->len);
	g_autofree struct config *best = nullptr;
	double least = INFINITY;

	for (int draw = 0;
	     draw < OPENING_DRAWS && space_draw(attempt->space, &attempt->random, drawn); draw++) {
		double likeness = 0;

		for (size_t i = 0; i < attempt->evaluations->len; i++)
			likeness +=
				pow(2.0 / 3, knobs_apart(drawn, attempt->evaluations->pdata[i]));
		if (likeness < least && !attempt_has_seen(attempt, drawn)) {
			least = likeness;
			g_free(best);
			best = config_copy(drawn);
		}
	}
	return best ? attempt_evaluate(attempt, best) != nullptr : attempt_draw(attempt);
}

/* What the model at @index learns from @evaluation; NaN for nothing. */
static double lesson(const struct evaluation *evaluation, size_t index, unsigned int goals)
{
	if (index == goals)
		return failed_at_first(evaluation);
	return failed_at_first(evaluation) ? NAN : evaluation->first[index];
}

/* All the evaluations, or of too many a fair sample that favours the front. */
static GPtrArray *remember(struct attempt *attempt)
{
	g_autoptr(GHashTable) taken = g_hash_table_new(nullptr, nullptr);
	GPtrArray *remembered;

	if (attempt->evaluations->len <= MOST_REMEMBERED)
		return g_ptr_array_copy(attempt->evaluations, nullptr, nullptr);
	remembered = g_ptr_array_new();
	for (size_t draw = 0; remembered->len < MOST_REMEMBERED; draw++) {
		const GPtrArray *from = draw % 2 ? attempt->evaluations : attempt->front->members;
		void *evaluation = from->pdata[random_below(&attempt->random, from->len)];

		if (g_hash_table_add(taken, evaluation))
			g_ptr_array_add(remembered, evaluation);
	}
	return remembered;
}

static struct forecast *train(struct guide *guide, size_t index, const GPtrArray *remembered,
			      const struct features *features)
{
	g_autofree double *values = g_new(double, remembered->len);
	struct forecast *forecast;
	bool informative = index < guide->attempt->goals;

	for (size_t i = 0; i < remembered->len; i++) {
		values[i] = lesson(remembered->pdata[i], index, guide->attempt->goals);
		informative |= values[i] != 0;
	}
	if (!informative)
		return nullptr;
	model_fit(&guide->models[index], features, values, remembered->len);
	forecast = forecast_new(&guide->models[index], features);
	for (size_t i = 0; i < remembered->len; i++)
		if (!isnan(values[i]))
			forecast_observe(forecast, i, values[i]);
	return forecast;
}

static void open_round(struct guide *guide, struct round *round)
{
	struct attempt *attempt = guide->attempt;
	g_autoptr(GPtrArray) remembered = remember(attempt);

	round->pool = g_ptr_array_new_with_free_func(g_free);
	round->candidates = g_array_new(false, false, sizeof(struct candidate));
	for (size_t i = 0; i < remembered->len; i++)
		g_ptr_array_add(round->pool,
				config_copy(((struct evaluation *)remembered->pdata[i])->config));
	pool_fill(round->pool, attempt, guide->hopefuls);
	for (struct candidate next = { remembered->len }; next.point < round->pool->len;
	     next.point++)
		g_array_append_val(round->candidates, next);
	round->features = features_new(attempt->space, round->pool);
	for (size_t i = 0; i <= attempt->goals; i++)
		round->forecasts[i] = train(guide, i, remembered, round->features);
}

static bool borders_front(const struct config *config, const GPtrArray *front)
{
	for (size_t i = 0; i < front->len; i++)
		if (knobs_apart(config, front->pdata[i]) == 1)
			return true;
	return false;
}

/*
 * Brings forward the candidates that are one knob away from the front, and counts them. Effects
 * too small or too local for the models to learn still carry over to a neighbour.
 */
static size_t gather_neighbours(const struct attempt *attempt, struct round *round)
{
	struct candidate *candidates = (struct candidate *)round->candidates->data;
	size_t count = 0;

	for (size_t i = 0; i < round->candidates->len; i++) {
		struct candidate candidate = candidates[i];

		if (borders_front(round->pool->pdata[candidate.point], attempt->front->members)) {
			candidates[i] = candidates[count];
			candidates[count++] = candidate;
		}
	}
	return count;
}

/* Gives whether the round's models still serve. */
static bool measure_best(struct attempt *attempt, struct round *round)
{
	struct candidate *candidates = (struct candidate *)round->candidates->data;
	size_t neighbours = attempt->evaluations->len % 2 ? gather_neighbours(attempt, round) : 0;
	const struct evaluation *evaluation;
	size_t point;

	gain_rank(attempt, round->forecasts, candidates,
		  neighbours ? neighbours : round->candidates->len);
	point = candidates->point;
	g_array_remove_index(round->candidates, 0);
	evaluation = attempt_evaluate(attempt, round->pool->pdata[point]);
	if (!evaluation || (failed_at_first(evaluation) && !round->forecasts[attempt->goals]))
		return false;
	for (size_t i = 0; i <= attempt->goals; i++)
		if (round->forecasts[i] && !isnan(lesson(evaluation, i, attempt->goals)))
			forecast_observe(round->forecasts[i], point,
					 lesson(evaluation, i, attempt->goals));
	return round->candidates->len && !attempt_is_over(attempt);
}

/* False when there is nothing left to try. */
static bool play_round(struct guide *guide)
{
	struct round round [[gnu::cleanup(round_clear)]] = {};
	size_t length = MIN(guide->attempt->evaluations->len / ROUND_SHARE, LONGEST_ROUND);

	open_round(guide, &round);
	if (!round.candidates->len)
		return false;
	while (measure_best(guide->attempt, &round) && length-- > 1)
		;
	g_ptr_array_set_size(guide->hopefuls, 0);
	for (size_t i = 0; i < MIN(round.candidates->len, HOPEFULS); i++) {
		size_t point = g_array_index(round.candidates, struct candidate, i).point;

		g_ptr_array_add(guide->hopefuls, config_copy(round.pool->pdata[point]));
	}
	return true;
}

void search_guided(struct attempt *attempt)
{
	g_autoptr(GPtrArray) hopefuls = g_ptr_array_new_with_free_func(g_free);
	struct guide guide = { attempt, .hopefuls = hopefuls };

	if (attempt->space->listed && attempt->budget == attempt->space->listed->len) {
		search_grid(attempt);
		return;
	}
	while (attempt->evaluations->len < MIN(OPENING, attempt->budget / 2))
		if (!measure_unlike(attempt))
			return;
	while (!attempt->front->members->len)
		if (!attempt_draw(attempt))
			return;
	while (!attempt_is_over(attempt) && play_round(&guide))
		;
	for (size_t i = 0; i < G_N_ELEMENTS(guide.models); i++)
		model_clear(&guide.models[i]);
}
