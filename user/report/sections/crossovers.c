// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Where the lead changes: along a run, and over objectives and archive size. */
#include "user/report/analysis/crossing.h"
#include "user/report/analysis/phases.h"
#include "user/report/dossier.h"
#include "user/report/sections/phases.h"

#include <math.h>
#include <string.h>

#define MAX_TOLD 3 /* more crossovers than this are left to the table */

/* A crossing in the terms of the run. */
struct crossover {
	const struct scenario *scenario;
	const struct entrant *before, *after; /* the leader */
	const char *event, *step;
	struct interval at, size;
};

struct survey {
	GPtrArray *crossovers;
	GPtrArray *diagrams; /* of struct phases */
	GHashTable *courses; /* from each detailed verdict */
};

static struct crossover *crossover_new(const struct crossing *crossing, const struct course *course,
				       const struct track *sizes)
{
	struct crossover crossover = {
		.step = course->step,
		.at = { round(course_position(course, crossing->stage)),
			floor(course_position(course, crossing->low)),
			ceil(course_position(course, crossing->high)) },
		.size = { round(track_quartiles(sizes, lround(crossing->stage)).value), INFINITY },
	};

	for (size_t stage = crossing->low; stage <= crossing->high; stage++) {
		double size = round(track_quartiles(sizes, stage).value);

		crossover.size.low = fmin(crossover.size.low, size);
		crossover.size.high = fmax(crossover.size.high, size);
	}
	return g_memdup2(&crossover, sizeof(crossover));
}

static void cross_pair(GPtrArray *crossovers, const struct verdict *verdict,
		       const GPtrArray *courses, unsigned int first, unsigned int second)
{
	const struct scenario *scenario = verdict->scenario;
	const struct course *a = courses->pdata[first], *b = courses->pdata[second];
	OWNED(track) logs = log_ratios(a->cost, b->cost);
	OWNED(track) sizes = course_track(a, stage_size);
	g_autoptr(GArray) crossings = crossings_in(logs);

	for (unsigned int i = 0; i < crossings->len; i++) {
		const struct crossing *crossing = &g_array_index(crossings, struct crossing, i);
		struct crossover *crossover = crossover_new(crossing, a, sizes);
		bool falls = crossing->first_falls_behind;

		crossover->scenario = scenario;
		crossover->event = verdict->event->name;
		crossover->before = scenario->entrants->pdata[falls ? first : second];
		crossover->after = scenario->entrants->pdata[falls ? second : first];
		g_ptr_array_add(crossovers, crossover);
	}
}

/* With a baseline, only its own pairs. */
static void cross_all(GPtrArray *crossovers, const struct verdict *verdict,
		      const GPtrArray *courses, const struct entrant *baseline)
{
	void *const *entrants = verdict->scenario->entrants->pdata;

	for (unsigned int i = 0; i < courses->len; i++)
		for (unsigned int j = i + 1; j < courses->len; j++)
			if (!baseline || baseline == entrants[i] || baseline == entrants[j])
				cross_pair(crossovers, verdict, courses, i, j);
}

static struct phases *diagram_for(GPtrArray *diagrams, const struct verdict *verdict)
{
	for_each(struct phases, phases, diagrams)
		if (phases->scenario->machine == verdict->scenario->machine &&
		    !strcmp(series_key(phases->event), verdict->contest->event))
			return phases;
	g_ptr_array_add(diagrams, phases_new(verdict->scenario, verdict->event));
	return diagrams->pdata[diagrams->len - 1];
}

static void survey_scenario(struct survey *survey, struct dossier *dossier,
			    const struct verdict *verdict)
{
	const struct scenario *scenario = verdict->scenario;
	g_autoptr(GPtrArray) courses = dossier_courses(dossier, scenario, verdict->contest);

	if (!courses)
		return;
	cross_all(survey->crossovers, verdict, courses,
		  scenario_entrant(scenario, dossier->options->baseline));
	phases_add(diagram_for(survey->diagrams, verdict), scenario, courses);
	if (g_ptr_array_find(dossier->detailed, verdict, nullptr))
		g_hash_table_insert(survey->courses, (void *)verdict, g_steal_pointer(&courses));
}

static void write_table(struct page *page, const GPtrArray *crossovers)
{
	OWNED(table)
	table = table_new(
		"scenario|event|cheaper before|cheaper after|at|>number|interval|>archive size|interval");

	for_each(const struct crossover, crossover, crossovers) {
		table_cell(table, "%s%s", scenario_title(crossover->scenario),
			   crossover->scenario->run->machine.emulated ? " (emulated)" : "");
		table_cell(table, "%s", crossover->event);
		table_cell(table, "%s", crossover->before->label);
		table_cell(table, "%s", crossover->after->label);
		table_cell(table, "%s", crossover->step);
		table_interval(table, crossover->at);
		table_interval(table, crossover->size);
	}
	page_captioned_table(page, "Crossovers", table, "The intervals hold at least 95%.");
}

static void tell(struct page *page, const struct verdict *verdict, const GPtrArray *crossovers,
		 const struct course *course)
{
	if (course->cost->replicates < 2 && !course->cost->exact)
		page_missing(page, "A crossover needs an interval", "--repeat 5");
	else if (!crossovers->len)
		page_text(page, "No workload clearly overtakes another in %s.",
			  verdict->event->name);
	for_each(const struct crossover, crossover, crossovers)
		if (crossovers->len <= MAX_TOLD)
			page_finding(
				page,
				"%s overtakes %s in %s at %s %s (%s to %s), when the archive holds about %s points.",
				crossover->after->label, crossover->before->label,
				verdict->event->name, crossover->step,
				readable(crossover->at.value).text,
				readable(crossover->at.low).text, readable(crossover->at.high).text,
				readable(crossover->size.value).text);
}

static void mark_crossovers(struct figure *figure, const GPtrArray *crossovers)
{
	for_each(const struct crossover, crossover, crossovers)
		if (crossovers->len <= MAX_TOLD)
			figure_rule(figure, crossover->at.value,
				    crossovers->len > 1
					    ? ""
					    : interned("%s %s", crossover->step,
						       readable(crossover->at.value).text));
}

static void draw_costs(struct page *page, const struct verdict *verdict, const GPtrArray *courses,
		       const GPtrArray *crossovers)
{
	const struct course *first = courses->pdata[0];
	const char *unit = cost_unit(verdict->scenario->run, verdict->event);
	OWNED(figure)
	figure = figure_new("Cost along the run", (struct axis){ first->step },
			    (struct axis){ unit, SCALE_LOG });

	for (unsigned int i = 0; i < courses->len; i++) {
		const struct entrant *entrant = verdict->scenario->entrants->pdata[i];
		const struct course *course = courses->pdata[i];

		plot_track(figure_curve(figure, entrant->label, MARK_LINE, entrant->colour), course,
			   course->cost, nullptr);
	}
	mark_crossovers(figure, crossovers);
	page_figure(page, figure, quartiles_caption(first, first->cost));
}

static void draw_ratios(struct page *page, const struct verdict *verdict, const GPtrArray *courses,
			const GPtrArray *crossovers)
{
	const struct course *reference = courses->pdata[0];
	OWNED(figure)
	figure = figure_new(
		interned("Cost over that of %s", verdict->reference->label),
		(struct axis){ reference->step },
		(struct axis){ interned("ratio of %s", verdict->event->name), SCALE_LOG });
	unsigned int position;

	g_ptr_array_find(verdict->scenario->entrants, verdict->reference, &position);
	reference = courses->pdata[position];
	for (unsigned int i = 0; i < courses->len; i++) {
		const struct entrant *entrant = verdict->scenario->entrants->pdata[i];
		const struct course *course = courses->pdata[i];
		OWNED(track) logs = log_ratios(course->cost, reference->cost);
		struct curve *curve =
			figure_curve(figure, entrant->label,
				     i == position ? MARK_DASHED : MARK_LINE, entrant->colour);

		for (size_t stage = 0; stage < logs->stages; stage++) {
			struct interval y = estimate_interval(log_ratio_at(logs, stage));

			curve_add_range(curve, course_position(course, stage), exp(y.value),
					exp(y.low), exp(y.high));
		}
	}
	mark_crossovers(figure, crossovers);
	page_figure(page, figure, "Smoothed, with 95% intervals. Lower is better.");
}

static void draw_by_size(struct page *page, const struct verdict *verdict, const GPtrArray *courses)
{
	const struct course *first = courses->pdata[0];
	const char *unit = cost_unit(verdict->scenario->run, verdict->event);
	OWNED(figure)
	figure = figure_new("Cost by archive size",
			    (struct axis){ "archive size (points)", SCALE_LOG },
			    (struct axis){ unit, SCALE_LOG });

	for (unsigned int i = 0; i < courses->len; i++) {
		const struct entrant *entrant = verdict->scenario->entrants->pdata[i];
		OWNED(track) costs = course_cost_by_size(courses->pdata[i], G_SQRT2);
		struct curve *curve =
			figure_curve(figure, entrant->label, MARK_JOINED, entrant->colour);

		for (size_t bin = 0; bin < costs->stages; bin++) {
			struct interval y = track_quartiles(costs, bin);

			curve_add_range(curve, pow(G_SQRT2, bin + 0.5), y.value, y.low, y.high);
		}
	}
	page_figure(page, figure, quartiles_caption(first, first->cost));
}

static void write_scenario(struct dossier *dossier, const struct survey *survey,
			   const struct verdict *verdict)
{
	const GPtrArray *courses = g_hash_table_lookup(survey->courses, verdict);
	g_autoptr(GPtrArray) crossovers = g_ptr_array_new();
	struct page *page = dossier->page;

	dossier_subject(dossier, verdict->scenario);
	if (has_course(verdict->scenario->run) && !has_costed_course(verdict->scenario->run))
		page_missing(page, "Cost along the run", "--per generation");
	if (!courses)
		return;
	for_each(struct crossover, crossover, survey->crossovers)
		if (crossover->scenario == verdict->scenario)
			g_ptr_array_add(crossovers, crossover);
	if (courses->len > 1)
		tell(page, verdict, crossovers, courses->pdata[0]);
	draw_costs(page, verdict, courses, crossovers);
	if (courses->len > 1)
		draw_ratios(page, verdict, courses, crossovers);
	draw_by_size(page, verdict, courses);
}

static void free_phases(void *phases)
{
	phases_free(phases);
}

static void unref_courses(void *courses)
{
	g_ptr_array_unref(courses);
}

void write_crossovers(struct dossier *dossier)
{
	g_autoptr(GPtrArray) crossovers = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) diagrams = g_ptr_array_new_with_free_func(free_phases);
	g_autoptr(GHashTable) courses =
		g_hash_table_new_full(nullptr, nullptr, nullptr, unref_courses);
	struct survey survey = { crossovers, diagrams, courses };
	bool lacks_phases;

	for_each(const struct verdict, verdict, dossier->verdicts)
		if (verdict->count > 1 || g_ptr_array_find(dossier->detailed, verdict, nullptr))
			survey_scenario(&survey, dossier, verdict);
	page_section(dossier->page, "Where");
	lacks_phases = !write_phases(dossier->page, diagrams);
	if (dossier->verdicts->len > 1 || crossovers->len > MAX_TOLD)
		write_table(dossier->page, crossovers);
	for_each(const struct verdict, verdict, dossier->detailed)
		write_scenario(dossier, &survey, verdict);
	if (lacks_phases)
		page_missing(dossier->page, "The phase diagram needs a sweep",
			     "objectives = 2 3 5 8");
}
