// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The Roofline plots, for one core and for all, and their tables. */
#include "user/model/bounds/model.h"
#include "user/model/reuse/rows.h"
#include "user/report/records.h"

#include <math.h>

#define LEAST_INTENSITY (1.0 / 64)
#define LABEL_STEP 2 /* keeps the names of close peaks apart */
#define MARGIN 2     /* beside the outermost points and ridges, as a factor */

struct plot {
	const json_t *data;
	const char *cores; /* the key of its ceilings */
	double peak, bandwidth, left, right;
};

static bool is_peak(const json_t *ceiling)
{
	return !strcmp(json_text_at(ceiling, "unit"), "GFLOP/s");
}

static void find_extent(struct plot *plot)
{
	const json_t *ceilings = json_object_get(plot->data, "ceilings"), *row;
	double slowest = INFINITY;
	size_t i;

	json_array_foreach(ceilings, i, row) {
		double speed = json_figure_at(row, plot->cores);

		if (is_peak(row)) {
			plot->peak = fmax(plot->peak, speed);
		} else {
			plot->bandwidth = fmax(plot->bandwidth, speed);
			slowest = fmin(slowest, speed);
		}
	}
	plot->left = LEAST_INTENSITY;
	plot->right = MARGIN * MARGIN * plot->peak / slowest;
	json_array_foreach(json_object_get(plot->data, "traffic"), i, row)
		if (json_figure_at(row, "flops_per_byte") > 0)
			plot->left =
				fmin(plot->left, json_figure_at(row, "flops_per_byte") / MARGIN);
}

static void draw_ceilings(struct figure *figure, const struct plot *plot)
{
	const json_t *row;
	size_t i;

	json_array_foreach(json_object_get(plot->data, "ceilings"), i, row) {
		double speed = json_figure_at(row, plot->cores);
		double from = is_peak(row) ? fmax(speed / plot->bandwidth, plot->left) : plot->left;
		double to = is_peak(row) ? plot->right : plot->peak / speed;
		struct curve *curve = figure_curve(
			figure, "", is_peak(row) ? MARK_DASHED : MARK_LINE, COLOUR_GREY);

		curve_add(curve, from, is_peak(row) ? speed : from * speed);
		curve_add(curve, to, is_peak(row) ? speed : plot->peak);
		if (is_peak(row))
			figure_label(figure, to / pow(LABEL_STEP, i), speed,
				     json_text_at(row, "ceiling"));
		else
			figure_label(figure, from, from * speed, json_text_at(row, "ceiling"));
	}
}

/* A level so seldom used that it lies beyond every ridge bounds nothing, and is left out. */
static void draw_workload(struct figure *figure, const struct plot *plot, const json_t *bound,
			  unsigned int colour)
{
	json_auto_t *levels =
		rows_matching(json_object_get(plot->data, "traffic"), bound, "workload");
	double measured = json_figure_at(bound, "measured");
	double gflops = isnan(measured) ? json_figure_at(bound, "bound") : measured;
	double labelled = 0;
	struct curve *curve;

	if (!(gflops > 0))
		return;
	curve = figure_curve(figure,
			     interned("%s%s", json_text_at(bound, "workload"),
				      isnan(measured) ? " (bound)" : ""),
			     MARK_JOINED, colour);
	/* From memory inwards, since of points that coincide the slowest level's matters. */
	for (size_t i = json_array_size(levels); i--;) {
		const json_t *level = json_array_get(levels, i);
		double intensity = json_figure_at(level, "flops_per_byte");

		if (i && !(intensity <= plot->right))
			continue;
		curve_add(curve, intensity, gflops);
		if (fabs(log(intensity / labelled)) > log(MARGIN)) {
			figure_label(figure, intensity, gflops, json_text_at(level, "level"));
			labelled = intensity;
		}
	}
}

static void draw(struct page *page, const json_t *data, double cores)
{
	struct plot plot = { data, cores == 1 ? "one_core" : "all_cores" };
	OWNED(figure)
	figure = figure_new(cores == 1 ? "Roofline of one core"
				       : interned("Roofline of %s cores", readable(cores).text),
			    (struct axis){ "flops a byte", SCALE_LOG },
			    (struct axis){ "GFLOP/s", SCALE_LOG });
	const json_t *bound;
	size_t i;

	find_extent(&plot);
	draw_ceilings(figure, &plot);
	json_array_foreach(json_object_get(data, "bounds"), i, bound)
		if (json_figure_at(bound, "cores") == cores)
			draw_workload(figure, &plot, bound,
				      page_colour(page, json_text_at(bound, "workload")));
	page_figure(
		page, figure,
		"A workload has a point for its traffic with each level. The point that is nearest to its own level's roof marks the limit.");
}

void report_roofline(struct page *page, const json_t *data)
{
	draw(page, data, 1);
	if (json_figure_at(data, "cores") > 1)
		draw(page, data, json_figure_at(data, "cores"));
	model_show(&roofline_model, data, report_view, page);
}
