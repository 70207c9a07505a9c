// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/verdict.h"

#include "user/base/text.h"

#include <math.h>
#include <stdlib.h>

const char *cost_unit(const struct measurement *run, const struct series *series)
{
	if (series_is_level(series))
		return interned("%s held", series_unit(series));
	return interned("%s per %s", series_unit(series), operation_noun(run));
}

/* The first of the entrants' own choices that they all counted. */
static void choose_event(struct verdict *verdict, const char *wanted)
{
	for_each(const struct entrant, entrant, verdict->scenario->entrants) {
		for_each(const struct digest, digest, entrant->digests) {
			const struct series *series =
				wanted ? measurement_series(digest->run, wanted)
				       : deciding_series(digest->run);
			OWNED(contest) contest = nullptr;

			if (!series || !series_is_evidence(digest->run, series))
				continue;
			contest = contest_new(verdict->scenario->entrants, series_key(series));
			if (!contest->inputs->len)
				continue;
			verdict->event = series;
			verdict->contest = g_steal_pointer(&contest);
			return;
		}
	}
}

static int by_cost(const void *left, const void *right)
{
	const struct standing *a = left, *b = right;

	if (a->cost.value != b->cost.value)
		return a->cost.value < b->cost.value ? -1 : 1;
	return (int)a->entrant->colour - (int)b->entrant->colour;
}

static void rank(struct verdict *verdict)
{
	verdict->standings = g_new0(struct standing, verdict->scenario->entrants->len);
	for_each(const struct entrant, entrant, verdict->scenario->entrants)
		verdict->standings[verdict->count++] =
			(struct standing){ entrant, contest_cost(verdict->contest, entrant) };
	qsort(verdict->standings, verdict->count, sizeof(*verdict->standings), by_cost);
}

static void compare_with(struct verdict *verdict, const struct entrant *reference)
{
	g_autofree double *p_values = g_new(double, verdict->count);

	verdict->reference = reference;
	for (size_t i = 0; i < verdict->count; i++) {
		struct standing *standing = &verdict->standings[i];

		if (standing->entrant == reference)
			standing->comparison =
				(struct comparison){ FINDING_EQUAL, { 1, NAN, NAN }, NAN, NAN };
		else
			standing->comparison =
				contest_compare(verdict->contest, standing->entrant, reference);
		p_values[i] = standing->comparison.p;
	}
	holm_adjust(p_values, verdict->count);
	for (size_t i = 0; i < verdict->count; i++)
		verdict->standings[i].comparison.p = p_values[i];
}

static char *winning_sentence(const struct verdict *verdict)
{
	const struct standing *second = &verdict->standings[1];
	struct interval ratio = second->comparison.ratio;
	g_autofree char *spread = nullptr;

	if (isnan(ratio.value))
		return g_strdup_printf("%s wins on %s.", verdict->winner->label,
				       verdict->event->name);
	if (ratio.low < ratio.high)
		spread = g_strdup_printf(" (%s to %s)", readable(ratio.low).text,
					 readable(ratio.high).text);
	if (ratio.value < 1 + NOISE_MARGIN)
		return g_strdup_printf("%s wins on %s: %s costs %.2g%% more.",
				       verdict->winner->label, verdict->event->name,
				       second->entrant->label, 100 * (ratio.value - 1));
	return g_strdup_printf("%s wins on %s: %s%s costs %s times as much%s.",
			       verdict->winner->label, verdict->event->name,
			       verdict->count > 2 ? "the runner-up " : "", second->entrant->label,
			       readable(ratio.value).text, spread ? spread : "");
}

/* With the cheapest as the reference. */
static char *conclude(struct verdict *verdict)
{
	const struct standing *first = verdict->standings;
	g_autoptr(GString) level = g_string_new(nullptr);
	bool equal = true;

	if (verdict->count == 1)
		return g_strdup_printf("%s takes %s %s.", first->entrant->label,
				       readable(first->cost.value).text,
				       cost_unit(first->entrant->run, verdict->event));
	for (const struct standing *other = first + 1; other < first + verdict->count; other++) {
		if (other->comparison.finding == FINDING_UNKNOWN)
			return g_strdup(
				"No verdict: one repeat gives no interval. Use --repeat 5.");
		if (other->comparison.finding == FINDING_DEARER)
			continue;
		g_string_append_printf(level, "%s%s", level->len ? ", " : "",
				       other->entrant->label);
		equal &= other->comparison.finding == FINDING_EQUAL;
	}
	if (level->len)
		return g_strdup_printf("No clear difference in %s between %s and %s%s.",
				       verdict->event->name, first->entrant->label, level->str,
				       equal ? ": the counts are equal" : "");
	verdict->winner = first->entrant;
	return winning_sentence(verdict);
}

static char *excuse(const struct scenario *scenario, const char *event)
{
	if (scenario->run->machine.emulated)
		return g_strdup(
			"No verdict: of emulated counts, only instructions and costs such as comparisons are evidence.");
	return g_strdup_printf("No verdict: there is no input on which every workload counted %s.",
			       event ? event : "the same event");
}

struct verdict *verdict_new(const struct scenario *scenario, const char *event,
			    const char *baseline)
{
	struct verdict *verdict = g_new0(struct verdict, 1);

	verdict->scenario = scenario;
	choose_event(verdict, event);
	if (!verdict->event) {
		verdict->sentence = excuse(scenario, event);
		return verdict;
	}
	rank(verdict);
	compare_with(verdict, verdict->standings[0].entrant);
	verdict->sentence = conclude(verdict);
	if (scenario_entrant(scenario, baseline))
		compare_with(verdict, scenario_entrant(scenario, baseline));
	return verdict;
}

void verdict_free(struct verdict *verdict)
{
	g_clear_pointer(&verdict->contest, contest_free);
	g_free(verdict->standings);
	g_free(verdict->sentence);
	g_free(verdict);
}

const char *verdict_unit(const struct verdict *verdict)
{
	return interned("%s%s", verdict->scenario->run->machine.emulated ? "emulated " : "",
			cost_unit(verdict->scenario->run, verdict->event));
}

bool verdict_has_intervals(const struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->count; i++)
		if (verdict->standings[i].cost.low < verdict->standings[i].cost.high)
			return true;
	return false;
}

const char *verdict_basis(const struct verdict *verdict)
{
	unsigned int seeds = verdict->contest->inputs->len;

	if (!verdict_has_intervals(verdict))
		return verdict_unit(verdict);
	return interned("%s, with 95%% intervals from %s", verdict_unit(verdict),
			seeds > 1 ? interned("%u seeds", seeds) : "the repeats");
}

void table_interval(struct table *table, struct interval interval)
{
	table_number(table, interval.value);
	table_range(table, interval.low, interval.high);
}

struct table *verdict_table_new(const struct verdict *verdict, const char *cost_heading)
{
	struct table *table = table_new("workload");

	table_column(table, cost_heading, true);
	table_column(table, "interval", false);
	if (verdict->count > 1) {
		table_column(table, "ratio", true);
		table_column(table, "interval", false);
	}
	return table;
}

void verdict_table_row(struct table *table, const struct verdict *verdict,
		       const struct standing *standing)
{
	table_cell(table, "%s", standing->entrant->label);
	table_interval(table, standing->cost);
	if (verdict->count > 1)
		table_interval(table, standing->comparison.ratio);
}
