// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The front that pmcctl tune found, and a plot for each pair of its objectives. */
#include "user/report/records.h"

#include <math.h>

#define MOST_PLOTTED 5	    /* objectives; they make ten plots */
#define LOGARITHMIC_SPAN 20 /* the ratio of the extremes from which an axis is logarithmic */

static struct axis axis_for(const json_t *objective, const json_t *evaluated)
{
	const char *name = json_text_at(objective, "name");
	double least = INFINITY, most = -INFINITY;
	const json_t *row;
	size_t i;

	json_array_foreach(evaluated, i, row) {
		least = fmin(least, json_figure_at(row, name));
		most = fmax(most, json_figure_at(row, name));
	}
	return (struct axis){
		interned("%s (%s is better)", name,
			 json_is_true(json_object_get(objective, "maximised")) ? "more" : "less"),
		least > 0 && most > LOGARITHMIC_SPAN * least ? SCALE_LOG : SCALE_FITTED
	};
}

static void add_rows(struct curve *curve, const json_t *rows, const char *x, const char *y)
{
	const json_t *row;
	size_t i;

	json_array_foreach(rows, i, row)
		curve_add(curve, json_figure_at(row, x), json_figure_at(row, y));
}

static void plot_trade_off(struct page *page, const json_t *data, const json_t *across,
			   const json_t *up)
{
	const char *x = json_text_at(across, "name"), *y = json_text_at(up, "name");
	const json_t *evaluated = json_object_get(data, "evaluated");
	const json_t *pick = json_object_get(data, "pick");
	OWNED(figure)
	figure = figure_new(interned("%s against %s", y, x), axis_for(across, evaluated),
			    axis_for(up, evaluated));

	add_rows(figure_curve(figure, "tried", MARK_DOTS, COLOUR_GREY), evaluated, x, y);
	add_rows(figure_curve(figure, "front", MARK_POINTS, 0), json_object_get(data, "front"), x,
		 y);
	if (pick)
		curve_add(figure_curve(figure, "pick", MARK_POINTS, 1), json_figure_at(pick, x),
			  json_figure_at(pick, y));
	page_figure(
		page, figure,
		"Each point is a setting. No other beats a member of the front in every objective.");
}

static void show_rows(struct page *page, const char *title, const json_t *rows, size_t knobs)
{
	OWNED(table)
	table = json_object_size(json_array_get(rows, 0)) ? json_table(rows, knobs) : nullptr;

	if (table)
		page_table(page, title, table);
}

void report_tune(struct page *page, const json_t *data)
{
	const json_t *objectives = json_object_get(data, "objectives");
	const json_t *front = json_object_get(data, "front");
	json_auto_t *picks = json_pack("[O*]", json_object_get(data, "pick"));
	size_t knobs = json_object_size(json_array_get(front, 0)) - json_array_size(objectives);

	page_finding(page, "The front holds %zu of the %s settings that were tried.",
		     json_array_size(front), readable(json_figure_at(data, "evaluations")).text);
	for (size_t up = 1; up < MIN(json_array_size(objectives), MOST_PLOTTED); up++)
		for (size_t across = 0; across < up; across++)
			plot_trade_off(page, data, json_array_get(objectives, across),
				       json_array_get(objectives, up));
	show_rows(page, "The pick", picks, knobs);
	show_rows(page, "The front", front, knobs);
	show_rows(page, "The searches", json_object_get(data, "searches"), 0);
	show_rows(page, "Infeasible settings", json_object_get(data, "infeasible"), knobs);
}
