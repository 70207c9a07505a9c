// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/page/figure.h"

#include "user/base/each.h"

#include <math.h>

static void curve_free(void *element)
{
	struct curve *curve = element;

	g_array_unref(curve->points);
	g_free(curve);
}

static const char *kept(const char *text)
{
	return g_intern_string(text ? text : "");
}

static struct axis axis_copy(struct axis axis)
{
	return (struct axis){ kept(axis.label), axis.scale, g_ptr_array_new() };
}

struct figure *figure_new(const char *title, struct axis x, struct axis y)
{
	struct figure *figure = g_new(struct figure, 1);

	*figure = (struct figure){ kept(title), axis_copy(x), axis_copy(y),
				   g_ptr_array_new_with_free_func(curve_free),
				   g_array_new(false, false, sizeof(struct annotation)) };
	return figure;
}

void figure_free(struct figure *figure)
{
	g_ptr_array_unref(figure->x.categories);
	g_ptr_array_unref(figure->y.categories);
	g_ptr_array_unref(figure->curves);
	g_array_unref(figure->annotations);
	g_free(figure);
}

double axis_category(struct axis *axis, const char *name)
{
	unsigned int position;

	if (g_ptr_array_find(axis->categories, kept(name), &position))
		return position;
	g_ptr_array_add(axis->categories, (void *)kept(name));
	return axis->categories->len - 1;
}

struct curve *figure_curve(struct figure *figure, const char *label, enum mark mark,
			   unsigned int colour)
{
	struct curve *curve = g_new(struct curve, 1);

	*curve = (struct curve){ kept(label), mark, colour,
				 g_array_new(false, false, sizeof(struct point)) };
	g_ptr_array_add(figure->curves, curve);
	return curve;
}

void curve_add_range(struct curve *curve, double x, double y, double low, double high)
{
	bool ranged = isfinite(low) && isfinite(high);
	struct point point = { x, y, ranged ? low : NAN, ranged ? high : NAN };

	if (isfinite(x) && isfinite(y))
		g_array_append_val(curve->points, point);
}

void curve_add(struct curve *curve, double x, double y)
{
	curve_add_range(curve, x, y, NAN, NAN);
}

struct curve *figure_curve_once(struct figure *figure, const char *label, enum mark mark,
				unsigned int colour)
{
	for_each(struct curve, curve, figure->curves)
		if (curve->label == kept(label))
			return curve;
	return figure_curve(figure, label, mark, colour);
}

void figure_stack(struct figure *figure, const char *row, const char *part, double value)
{
	if (isfinite(value))
		curve_add(figure_curve_once(figure, part, MARK_BARS,
					    COLOUR_PART(figure->curves->len)),
			  value, axis_category(&figure->y, row));
}

void figure_label(struct figure *figure, double x, double y, const char *text)
{
	struct annotation annotation = { x, y, kept(text) };

	g_array_append_val(figure->annotations, annotation);
}

void figure_rule(struct figure *figure, double x, const char *text)
{
	figure_label(figure, x, NAN, text);
}

static void add_coordinate(struct table *table, const struct axis *axis, double value)
{
	if (axis->categories->len)
		table_cell(table, "%s", (const char *)axis->categories->pdata[(size_t)value]);
	else
		table_number(table, value);
}

struct table *figure_table(const struct figure *figure)
{
	struct table *table = table_new("series");

	table_column(table, *figure->x.label ? figure->x.label : "column", true);
	table_column(table, *figure->y.label ? figure->y.label : "row", true);
	table_column(table, "low", true);
	table_column(table, "high", true);
	table_column(table, "emulated", false);
	for_each(const struct curve, curve, figure->curves) {
		for (unsigned int i = 0; i < curve->points->len; i++) {
			const struct point *point = &g_array_index(curve->points, struct point, i);

			table_cell(table, "%s", curve->label);
			add_coordinate(table, &figure->x, point->x);
			add_coordinate(table, &figure->y, point->y);
			table_number(table, point->low);
			table_number(table, point->high);
			table_cell(table, figure->emulated ? "true" : "false");
		}
	}
	return table;
}
