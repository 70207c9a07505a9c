// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Single operations: their cost by outcome, the tail, and the costliest of them. */
#include "user/report/dossier.h"

#include <math.h>

#define COSTLIEST 3 /* of each workload */
#define RANK_STEP 1.25

struct exhibits {
	struct figure *outcomes, *tail;
	struct table *quantiles, *costliest;
};

static void add_outcome(struct exhibits *exhibits, const struct entrant *entrant,
			const char *outcome, double *values, size_t count)
{
	static const double shares[] = { 0.5, 0.99, 0.999, 1 };
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += values[i];
	table_cell(exhibits->quantiles, "%s", entrant->label);
	table_cell(exhibits->quantiles, "%s", outcome);
	table_number(exhibits->quantiles, count);
	table_number(exhibits->quantiles, sum / count);
	for (size_t i = 0; i < G_N_ELEMENTS(shares); i++)
		table_number(exhibits->quantiles, quantile(values, count, shares[i]));
}

static void add_outcomes(struct exhibits *exhibits, const struct entrant *entrant,
			 const struct measurement *run, const double *values, double *scratch)
{
	struct curve *curve =
		figure_curve(exhibits->outcomes, entrant->label, MARK_POINTS, entrant->colour);

	for (int outcome = 0; outcome < OUTCOMES; outcome++) {
		double column = axis_category(&exhibits->outcomes->x, outcome_names[outcome]);
		size_t count = 0;

		for (size_t i = 0; i < run->sample_count; i++)
			if (run->outcomes[i] == outcome && !isnan(values[i]))
				scratch[count++] = values[i];
		if (!count)
			continue;
		add_outcome(exhibits, entrant, outcome_names[outcome], scratch, count);
		curve_add_range(curve, column, quantile(scratch, count, 0.5),
				quantile(scratch, count, 0.25), quantile(scratch, count, 0.75));
	}
}

/* Each step works on only the dearer part that the last one left, so all take linear time. */
static void add_tail(struct figure *tail, const struct entrant *entrant, double *values,
		     size_t count)
{
	struct curve *curve = figure_curve(tail, entrant->label, MARK_LINE, entrant->colour);

	for (size_t left = count, rank = count / 2; rank; left = rank, rank /= RANK_STEP) {
		select_rank(values + count - left, left, left - rank);
		curve_add(curve, (double)count / rank, values[count - rank]);
	}
}

static const char *isolating_command(const struct measurement *run, size_t sample)
{
	static const char *const omitted[] = { "per", "repeat", "warmup", nullptr };
	g_autofree char *options = measurement_options(run, omitted);
	g_autofree char *workload = shell_word(run->source ? run->source : run->workload);

	return interned("pmcctl run %s %s --at %zu", workload, options, sample);
}

static void add_costliest(struct table *table, const struct entrant *entrant,
			  const struct measurement *run, double *values)
{
	for (int place = 0; place < COSTLIEST; place++) {
		size_t dearest = 0;

		for (size_t i = 0; i < run->sample_count; i++)
			if (values[i] > values[dearest] || isnan(values[dearest]))
				dearest = i;
		if (isnan(values[dearest]))
			return;
		table_cell(table, "%s", entrant->label);
		table_number(table, values[dearest]);
		table_cell(table, "%s", outcome_names[run->outcomes[dearest]]);
		table_number(table, run->sizes[dearest]);
		table_cell(table, "%s", isolating_command(run, dearest));
		values[dearest] = NAN;
	}
}

static void add_entrant(struct exhibits *exhibits, struct dossier *dossier,
			const struct verdict *verdict, const struct entrant *entrant)
{
	OWNED(measurement) run = dossier_samples(dossier, verdict, entrant);
	g_autofree double *scratch = nullptr;
	double *values;
	size_t count;

	if (!run || !run->outcomes || !run->sample_count)
		return;
	scratch = allocate_array(run->sample_count, sizeof(*scratch), "the tail", &dossier->error);
	if (!scratch)
		return;
	values = measurement_series(run, verdict->contest->event)->values;
	add_outcomes(exhibits, entrant, run, values, scratch);
	count = drop_gaps(values, run->sample_count, scratch);
	add_outcome(exhibits, entrant, "all", scratch, count);
	add_tail(exhibits->tail, entrant, scratch, count);
	add_costliest(exhibits->costliest, entrant, run, values);
}

static void write_scenario(struct dossier *dossier, const struct verdict *verdict)
{
	const char *unit = cost_unit(verdict->scenario->run, verdict->event);
	struct axis cost = { unit, SCALE_LOG };
	OWNED(figure) outcomes = figure_new("Cost by outcome", (struct axis){ "outcome" }, cost);
	OWNED(figure)
	tail = figure_new("The tail", (struct axis){ "one insert in", SCALE_LOG }, cost);
	OWNED(table)
	quantiles = table_new("workload|outcome|>inserts|>mean|>median|>p99|>p99.9|>max");
	OWNED(table) costliest = table_new("workload|>cost|outcome|>archive size|command");
	struct exhibits exhibits = { outcomes, tail, quantiles, costliest };
	struct page *page = dossier->page;

	for_each(const struct entrant, entrant, verdict->scenario->entrants)
		add_entrant(&exhibits, dossier, verdict, entrant);
	if (verdict->contest->inputs->len > 1)
		page_note(page, "These are the inserts of the first seed.");
	page_figure(page, outcomes, "Medians and quartiles.");
	page_figure(page, tail, "One insert in so many costs at least this much.");
	page_table(page, interned("By outcome, in %s", unit), quantiles);
	page_commands(page, "The costliest inserts", costliest);
}

void write_inserts(struct dossier *dossier)
{
	page_section(dossier->page, "Inserts");
	for_each(const struct verdict, verdict, dossier->detailed) {
		if (!verdict->count || !has_course(verdict->scenario->run))
			continue;
		dossier_subject(dossier, verdict->scenario);
		if (verdict->scenario->run->per == PER_INSERT)
			write_scenario(dossier, verdict);
		else
			page_missing(dossier->page,
				     "Cost by outcome, the tail and the costliest inserts",
				     "--per insert");
	}
}
