// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The ECM model's predictions beside the measurements, by level and by cores. */
#include "user/model/bounds/model.h"
#include "user/model/reuse/rows.h"
#include "user/report/records.h"

#include <math.h>

typedef void point_adder(struct figure *figure, struct curve *curve, const json_t *row,
			 double cycles);

static void add_level(struct figure *figure, struct curve *curve, const json_t *row, double cycles)
{
	curve_add(curve, axis_category(&figure->x, json_text_at(row, "data_in")), cycles);
}

static void add_cores(struct figure *figure [[maybe_unused]], struct curve *curve,
		      const json_t *row, double cycles)
{
	curve_add(curve, json_figure_at(row, "cores"), 1 / cycles);
}

static void add_curves(struct page *page, struct figure *figure, const json_t *data,
		       const char *table, point_adder *add)
{
	const json_t *workload, *row;
	size_t i, j;

	json_array_foreach(json_object_get(data, "workloads"), i, workload) {
		json_auto_t *rows =
			rows_matching(json_object_get(data, table), workload, "workload");
		const char *name = json_text_at(workload, "workload");
		unsigned int colour = page_colour(page, name);
		struct curve *predicted = figure_curve(
			figure, name, json_array_size(rows) > 1 ? MARK_LINE : MARK_DOTS, colour);
		struct curve *measured = figure_curve(figure, "", MARK_POINTS, colour);

		json_array_foreach(rows, j, row) {
			add(figure, predicted, row, json_figure_at(row, "predicted"));
			add(figure, measured, row, json_figure_at(row, "measured"));
		}
	}
}

static void state_worst_error(struct page *page, const json_t *data)
{
	const json_t *row, *worst = nullptr;
	double most = 0;
	size_t i;

	json_array_foreach(json_object_get(data, "levels"), i, row) {
		if (fabs(json_figure_at(row, "error_percent")) > most) {
			most = fabs(json_figure_at(row, "error_percent"));
			worst = row;
		}
	}
	if (worst)
		page_finding(page, "The model is furthest off for %s in %s, by %.0f%%.",
			     json_text_at(worst, "workload"), json_text_at(worst, "data_in"), most);
}

void report_ecm(struct page *page, const json_t *data)
{
	OWNED(figure)
	levels = figure_new("Cycles on one core", (struct axis){ "where the data lies" },
			    (struct axis){ "cycles a unit of work", SCALE_LOG });
	OWNED(figure)
	scaling =
		figure_new("Scaling with the data in memory", (struct axis){ "cores", SCALE_LOG2 },
			   (struct axis){ "units of work a cycle", SCALE_LOG });
	const json_t *path;
	size_t i;

	json_array_foreach(json_object_get(data, "paths"), i, path)
		axis_category(&levels->x, json_text_at(path, "level"));
	add_curves(page, levels, data, "levels", add_level);
	add_curves(page, scaling, data, "scaling", add_cores);
	state_worst_error(page, data);
	page_figure(
		page, levels,
		"Lines are predictions, and large points measurements. The table of workloads gives each one's unit of work.");
	page_figure(page, scaling, "A line turns flat where memory saturates.");
	model_show(&ecm_model, data, report_view, page);
}
