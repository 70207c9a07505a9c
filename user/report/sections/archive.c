// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What the input does to an archive, whatever its structure: its size and its outcomes. */
#include "user/report/dossier.h"

#include <math.h>

#define SIZE_AXIS "archive size (points)"

static void draw_sizes(struct page *page, const struct course *course, const struct track *sizes)
{
	OWNED(track) offered = course_track(course, stage_offered);
	OWNED(figure)
	by_step = figure_new(interned("Archive size by %s", course->step),
			     (struct axis){ course->step }, (struct axis){ SIZE_AXIS });
	OWNED(figure)
	by_offers = figure_new("Archive size by evaluations",
			       (struct axis){ "points offered", SCALE_LOG },
			       (struct axis){ SIZE_AXIS, SCALE_LOG });

	plot_track(figure_curve(by_step, "", MARK_LINE, COLOUR_SLATE), course, sizes, nullptr);
	plot_track(figure_curve(by_offers, "", MARK_LINE, COLOUR_SLATE), course, sizes, offered);
	page_figure(page, by_step, quartiles_caption(course, sizes));
	page_figure(page, by_offers, quartiles_caption(course, sizes));
}

static void draw_spread(struct page *page, const struct course *course, const struct track *sizes)
{
	static const double moments[] = { 1.0 / 15, 1.0 / 3, 1 }; /* shares of the run */
	OWNED(figure)
	figure = figure_new("Archive size over the seeds", (struct axis){ SIZE_AXIS, SCALE_LOG },
			    (struct axis){ "runs no larger (%)" });
	g_autofree double *values = g_new(double, sizes->replicates);

	for (size_t i = 0; i < G_N_ELEMENTS(moments); i++) {
		size_t stage = lround(moments[i] * (sizes->stages - 1));
		size_t count = track_column(sizes, stage, values);
		struct curve *curve = figure_curve(
			figure, interned("%s %.0f", course->step, course_position(course, stage)),
			MARK_LINE, COLOUR_PART(i));

		sort_values(values, count);
		for (size_t run = 0; run < count; run++) {
			curve_add(curve, values[run], 100.0 * run / count);
			curve_add(curve, values[run], 100.0 * (run + 1) / count);
		}
	}
	page_figure(page, figure, interned("Of %s.", course_basis(course, sizes)));
}

static double share_inserted(const struct stage *stage, double cost [[maybe_unused]])
{
	return 100.0 * stage->outcomes[OUTCOME_INSERTED] / stage->offers;
}

static double share_replaced(const struct stage *stage, double cost [[maybe_unused]])
{
	return 100.0 * stage->outcomes[OUTCOME_REPLACED] / stage->offers;
}

static double share_accepted(const struct stage *stage, double cost)
{
	return share_inserted(stage, cost) + share_replaced(stage, cost);
}

static void draw_outcomes(struct page *page, const struct course *course, const struct track *sizes)
{
	static const struct {
		const char *label;
		stage_measure *share;
	} kinds[] = { { "inserted", share_inserted },
		      { "replaced", share_replaced },
		      { "either", share_accepted } };
	OWNED(figure)
	figure = figure_new(interned("Outcomes by %s", course->step), (struct axis){ course->step },
			    (struct axis){ "points offered (%)" });

	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
		OWNED(track) shares = course_track(course, kinds[i].share);

		plot_track(figure_curve(figure, kinds[i].label, MARK_LINE,
					kinds[i].share == share_accepted ? COLOUR_SLATE
									 : COLOUR_PART(i)),
			   course, shares, nullptr);
	}
	page_figure(page, figure,
		    interned("The rest were rejected. %s", quartiles_caption(course, sizes)));
}

void write_archive(struct dossier *dossier)
{
	struct page *page = dossier->page;

	page_section(page, "Archive");
	for_each(const struct verdict, verdict, dossier->detailed) {
		const struct entrant *entrant = verdict->scenario->entrants->pdata[0];
		OWNED(course)
		course = has_course(entrant->run) ? dossier_course(dossier, entrant, nullptr)
						  : nullptr;
		OWNED(track) sizes = course ? course_track(course, stage_size) : nullptr;

		if (!course)
			continue;
		dossier_subject(dossier, verdict->scenario);
		draw_sizes(page, course, sizes);
		draw_outcomes(page, course, sizes);
		if (course->archives > 1)
			draw_spread(page, course, sizes);
		else if (measurement_setting(entrant->run, "evolve"))
			page_missing(page, "Quartiles and the spread need several seeds",
				     "seed = 1..20");
	}
}
