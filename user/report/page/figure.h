/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A figure as data: curves on two axes. Any text is safe here, and is copied. */
#pragma once

#include "user/base/table.h"

enum scale {
	SCALE_LINEAR, /* takes in zero */
	SCALE_FITTED, /* linear, about the data alone */
	SCALE_LOG,    /* what is not positive lies on a floor of y, and is left out of x */
	SCALE_LOG2,   /* likewise, marked 1, 32, 1Ki... */
};

struct axis {
	const char *label; /* with its unit */
	enum scale scale;
	GPtrArray *categories; /* see axis_category() */
};

/* A point's range is a band behind a line, and an error bar on anything else. */
enum mark {
	MARK_LINE,
	MARK_DASHED,
	MARK_JOINED, /* points on a line */
	MARK_POINTS,
	MARK_DOTS,  /* small, for a cloud */
	MARK_BARS,  /* to the right, stacked on those of earlier curves; the range is of x */
	MARK_TILES, /* on two axes of categories */
};

/* A colour is 0, 1, 2... for things compared, such as a workload's, or one of these. */
#define COLOUR_GREY 1000U
#define COLOUR_SLATE (COLOUR_GREY + 1)			 /* for what belongs to no workload */
#define COLOUR_PART(number) (COLOUR_GREY + 2 + (number)) /* paler, for parts of a whole */

struct point {
	double x, y, low, high;
};

struct curve {
	const char *label; /* "" keeps it out of the key */
	enum mark mark;
	unsigned int colour;
	GArray *points;
};

struct annotation {
	double x, y; /* with a y of NaN, a vertical rule */
	const char *text;
};

struct figure {
	const char *title;
	struct axis x, y;
	GPtrArray *curves;
	GArray *annotations;
	bool emulated; /* the page sets this */
};

struct figure *figure_new(const char *title, struct axis x, struct axis y);
void figure_free(struct figure *figure);
DEFINE_OWNED(figure)

/* Makes @axis a list of names, and gives the position of @name, which is added if it is new. */
double axis_category(struct axis *axis, const char *name);

/* A new curve, which belongs to @figure. Of several with one label, the key shows the first. */
struct curve *figure_curve(struct figure *figure, const char *label, enum mark mark,
			   unsigned int colour);

/* The same, unless there is a curve with that label already. */
struct curve *figure_curve_once(struct figure *figure, const char *label, enum mark mark,
				unsigned int colour);

/* A point that is not finite is left out. */
void curve_add(struct curve *curve, double x, double y);
void curve_add_range(struct curve *curve, double x, double y, double low, double high);

/* Adds @value to the bar called @row, in the colour of @part. */
void figure_stack(struct figure *figure, const char *row, const char *part, double value);

void figure_label(struct figure *figure, double x, double y, const char *text);
void figure_rule(struct figure *figure, double x, const char *text);

/* A row a point. */
struct table *figure_table(const struct figure *figure);
