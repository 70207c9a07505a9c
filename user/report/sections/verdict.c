// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The ranking of each scenario, and who wins most of them. */
#include "user/report/dossier.h"

#include <math.h>

#define SMALLEST_P 0.0001

static void add_test(struct table *table, const struct verdict *verdict,
		     const struct standing *standing)
{
	const struct comparison *comparison = &standing->comparison;

	if (comparison->p < SMALLEST_P)
		table_cell(table, "< %g", SMALLEST_P);
	else
		table_number(table, comparison->p);
	table_number(table, comparison->effect);
	table_cell(table, "%s",
		   standing->entrant == verdict->reference ? "reference"
							   : finding_names[comparison->finding]);
}

/* N pairs all fall on one side with a chance of 2 in 2^N, which Holm multiplies by the tests. */
static const char *describe_tests(const struct verdict *verdict)
{
	unsigned int seeds = verdict->contest->inputs->len;
	unsigned int needed = floor(log2(2.0 * (verdict->count - 1) / (1 - CONFIDENCE))) + 1;
	const char *warning = interned(
		" Findings follow the intervals: p cannot go below 0.05 with fewer than %u seeds.",
		needed);

	return interned(" Ratios and tests are against %s.%s", verdict->reference->label,
			seeds > 1 && seeds < needed ? warning : "");
}

static void write_ranking(struct page *page, const struct verdict *verdict)
{
	OWNED(table) table = verdict_table_new(verdict, verdict_unit(verdict));
	bool paired = verdict->contest->inputs->len > 1, has_rivals = verdict->count > 1;

	if (has_rivals) {
		table_column(table, paired ? "p (Wilcoxon, Holm)" : "p (Yuen, Holm)", true);
		table_column(table, paired ? "rank-biserial r" : "Cliff's delta", true);
		table_column(table, "finding", false);
	}
	for (size_t i = 0; i < verdict->count; i++) {
		verdict_table_row(table, verdict, &verdict->standings[i]);
		if (has_rivals)
			add_test(table, verdict, &verdict->standings[i]);
	}
	page_captioned_table(page, "Ranking", table,
			     interned("Costs are %s.%s", verdict_basis(verdict),
				      has_rivals ? describe_tests(verdict) : ""));
}

static void draw_ranking(struct page *page, const struct verdict *verdict)
{
	OWNED(figure)
	figure = figure_new("Cost",
			    (struct axis){ cost_unit(verdict->scenario->run, verdict->event) },
			    (struct axis){ "" });

	for (size_t i = 0; i < verdict->count; i++) {
		const struct standing *standing = &verdict->standings[i];
		double row = axis_category(&figure->y, standing->entrant->label);

		curve_add_range(figure_curve(figure, "", MARK_BARS, standing->entrant->colour),
				standing->cost.value, row, standing->cost.low, standing->cost.high);
	}
	page_figure(page, figure,
		    verdict_has_intervals(verdict)
			    ? "Shorter is better. Whiskers are 95% intervals."
			    : "Shorter is better.");
}

static void write_overview(struct page *page, const GPtrArray *verdicts)
{
	OWNED(table)
	table = table_new(">scenario|settings|winner|>cost|unit|runner-up|>ratio|interval");

	for_each(const struct verdict, verdict, verdicts) {
		const struct standing *first = verdict->standings;
		struct interval lead = { NAN, NAN, NAN };

		if (verdict->count > 1)
			lead = contest_compare(verdict->contest, first[1].entrant, first->entrant)
				       .ratio;
		table_number(table, verdict->scenario->number);
		table_cell(table, "%s", verdict->scenario->label);
		if (verdict->winner || verdict->count == 1)
			table_cell(table, "%s", first->entrant->label);
		else
			table_cell(table, verdict->count ? "no clear winner" : "no verdict");
		table_number(table, verdict->count ? first->cost.value : NAN);
		table_cell(table, "%s", verdict->count ? verdict_unit(verdict) : "");
		table_cell(table, "%s", verdict->winner ? first[1].entrant->label : "");
		table_interval(table, lead);
	}
	page_table(page, "Winners", table);
}

static unsigned int wins_of(const GPtrArray *verdicts, const char *label)
{
	unsigned int wins = 0;

	for_each(const struct verdict, verdict, verdicts)
		wins += verdict->winner && verdict->winner->label == label;
	return wins;
}

static int by_wins(const void *left, const void *right, void *verdicts)
{
	return (int)wins_of(verdicts, *(const char *const *)right) -
	       (int)wins_of(verdicts, *(const char *const *)left);
}

static void write_tally(struct page *page, GPtrArray *verdicts)
{
	g_autoptr(GPtrArray) winners = g_ptr_array_new();
	g_autoptr(GString) tally = g_string_new(nullptr);
	unsigned int contested = 0, undecided = 0;

	for_each(const struct verdict, verdict, verdicts) {
		contested += verdict->count > 1;
		undecided += verdict->count > 1 && !verdict->winner;
		if (verdict->winner && !g_ptr_array_find(winners, verdict->winner->label, nullptr))
			g_ptr_array_add(winners, (void *)verdict->winner->label);
	}
	g_ptr_array_sort_with_data(winners, by_wins, verdicts);
	for_each(const char, label, winners)
		g_string_append_printf(tally, tally->len ? ", %s %u" : "%s wins %u", label,
				       wins_of(verdicts, label));
	if (!winners->len && contested)
		page_finding(page, "No scenario has a clear winner.");
	else if (contested)
		page_finding(page, "Of %u scenarios, %s%s.", verdicts->len, tally->str,
			     undecided ? interned("; no clear winner in %u", undecided) : "");
}

void write_verdict(struct dossier *dossier)
{
	struct page *page = dossier->page;

	page_section(page, "Verdict");
	if (json_array_size(dossier->failures))
		page_text(page,
			  "Points that failed, and so are in no ranking: %zu. Method lists them.",
			  json_array_size(dossier->failures));
	if (dossier->verdicts->len > 1) {
		write_tally(page, dossier->verdicts);
		write_overview(page, dossier->verdicts);
	}
	if (dossier->detailed->len < dossier->verdicts->len)
		page_note(page,
			  "%u of the %u scenarios are shown in detail; --scenario chooses them.",
			  dossier->detailed->len, dossier->verdicts->len);
	for_each(const struct verdict, verdict, dossier->detailed) {
		dossier_subject(dossier, verdict->scenario);
		page_finding(page, "%s", verdict->sentence);
		if (verdict->count > 1)
			draw_ranking(page, verdict);
		if (verdict->count)
			write_ranking(page, verdict);
		if (page_is_emulated(page))
			page_note(
				page,
				"These counts are emulated. Instructions and an archive's own costs are exact; cycles, time and misses are not, so this page leaves them out.");
	}
}
