/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What came of tuning, as the JSON that is printed and stored, and as tables. */
#pragma once

#include "user/results/summary.h"
#include "user/tune/race.h"

/* Only "evaluations" and "front", and "pick" unless @pick is null. */
json_t *outcome_new(const struct tunable *subject, const struct race *race,
		    const struct evaluation *pick);
/* Adds "searches", which are scored against the front @best. */
void outcome_add_scores(json_t *outcome, const struct tunable *subject, const struct race *race,
			const GPtrArray *best);
/* Adds "infeasible", if any setting was. */
void outcome_add_failures(json_t *outcome, const struct tunable *subject, const struct race *race);
/* Adds what a report needs: "objectives" and "evaluated". */
void outcome_add_details(json_t *outcome, const struct tunable *subject, const struct race *race);

void outcome_print(const json_t *outcome, size_t knobs, enum summary_format format, FILE *stream);
