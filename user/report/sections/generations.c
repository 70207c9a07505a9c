// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Every counter by generation: raw, divided by |A| x |P|, and as CPI. */
#include "user/report/dossier.h"

#include <math.h>

#define WIDE_RANGE 20

static double per_step(const struct stage *stage, double cost)
{
	return cost * stage->offers / stage->steps;
}

static double per_member(const struct stage *stage, double cost)
{
	return cost / stage->size;
}

static double as_it_is(const struct stage *stage [[maybe_unused]], double cost)
{
	return cost;
}

/* A linear axis would flatten the cheaper workloads, and a logarithmic one lose the zeros. */
static enum scale scale_for(const struct figure *figure)
{
	double least = INFINITY, most = 0;

	for_each(const struct curve, curve, figure->curves) {
		for (unsigned int i = 0; i < curve->points->len; i++) {
			least = fmin(least, g_array_index(curve->points, struct point, i).y);
			most = fmax(most, g_array_index(curve->points, struct point, i).y);
		}
	}
	return least > 0 && most > WIDE_RANGE * least ? SCALE_LOG : SCALE_LINEAR;
}

static void draw(struct page *page, const struct scenario *scenario, const GPtrArray *courses,
		 const char *title, const char *unit, stage_measure *measure)
{
	const struct course *first = courses->pdata[0];
	OWNED(figure)
	figure = figure_new(title, (struct axis){ first->step }, (struct axis){ unit });

	for (unsigned int i = 0; i < courses->len; i++) {
		const struct entrant *entrant = scenario->entrants->pdata[i];
		OWNED(track) track = course_track(courses->pdata[i], measure);

		plot_track(figure_curve(figure, entrant->label, MARK_LINE, entrant->colour),
			   courses->pdata[i], track, nullptr);
	}
	figure->y.scale = scale_for(figure);
	page_figure(page, figure, quartiles_caption(first, first->cost));
}

static void draw_event(struct dossier *dossier, const struct scenario *scenario,
		       const struct series *event)
{
	OWNED(contest) contest = contest_new(scenario->entrants, series_key(event));
	g_autoptr(GPtrArray) courses = dossier_courses(dossier, scenario, contest);
	const char *unit = series_unit(event), *step;

	if (!courses)
		return;
	step = ((const struct course *)courses->pdata[0])->step;
	if (series_is_level(event)) {
		draw(dossier->page, scenario, courses, event->name, event_label(event), as_it_is);
		return;
	}
	draw(dossier->page, scenario, courses, interned("%s by %s", event->name, step),
	     interned("%s per %s", unit, step), per_step);
	draw(dossier->page, scenario, courses, interned("%s over |A| × |P|", event->name),
	     interned("%s per insert and member", unit), per_member);
}

/* On the inputs that have both events. */
static bool draw_cpi(struct dossier *dossier, const struct scenario *scenario)
{
	OWNED(contest) contest = contest_new(scenario->entrants, "cycles");
	OWNED(contest) other = contest_new(scenario->entrants, "instructions");
	g_autoptr(GPtrArray) cycles = nullptr, instructions = nullptr;

	for (unsigned int i = contest->inputs->len; i-- > 0;)
		if (!g_ptr_array_find(other->inputs, contest->inputs->pdata[i], nullptr))
			g_ptr_array_remove_index(contest->inputs, i);
	cycles = dossier_courses(dossier, scenario, contest);
	contest->event = "instructions";
	instructions = dossier_courses(dossier, scenario, contest);
	if (!cycles || !instructions)
		return false;
	for (unsigned int i = 0; i < cycles->len; i++) {
		struct course *course = cycles->pdata[i], *divisor = instructions->pdata[i];
		OWNED(track) spent = course->cost;

		course->cost = track_ratio(spent, divisor->cost);
	}
	draw(dossier->page, scenario, cycles, "CPI", "cycles per instruction", as_it_is);
	return true;
}

void write_generations(struct dossier *dossier)
{
	page_section(dossier->page, "Counters");
	for_each(const struct verdict, verdict, dossier->detailed) {
		const struct scenario *scenario = verdict->scenario;
		g_autoptr(GPtrArray) events = scenario_events(scenario);

		if (!has_costed_course(scenario->run))
			continue;
		dossier_subject(dossier, scenario);
		for_each(const struct series, event, events)
			if (!g_str_has_prefix(series_key(event), "td-"))
				draw_event(dossier, scenario, event);
		if (!scenario->run->machine.emulated && !draw_cpi(dossier, scenario))
			page_missing(dossier->page, "CPI along the run",
				     "--events instructions,cycles");
	}
}
