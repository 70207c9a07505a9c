// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/history.h"

#include "user/base/text.h"
#include "user/results/statistics.h"
#include "user/tune/journal.h"

#include <math.h>

static void evaluation_free(void *data)
{
	struct evaluation *evaluation = data;

	g_free(evaluation->config);
	g_array_unref(evaluation->readings);
	g_free(evaluation);
}

struct history *history_new(struct tunable *subject)
{
	struct history *history = g_new(struct history, 1);

	*history = (struct history){ subject, .evaluations = config_table_new(evaluation_free) };
	return history;
}

void history_free(struct history *history)
{
	g_hash_table_unref(history->evaluations);
	g_free(history);
}

static void summarise(struct evaluation *evaluation, const struct goals *goals)
{
	size_t count = evaluation->readings->len;
	g_autofree double *values = g_new(double, count);

	for (unsigned int goal = 0; goal < goals->count; goal++) {
		for (size_t i = 0; i < count; i++)
			values[i] = goal_signed(&goals->each[goal],
						evaluation_reading(evaluation, i)->values[goal]);
		evaluation->first[goal] = values[0];
		evaluation->median[goal] = quantile(values, count, 0.5);
	}
}

struct evaluation *history_add(struct history *history, const struct config *config,
			       const struct reading *reading)
{
	struct evaluation *evaluation = g_hash_table_lookup(history->evaluations, config);

	if (!evaluation) {
		evaluation = g_new(struct evaluation, 1);
		*evaluation = (struct evaluation){ config_copy(config),
						   g_array_new(false, false, sizeof(*reading)) };
		g_hash_table_insert(history->evaluations, evaluation->config, evaluation);
	}
	g_array_append_vals(evaluation->readings, reading, 1);
	if (!evaluation->failure)
		evaluation->failure = reading->failure;
	if (!evaluation->failure)
		summarise(evaluation, &history->subject->goals);
	return evaluation;
}

static bool take_reading(struct tunable *subject, const struct config *config,
			 struct reading *reading, GError **error)
{
	int64_t start = g_get_monotonic_time();
	double before, after;

	if (!subject->rig)
		return subject->measure(subject, config, reading, error);
	if (!rig_set(subject->rig, subject->space, config, error) ||
	    !rig_joules(subject->rig, ALL_CORES, &before, error) ||
	    !subject->measure(subject, config, reading, error) ||
	    !rig_joules(subject->rig, ALL_CORES, &after, error))
		return false;
	reading->seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
	reading->joules = after - before;
	return true;
}

struct evaluation *history_measure(struct history *history, const struct config *config,
				   GError **error)
{
	const struct goals *goals = &history->subject->goals;
	struct reading reading = { .joules = NAN };

	if (!take_reading(history->subject, config, &reading, error))
		return nullptr;
	for (unsigned int i = 0; i < goals->count && !reading.failure; i++)
		if (!isfinite(reading.values[i]))
			reading.failure = interned("%s has no finite value", goals->each[i].name);
	if (history->journal && !journal_append(history->journal, config, &reading, error))
		return nullptr;
	return history_add(history, config, &reading);
}

struct evaluation *history_evaluate(struct history *history, const struct config *config,
				    GError **error)
{
	struct evaluation *known = g_hash_table_lookup(history->evaluations, config);

	return known ? known : history_measure(history, config, error);
}
