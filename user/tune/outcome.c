// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/outcome.h"

#include "user/base/text.h"
#include "user/results/json.h"
#include "user/tune/score.h"

#include <float.h>
#include <math.h>

static json_t *knobs_row(const struct space *space, const struct config *config)
{
	json_t *row = json_object();

	for (size_t i = 0; i < config->count; i++) {
		const struct level *level = space_value(space, config, i);

		json_object_set_new(row, space_knob(space, i)->name,
				    isnan(level->number) ? json_text(level->text)
							 : json_figure(level->number));
	}
	return row;
}

static json_t *evaluation_row(const struct tunable *subject, const struct evaluation *evaluation)
{
	json_t *row = knobs_row(subject->space, evaluation->config);

	for (size_t i = 0; i < subject->goals.count; i++) {
		const struct goal *goal = &subject->goals.each[i];

		json_object_set_new(row, goal->name,
				    json_figure(goal_signed(goal, evaluation->median[i])));
	}
	return row;
}

static json_t *feasible_rows(const struct tunable *subject, const GPtrArray *evaluations)
{
	json_t *rows = json_array();

	for (size_t i = 0; i < evaluations->len; i++)
		if (!((struct evaluation *)evaluations->pdata[i])->failure)
			json_array_append_new(rows, evaluation_row(subject, evaluations->pdata[i]));
	return rows;
}

json_t *outcome_new(const struct tunable *subject, const struct race *race,
		    const struct evaluation *pick)
{
	return json_pack("{sI, so, so*}", "evaluations", (json_int_t)race->evaluated->len, "front",
			 feasible_rows(subject, race->front), "pick",
			 pick ? evaluation_row(subject, pick) : nullptr);
}

static json_t *rounded(double value)
{
	return json_figure(round(value * 1e6) / 1e6);
}

void outcome_add_scores(json_t *outcome, const struct tunable *subject, const struct race *race,
			const GPtrArray *best)
{
	json_t *rows = json_array();

	for (size_t i = 0; i < race->searches; i++) {
		struct score score = score_search(race, i, best, subject->goals.count);

		json_array_append_new(
			rows,
			json_pack("{ss, so, so, so, so, so, so, so}", "search",
				  race_entrant(race, i, 0)->search, "N", rounded(score.evaluations),
				  "|S|", rounded(score.size), "|S|'", rounded(score.undominated),
				  "V(S)", rounded(score.volume), "share", rounded(score.share),
				  "seconds", rounded(score.seconds), "joules",
				  rounded(score.joules)));
	}
	json_object_set_new(outcome, "searches", rows);
}

void outcome_add_failures(json_t *outcome, const struct tunable *subject, const struct race *race)
{
	json_auto_t *rows = json_array();

	for (size_t i = 0; i < race->evaluated->len; i++) {
		const struct evaluation *evaluation = race->evaluated->pdata[i];
		json_t *row;

		if (!evaluation->failure)
			continue;
		row = knobs_row(subject->space, evaluation->config);
		json_object_set_new(row, "failed because", json_text(evaluation->failure));
		json_array_append_new(rows, row);
	}
	if (json_array_size(rows))
		json_object_set(outcome, "infeasible", rows);
}

void outcome_add_details(json_t *outcome, const struct tunable *subject, const struct race *race)
{
	json_t *rows = json_array();

	for (size_t i = 0; i < subject->goals.count; i++)
		json_array_append_new(rows,
				      json_pack("{ss, sb}", "name", subject->goals.each[i].name,
						"maximised", subject->goals.each[i].maximised));
	json_object_set_new(outcome, "objectives", rows);
	json_object_set_new(outcome, "evaluated", feasible_rows(subject, race->evaluated));
}

/* Jansson has one precision for all numbers: take the shortest that keeps each as it is. */
static void print_json(const json_t *outcome, FILE *stream)
{
	g_autofree char *text = json_dumps(outcome, JSON_REAL_PRECISION(DBL_DIG));
	json_auto_t *read_back = json_loads(text, 0, nullptr);

	json_dumpf(outcome, stream,
		   JSON_REAL_PRECISION(json_equal(outcome, read_back) ? DBL_DIG : DBL_DECIMAL_DIG));
	fputc('\n', stream);
}

static void print_rows(const char *title, const json_t *rows, size_t knobs, FILE *stream)
{
	OWNED(table) table = json_table(rows, knobs);

	fprintf(stream, "%s\n", title);
	table_print(table, stream);
}

static void print_tables(const json_t *outcome, size_t knobs, FILE *stream)
{
	const json_t *front = json_object_get(outcome, "front");
	const json_t *searches = json_object_get(outcome, "searches");
	json_auto_t *picks = json_pack("[O*]", json_object_get(outcome, "pick"));

	print_rows(interned("The front, %zu of %.0f settings:", json_array_size(front),
			    json_figure_at(outcome, "evaluations")),
		   front, knobs, stream);
	if (searches)
		print_rows("", searches, 0, stream);
	if (json_array_size(picks))
		print_rows("\nThe pick:", picks, knobs, stream);
}

void outcome_print(const json_t *outcome, size_t knobs, enum summary_format format, FILE *stream)
{
	OWNED(table) front = json_table(json_object_get(outcome, "front"), 0);

	if (format == FORMAT_JSON)
		print_json(outcome, stream);
	else if (format == FORMAT_CSV)
		table_print_csv(front, stream);
	else
		print_tables(outcome, knobs, stream);
}
