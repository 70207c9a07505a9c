// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/regression.h"

#include "user/results/load.h"
#include "user/results/verdict.h"

#include <math.h>

/* Runs at different times differ by more than the interleaved repeats of one run do. */
#define DRIFT_MARGIN 0.05

static const struct scenario *twin_of(const struct study *study, const struct scenario *scenario)
{
	for_each(const struct scenario, twin, study->scenarios)
		if (twin->task == scenario->task && twin->machine == scenario->machine)
			return twin;
	return nullptr;
}

/* Names tell only what varies within a file, so equal options go before an equal name. */
static const struct entrant *counterpart(const struct study *study, const struct scenario *scenario,
					 const struct entrant *entrant)
{
	const struct scenario *twin = twin_of(study, scenario);
	const char *name = entrant->name;

	if (!twin)
		return nullptr;
	for_each(const struct entrant, other, twin->entrants)
		if (same_variant(other->run, entrant->run))
			name = other->name;
	return scenario_entrant(twin, name);
}

/* A file may hold several builds of a workload. */
static bool is_newest(const struct scenario *scenario, const struct entrant *entrant)
{
	return scenario_entrant(scenario, entrant->name) == entrant;
}

static void start_row(struct table *table, const struct scenario *scenario,
		      const struct entrant *entrant, const char *unit)
{
	table_cell(table, "%s%s%s", entrant->name, *scenario->label ? ", " : "", scenario->label);
	table_cell(table, "%s%s", scenario->run->machine.emulated && *unit ? "emulated " : "",
		   unit);
}

static void add_unmatched(struct table *table, const struct scenario *scenario,
			  const struct entrant *entrant, const char *finding)
{
	start_row(table, scenario, entrant, "");
	table_number(table, NAN);
	table_number(table, NAN);
	table_interval(table, (struct interval){ NAN, NAN, NAN });
	table_cell(table, "%s", finding);
}

static bool leaves_out_seeds(const struct contest *contest, const struct entrant *entrant)
{
	for_each(const struct digest, digest, entrant->digests)
		if (!g_ptr_array_find(contest->inputs, digest_input(digest), nullptr))
			return true;
	return false;
}

static bool add_pair(struct regressions *regressions, const struct scenario *scenario,
		     const struct entrant *old, const struct entrant *new,
		     const struct regression_options *options, GError **error)
{
	g_autoptr(GPtrArray) entrants = g_ptr_array_new();
	struct scenario pair = *scenario;
	OWNED(verdict) verdict = nullptr;
	struct comparison comparison;
	struct contest *contest;

	pair.entrants = entrants;
	g_ptr_array_add(entrants, (void *)old);
	g_ptr_array_add(entrants, (void *)new);
	verdict = verdict_new(&pair, options->event, nullptr);
	contest = verdict->contest;
	if (!contest)
		return reject(error, "cannot compare %s. %s", new->name, verdict->sentence);
	contest->margin = isnan(options->threshold) ? DRIFT_MARGIN : options->threshold / 100;
	contest->exact_margin = isnan(options->threshold) ? 0 : contest->margin;
	comparison = contest_compare(contest, new, old);
	if (comparison.finding == FINDING_UNKNOWN)
		return reject(error,
			      "cannot compare %s: one repeat gives no interval; use --repeat 5",
			      new->name);
	regressions->compared++;
	regressions->partial += leaves_out_seeds(contest, old);
	regressions->dearer += comparison.finding == FINDING_DEARER;
	regressions->cheaper += comparison.finding == FINDING_CHEAPER;
	start_row(regressions->table, scenario, new, cost_unit(new->run, verdict->event));
	table_number(regressions->table, contest_cost(contest, old).value);
	table_number(regressions->table, contest_cost(contest, new).value);
	table_interval(regressions->table, comparison.ratio);
	table_cell(regressions->table, "%s", finding_names[comparison.finding]);
	return true;
}

static bool compare_studies(struct regressions *regressions, const struct study *old,
			    const struct study *new, const struct regression_options *options,
			    GError **error)
{
	for_each(const struct scenario, scenario, new->scenarios) {
		for_each(const struct entrant, entrant, scenario->entrants) {
			const struct entrant *former = counterpart(old, scenario, entrant);

			if (!is_newest(scenario, entrant))
				continue;
			if (!former)
				add_unmatched(regressions->table, scenario, entrant,
					      "only in the new");
			else if (!add_pair(regressions, scenario, former, entrant, options, error))
				return false;
		}
	}
	for_each(const struct scenario, scenario, old->scenarios) {
		for_each(const struct entrant, entrant, scenario->entrants) {
			if (!is_newest(scenario, entrant) || counterpart(new, scenario, entrant))
				continue;
			add_unmatched(regressions->table, scenario, entrant, "only in the old");
			regressions->missing++;
		}
	}
	return regressions->compared ||
	       reject(error,
		      "the files share no workload with the same input, options, backend and CPU model");
}

struct regressions *regressions_between(struct store *old, struct store *new,
					const struct regression_options *options, GError **error)
{
	g_autoptr(GPtrArray) old_runs = load_digests(old, error);
	g_autoptr(GPtrArray) new_runs = old_runs ? load_digests(new, error) : nullptr;
	OWNED(study) before = new_runs ? study_new(old_runs) : nullptr;
	OWNED(study) after = new_runs ? study_new(new_runs) : nullptr;
	OWNED(regressions) regressions = g_new0(struct regressions, 1);

	regressions->table = table_new("workload|unit|>old|>new|>ratio|interval|finding");
	if (!new_runs || !compare_studies(regressions, before, after, options, error))
		return nullptr;
	return g_steal_pointer(&regressions);
}

void regressions_free(struct regressions *regressions)
{
	table_free(regressions->table);
	g_free(regressions);
}
