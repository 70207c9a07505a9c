// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Why a workload costs what it does: its counts, CPI stacks, top-down shares and misses. */
#include "user/events/topdown.h"
#include "user/report/dossier.h"

#include <math.h>

typedef bool stack_model(const struct entrant *entrant, const struct penalties *penalties,
			 struct stack *stack);

static struct table *table_by_workload(const char *heading, const struct scenario *scenario)
{
	struct table *table = table_new(heading);

	for_each(const struct entrant, entrant, scenario->entrants)
		table_column(table, entrant->label, true);
	return table;
}

static void write_counts(struct page *page, const struct scenario *scenario)
{
	g_autoptr(GPtrArray) events = scenario_events(scenario);
	OWNED(table) table = table_by_workload("event", scenario);

	for_each(const struct series, event, events) {
		if (series_is_level(event) || g_str_has_prefix(series_key(event), "td-"))
			continue;
		table_cell(table, "%s", event_label(event));
		for_each(const struct entrant, entrant, scenario->entrants)
			table_number(table, entrant_count(entrant, series_key(event)));
	}
	if (table_rows(table) > 1)
		page_captioned_table(
			page, interned("Counts per %s", operation_noun(scenario->run)), table,
			"Arithmetic means of the samples, on the inputs of the verdict.");
}

static double ratio_of(const struct entrant *a, const struct entrant *b, const char *event)
{
	return entrant_count(a, event) / entrant_count(b, event);
}

/* Cycles are instructions times CPI. Without cycles, it tells only of the work. */
static void explain_lead(struct page *page, const struct verdict *verdict,
			 const struct scenario *scenario)
{
	const struct entrant *winner = scenario_entrant(scenario, verdict->winner->label);
	const struct entrant *second =
		scenario_entrant(scenario, verdict->standings[1].entrant->label);
	double work = ratio_of(second, winner, "instructions");
	double pace = ratio_of(second, winner, "cycles") / work;
	double tests = ratio_of(second, winner, "comparisons");

	if (series_is_duration(verdict->event) && work > 0 && pace > 0 && isfinite(work * pace))
		page_finding(
			page,
			"Against %s, %s runs %s times the instructions at %s times the cycles each: the difference lies mainly in %s.",
			verdict->winner->label, second->label, readable(work).text,
			readable(pace).text,
			work > pace ? "the amount of work" : "how fast the work runs");
	else if (isfinite(tests))
		page_finding(page, "Against %s, %s makes %s times the dominance tests.",
			     verdict->winner->label, second->label, readable(tests).text);
}

static bool draw_stacks(struct dossier *dossier, const struct scenario *scenario,
			stack_model *model, const char *title, const char *caption)
{
	OWNED(figure)
	figure = figure_new(title, (struct axis){ "cycles per instruction" }, (struct axis){ "" });
	struct curve *rest = nullptr;
	struct stack stack;

	for_each(const struct entrant, entrant, scenario->entrants)
		if (model(entrant, &dossier->options->penalties, &stack))
			for (size_t i = 0; i < stack.count; i++)
				figure_stack(figure, entrant->label, stack.parts[i].name,
					     stack.parts[i].cycles / stack.instructions);
	rest = figure_curve(figure, "unexplained", MARK_BARS, COLOUR_GREY);
	for_each(const struct entrant, entrant, scenario->entrants)
		if (model(entrant, &dossier->options->penalties, &stack))
			curve_add(rest, stack.rest / stack.instructions,
				  axis_category(&figure->y, entrant->label));
	page_figure(dossier->page, figure, caption);
	return rest->points->len;
}

static double count_for_topdown(const char *event, const void *entrant)
{
	return entrant_count(entrant, event);
}

/* At level 2, a node whose halves are unknown stands for them. */
static bool is_shown(const double *shares, int node, int level)
{
	if (topdown_nodes[node].parent >= 0)
		return level == 2;
	for (int child = 0; level == 2 && child < TOPDOWN_NODES; child++)
		if (topdown_nodes[child].parent == node && !isnan(shares[child]))
			return false;
	return true;
}

/* A node hands its colour down to its first half. */
static const unsigned int node_colours[TOPDOWN_NODES] = {
	[TOPDOWN_RETIRING] = 0,		  [TOPDOWN_LIGHT_OPERATIONS] = 0,
	[TOPDOWN_HEAVY_OPERATIONS] = 5,	  [TOPDOWN_BAD_SPECULATION] = 1,
	[TOPDOWN_BRANCH_MISPREDICTS] = 1, [TOPDOWN_MACHINE_CLEARS] = 4,
	[TOPDOWN_FRONTEND_BOUND] = 2,	  [TOPDOWN_FETCH_LATENCY] = 2,
	[TOPDOWN_FETCH_BANDWIDTH] = 6,	  [TOPDOWN_BACKEND_BOUND] = 3,
	[TOPDOWN_MEMORY_BOUND] = 3,	  [TOPDOWN_RESOURCE_BOUND] = 3,
	[TOPDOWN_CORE_BOUND] = 10,	  [TOPDOWN_SMT_CONTENTION] = 8,
};

static bool draw_topdown(struct page *page, const struct scenario *scenario, int level)
{
	OWNED(figure)
	figure = figure_new(interned("Top-down, level %d", level),
			    (struct axis){ "issue slots (%)" }, (struct axis){ "" });
	double shares[TOPDOWN_NODES];
	bool reaches_level = false;

	for_each(const struct entrant, entrant, scenario->entrants) {
		if (!topdown_compute(count_for_topdown, entrant, shares))
			continue;
		for (int node = 0; node < TOPDOWN_NODES; node++) {
			if (isnan(shares[node]) || !is_shown(shares, node, level))
				continue;
			curve_add(figure_curve_once(figure, topdown_nodes[node].name, MARK_BARS,
						    COLOUR_PART(node_colours[node])),
				  100 * shares[node], axis_category(&figure->y, entrant->label));
			reaches_level |= level == 1 || topdown_nodes[node].parent >= 0;
		}
	}
	if (reaches_level)
		page_figure(page, figure, level == 1 ? "Only retiring slots do useful work." : "");
	return reaches_level;
}

static bool write_misses(struct dossier *dossier, const struct scenario *scenario)
{
	static const struct {
		const char *name, *part, *whole;
	} ratios[] = {
		{ "L1 data misses, % of loads", "l1d-misses", "loads" },
		{ "L2 data misses, % of L1 misses", "l2d-misses", "l1d-misses" },
		{ "LLC misses, % of LLC references", "llc-misses", "llc-references" },
		{ "DTLB misses, % of loads", "dtlb-misses", "loads" },
		{ "L2 code misses, % of L1 misses", "l2i-misses", "l1i-misses" },
		{ "mispredictions, % of branches", "branch-misses", "branches" },
	};
	const struct penalties *penalties = &dossier->options->penalties;
	const struct entrant *first = scenario->entrants->pdata[0];
	OWNED(table) table = table_by_workload("measure", scenario);
	bool has_time = !isnan(average_access_time(first, penalties));

	for (size_t i = 0; i < G_N_ELEMENTS(ratios); i++) {
		if (isnan(entrant_count(first, ratios[i].part) +
			  entrant_count(first, ratios[i].whole)))
			continue;
		table_cell(table, "%s", ratios[i].name);
		for_each(const struct entrant, entrant, scenario->entrants) {
			double whole = entrant_count(entrant, ratios[i].whole);

			table_number(table,
				     whole > 0
					     ? 100 * entrant_count(entrant, ratios[i].part) / whole
					     : NAN);
		}
	}
	if (has_time) {
		table_cell(table, "average access time (cycles)");
		for_each(const struct entrant, entrant, scenario->entrants)
			table_number(table, average_access_time(entrant, penalties));
	}
	page_table(dossier->page, "Miss ratios", table);
	return has_time;
}

/* The models, in the order of the page. */
enum model {
	PENALTY_MODEL,
	INTERVAL_MODEL,
	TOPDOWN_MODEL,
	CACHE_MODEL,
	MODELS
};

static void write_models(struct dossier *dossier, const struct scenario *scenario, bool *shown)
{
	shown[PENALTY_MODEL] = draw_stacks(
		dossier, scenario, stack_by_penalties, "CPI stack by penalties",
		"Each counted miss at its penalty. A grey bar to the left is overlap: the penalties claim more cycles than there were.");
	shown[INTERVAL_MODEL] = draw_stacks(
		dossier, scenario, stack_by_intervals, "CPI stack by intervals",
		"Data misses cost the stalls that were counted, so hidden and overlapping ones cost less.");
	shown[TOPDOWN_MODEL] = draw_topdown(dossier->page, scenario, 1);
	draw_topdown(dossier->page, scenario, 2);
	shown[CACHE_MODEL] = write_misses(dossier, scenario);
}

static void write_penalties(struct page *page, const struct penalties *penalties)
{
	OWNED(table) table = table_new("event|>cycles each|origin");

	for (enum penalty i = 0; i < PENALTIES; i++) {
		table_cell(table, "%s", penalty_kinds[i].event);
		table_number(table, penalty_of(penalties, i));
		table_cell(table, penalties->given[i] ? "--penalty" : "default");
	}
	page_foldable_subject(page, "Penalties", false);
	page_captioned_table(
		page, "Cycles that the models assume", table,
		"The defaults are round figures for a core like Skylake. Set your own with --penalty EVENT=CYCLES.");
}

/* Copies without the seeds that some rival lacks, as after a failed or unfinished sweep. */
static GPtrArray *entrants_on_shared_inputs(const struct verdict *verdict)
{
	GPtrArray *entrants = g_ptr_array_new_with_free_func(entrant_free);

	for_each(const struct entrant, entrant, verdict->scenario->entrants) {
		struct entrant *copy = g_memdup2(entrant, sizeof(*entrant));

		copy->digests = g_ptr_array_new();
		for_each(struct digest, digest, entrant->digests)
			if (!verdict->contest || g_ptr_array_find(verdict->contest->inputs,
								  digest_input(digest), nullptr))
				g_ptr_array_add(copy->digests, digest);
		g_ptr_array_add(entrants, copy);
	}
	return entrants;
}

void write_causes(struct dossier *dossier)
{
	static const char *const needs[MODELS][2] = {
		{ "The CPI stack", "--events thesis" },
		{ "Its refinement by interval analysis", "--events thesis,stalls" },
		{ "Top-down analysis", "--events topdown" },
		{ "Miss ratios and the average access time", "--events cache,branch" },
	};
	struct page *page = dossier->page;
	bool assumes_penalties = false;

	page_section(page, "Why");
	for_each(const struct verdict, verdict, dossier->detailed) {
		g_autoptr(GPtrArray) entrants = entrants_on_shared_inputs(verdict);
		struct scenario scenario = *verdict->scenario;
		bool shown[MODELS];

		scenario.entrants = entrants;
		dossier_subject(dossier, verdict->scenario);
		if (verdict->winner)
			explain_lead(page, verdict, &scenario);
		write_counts(page, &scenario);
		if (page_is_emulated(page)) {
			page_missing(page, "Cycles and misses, on a physical PMU",
				     "--events thesis,stalls,cache,topdown");
			continue;
		}
		write_models(dossier, &scenario, shown);
		for (int model = 0; model < MODELS; model++)
			if (!shown[model])
				page_missing(page, needs[model][0], needs[model][1]);
		assumes_penalties |= shown[PENALTY_MODEL] || shown[CACHE_MODEL];
	}
	if (assumes_penalties)
		write_penalties(page, &dossier->options->penalties);
}
