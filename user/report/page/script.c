// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/page/script.h"

#include "user/base/each.h"
#include "user/base/text.h"
#include "user/report/page/key.h"
#include "user/report/page/palette.h"
#include "user/report/page/ruler.h"

#include <math.h>

/* In pixels. */
#define PLOT_HEIGHT 230
#define ROW_HEIGHT 28
#define TILE_HEIGHT 48
#define RIGHT_MARGIN 18

#define LONGEST_LINE 62 /* letters */
#define LONGEST_CATEGORY 28
#define BAR_REACH 0.36 /* each way from the middle of a row */
#define TILE_REACH 0.48
#define FEW_DOTS 150
#define NUDGE 0.0005 /* the length of a dot, as a share of the axis */

struct drawing {
	const struct figure *figure;
	GString *data, *plots, *settings;
	struct ruler x, y;
	GPtrArray *keys; /* the curves in the key so far */
	double *stacks;	 /* for each row, where its bar ends to the left and to the right */
};

/* The columns are x, y, the range and where a bar starts. False if the point has no place. */
static bool write_point(struct drawing *drawing, const struct curve *curve, struct point point)
{
	struct ruler *ranged = curve->mark == MARK_BARS ? &drawing->x : &drawing->y;
	double start = 0;

	point.y = ruler_place(&drawing->y, point.y);
	point.low = ruler_place(ranged, point.low);
	point.high = ruler_place(ranged, point.high);
	if (!ruler_admits(&drawing->x, point.x) || !ruler_admits(&drawing->y, point.y))
		return false;
	if (curve->mark == MARK_BARS) {
		double *end = &drawing->stacks[2 * (size_t)point.y + (point.x > 0)];

		start = *end;
		point.x = *end += point.x;
	}
	if (!ruler_admits(ranged, point.low) || !ruler_admits(ranged, point.high))
		point.low = point.high = curve->mark == MARK_BARS ? point.x : point.y;
	ruler_cover(&drawing->x, point.x);
	ruler_cover(&drawing->y, point.y);
	ruler_cover(ranged, point.low);
	ruler_cover(ranged, point.high);
	g_string_append_printf(drawing->data, "%.9g %.9g %.9g %.9g %.9g\n", point.x, point.y,
			       point.low, point.high, start);
	return true;
}

static const char *style_of(const struct curve *curve, enum mark mark)
{
	switch (mark) {
	case MARK_LINE:
	case MARK_DASHED:
		return interned("1:2 with lines %s", stroke_of(curve));
	case MARK_JOINED:
		return interned("1:2 with linespoints %s pt %d ps 0.6", stroke_of(curve),
				point_type_of(curve));
	case MARK_POINTS:
		return interned("1:2 with points pt %d ps 0.8", point_type_of(curve));
	case MARK_DOTS:
		/* In SVG a stroke takes a quarter of a point's bytes. */
		return interned("1:2:(nudge($1)):(0) with vectors nohead lw %g",
				curve->points->len < FEW_DOTS ? 5 : 2.6);
	case MARK_BARS:
		return interned("1:2:5:1:($2-%g):($2+%g) with boxxyerror %s", BAR_REACH, BAR_REACH,
				fill_of(curve));
	default:
		return interned("1:2:(%g):(%g) with boxxyerror %s", TILE_REACH, TILE_REACH,
				fill_of(curve));
	}
}

static void plot_ranges(struct drawing *drawing, const struct curve *curve, unsigned int number,
			enum mark mark)
{
	const char *rgb = palette_rgb(curve->colour);

	if (mark == MARK_LINE || mark == MARK_DASHED)
		g_string_prepend(drawing->plots,
				 interned(", $curve%u using 1:3:4 with filledcurves fs transparent "
					  "solid 0.2 noborder lc '#%s'",
					  number, rgb));
	else if (mark == MARK_BARS)
		g_string_append_printf(
			drawing->plots,
			", $curve%u using 3:2:($4-$3):(0) with vectors nohead lw 1.6 lc '#1b2430'",
			number);
	else
		g_string_append_printf(
			drawing->plots,
			", $curve%u using 1:3:(0):($4-$3) with vectors nohead lw 1.4 lc '#%s'",
			number, rgb);
}

/* Points in one named column stand side by side. */
static double dodge(const struct figure *figure, unsigned int number)
{
	const struct curve *curve = figure->curves->pdata[number];

	if (curve->mark != MARK_POINTS || !figure->x.categories->len)
		return 0;
	return 2 * BAR_REACH * ((number + 1.0) / (figure->curves->len + 1) - 0.5);
}

static void plot_curve(struct drawing *drawing, const struct curve *curve, unsigned int number)
{
	enum mark mark = curve->mark;
	size_t placed = 0;
	bool ranged = false;

	g_string_append_printf(drawing->data, "$curve%u << END\n", number);
	for (unsigned int i = 0; i < curve->points->len; i++) {
		struct point point = g_array_index(curve->points, struct point, i);

		point.x += dodge(drawing->figure, number);
		placed += write_point(drawing, curve, point);
		ranged |= point.low < point.high;
	}
	g_string_append(drawing->data, "END\n");
	if (!placed)
		return;
	if (placed == 1 && (mark == MARK_LINE || mark == MARK_DASHED))
		mark = MARK_POINTS;
	g_string_append_printf(drawing->plots, ", $curve%u using %s lc '#%s'", number,
			       style_of(curve, mark), palette_rgb(curve->colour));
	key_add(drawing->keys, curve);
	if (ranged)
		plot_ranges(drawing, curve, number, mark);
}

static void set_axis(GString *out, char name, const struct ruler *ruler)
{
	const GPtrArray *categories = ruler->axis->categories;
	bool downwards = name == 'y' && categories->len;

	if (ruler_is_logarithmic(ruler))
		g_string_append_printf(out, "set logscale %c\n", name);
	g_string_append_printf(
		out, "set %crange [%.12g:%.12g]\nset %ctics out nomirror offset %s scale %s (",
		name, downwards ? ruler->high : ruler->low, downwards ? ruler->low : ruler->high,
		name, name == 'x' ? "0,0.35" : "0.4,0", categories->len ? "0" : "0.6");
	for (size_t i = 0; i < ruler->tick_count; i++)
		g_string_append_printf(out, "%s'%s' %.12g", i ? ", " : "", ruler->ticks[i].label,
				       ruler->ticks[i].value);
	for (unsigned int i = 0; i < categories->len; i++)
		g_string_append_printf(out, "%s%s %u", i ? ", " : "",
				       quoted(categories->pdata[i], LONGEST_CATEGORY, true), i);
	g_string_append(out, ")\n");
	if (!categories->len)
		g_string_append_printf(out, "set grid %ctics back lt 1 lc '#e6e6e6'\n", name);
}

/* gnuplot leaves out a stroke of no length. */
static void define_nudge(GString *out, const struct ruler *x)
{
	if (ruler_is_logarithmic(x))
		g_string_append_printf(out, "nudge(x) = x * %e\n", NUDGE * log(x->high / x->low));
	else
		g_string_append_printf(out, "nudge(x) = %e\n", NUDGE * (x->high - x->low));
}

static void annotate(struct drawing *drawing, const struct annotation *note)
{
	const char *text = quoted(note->text, LONGEST_CATEGORY, false);
	double along = ruler_share(&drawing->x, note->x);
	const char *side = along > 0.7 ? "right offset -0.5,0.5" : "left offset 0.5,0.5";

	if (!(along >= 0 && along <= 1))
		return;
	if (drawing->figure->x.categories->len)
		side = "center";
	if (isnan(note->y))
		g_string_append_printf(drawing->settings,
				       "set arrow from graph %g,0 to graph %g,1 nohead dt (3,6) lc "
				       "'#555555' front\nset label %s at graph %g,0.92 %s front\n",
				       along, along, text, along, side);
	else if (ruler_admits(&drawing->y, note->y))
		g_string_append_printf(drawing->settings, "set label %s at %.9g,%.9g %s front\n",
				       text, note->x, note->y, side);
}

static int left_margin(const struct drawing *drawing)
{
	int widest = 0;

	for_each(const char, category, drawing->y.axis->categories)
		widest = MAX(widest, width_of(category, LONGEST_CATEGORY));
	for (size_t i = 0; i < drawing->y.tick_count; i++)
		widest = MAX(widest, width_of(drawing->y.ticks[i].label, LONGEST_CATEGORY));
	return widest + LINE + (*drawing->y.axis->label ? LINE : 0);
}

static void place_text(GString *out, const char *text, double x, double y, const char *manner)
{
	g_string_append_printf(out, "set label %s at screen %.4f,%.4f %s\n",
			       quoted(text, LONGEST_LINE, false), x, y, manner);
}

/* From the top: the mark of emulation, the plot, its ticks and label, the key. Gives the height. */
static int lay_out(struct drawing *drawing)
{
	const struct figure *figure = drawing->figure;
	int rows = figure->y.categories->len;
	int row_height = figure->x.categories->len ? TILE_HEIGHT : ROW_HEIGHT;
	double key = key_rows(drawing->keys) * LINE + 6, bottom = key + 2.6 * LINE;
	double top = bottom + (rows ? rows * row_height : PLOT_HEIGHT);
	double height = ceil(top + (figure->emulated ? LINE + 8 : 10));
	double left = (double)left_margin(drawing) / FIGURE_WIDTH;
	double right = 1 - (double)RIGHT_MARGIN / FIGURE_WIDTH;
	GString *out = drawing->settings;

	g_string_append_printf(out,
			       "set lmargin at screen %.4f\nset rmargin at screen %.4f\n"
			       "set bmargin at screen %.4f\nset tmargin at screen %.4f\n"
			       "unset key\nset border 3 lc '#555555'\n",
			       left, right, bottom / height, top / height);
	key_draw(drawing->keys, height, out);
	place_text(out, figure->x.label, (left + right) / 2, (key + 0.6 * LINE) / height, "center");
	place_text(out, figure->y.label, 0.6 * LINE / FIGURE_WIDTH, (bottom + top) / 2 / height,
		   "center rotate by 90");
	if (figure->emulated)
		place_text(out, "emulated", right, 1 - 0.6 * LINE / height, "right tc '#b3261e'");
	return height;
}

/* On a logarithmic axis, the cheapest workload would otherwise be the one that vanishes. */
static void make_room_for_zero(struct ruler *y, const struct figure *figure)
{
	double least_positive = INFINITY;
	bool reaches_zero = false;

	for_each(const struct curve, curve, figure->curves) {
		for (unsigned int i = 0; i < curve->points->len; i++) {
			const struct point *point = &g_array_index(curve->points, struct point, i);
			double least = point->low > 0 ? point->low
				       : point->y > 0 ? point->y
						      : point->high;

			reaches_zero |= point->y <= 0 || point->low <= 0;
			if (least > 0)
				least_positive = fmin(least_positive, least);
		}
	}
	if (reaches_zero && ruler_is_logarithmic(y))
		ruler_lay_floor(y, least_positive);
}

struct script script_for(const struct figure *figure)
{
	g_autoptr(GString) data = g_string_new(nullptr);
	g_autoptr(GString) plots = g_string_new(nullptr);
	g_autoptr(GString) settings = g_string_new(nullptr);
	g_autoptr(GPtrArray) keys = g_ptr_array_new();
	g_autofree double *stacks = g_new0(double, 2 * figure->y.categories->len);
	struct drawing drawing = {
		figure, data,  plots, settings, ruler_for(&figure->x), ruler_for(&figure->y),
		keys,	stacks
	};
	struct script script;

	make_room_for_zero(&drawing.y, figure);
	for (unsigned int i = 0; i < figure->curves->len; i++)
		plot_curve(&drawing, figure->curves->pdata[i], i);
	if (!plots->len)
		return (struct script){};
	ruler_finish(&drawing.x);
	ruler_finish(&drawing.y);
	set_axis(settings, 'x', &drawing.x);
	set_axis(settings, 'y', &drawing.y);
	for (unsigned int i = 0; i < figure->annotations->len; i++)
		annotate(&drawing, &g_array_index(figure->annotations, struct annotation, i));
	define_nudge(settings, &drawing.x);
	script.height = lay_out(&drawing);
	script.commands = g_strdup_printf("%s%splot%s\n", data->str, settings->str, plots->str + 1);
	return script;
}
