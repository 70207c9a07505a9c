// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/page/key.h"

#include "user/base/each.h"
#include "user/base/text.h"
#include "user/report/page/lettering.h"
#include "user/report/page/palette.h"

#define MAX_KEYS 24
#define LONGEST_KEY 56 /* letters */

/* In pixels. */
#define SAMPLE 20
#define SAMPLE_REACH 5 /* of a box, up and down */
#define GAP 6
#define SPACING 14

const char *stroke_of(const struct curve *curve)
{
	unsigned int lap = palette_lap(curve->colour);

	if (curve->mark == MARK_DASHED)
		return "lw 1.4 dt (4,7)";
	return lap ? interned("lw 1.8 dt (%u,6,1,6)", 4 * lap) : "lw 1.8 dt solid";
}

const char *fill_of(const struct curve *curve)
{
	return palette_lap(curve->colour) ? "fs solid 0.45 border" : "fs solid noborder";
}

int point_type_of(const struct curve *curve)
{
	static const int filled[] = { 7, 5, 9, 13, 11, 15 };

	return filled[curve->colour % COLOUR_GREY % G_N_ELEMENTS(filled)];
}

void key_add(GPtrArray *key, const struct curve *curve)
{
	for_each(const struct curve, other, key)
		if (other->label == curve->label)
			return;
	if (*curve->label && key->len < MAX_KEYS)
		g_ptr_array_add(key, (void *)curve);
}

static int entry_width(const struct curve *curve)
{
	return SAMPLE + GAP + width_of(curve->label, LONGEST_KEY) + SPACING;
}

/* Where the row that starts with entry @first ends. */
static unsigned int row_end(const GPtrArray *key, unsigned int first, int *width)
{
	unsigned int end = first;

	*width = 0;
	do
		*width += entry_width(key->pdata[end++]);
	while (end < key->len && *width + entry_width(key->pdata[end]) <= FIGURE_WIDTH);
	return end;
}

int key_rows(const GPtrArray *key)
{
	int rows = 0, width;

	for (unsigned int first = 0; first < key->len; first = row_end(key, first, &width))
		rows++;
	return rows;
}

static void draw_entry(const struct curve *curve, double x, double y, double height, GString *out)
{
	double left = x / FIGURE_WIDTH, right = (x + SAMPLE) / FIGURE_WIDTH, middle = y / height;
	const char *rgb = palette_rgb(curve->colour);
	enum mark mark = curve->mark;

	if (mark == MARK_BARS || mark == MARK_TILES)
		g_string_append_printf(
			out,
			"set object rectangle from screen %.4f,%.4f to screen %.4f,%.4f fc '#%s' %s noclip\n",
			left, (y - SAMPLE_REACH) / height, right, (y + SAMPLE_REACH) / height, rgb,
			fill_of(curve));
	if (mark == MARK_LINE || mark == MARK_DASHED || mark == MARK_JOINED)
		g_string_append_printf(
			out,
			"set arrow from screen %.4f,%.4f to screen %.4f,%.4f nohead %s lc '#%s'\n",
			left, middle, right, middle, stroke_of(curve), rgb);
	if (mark == MARK_JOINED || mark == MARK_POINTS || mark == MARK_DOTS)
		g_string_append_printf(
			out, "set label '' at screen %.4f,%.4f point pt %d ps 0.7 lc '#%s'\n",
			(left + right) / 2, middle, mark == MARK_DOTS ? 7 : point_type_of(curve),
			rgb);
	g_string_append_printf(out, "set label %s at screen %.4f,%.4f left\n",
			       quoted(curve->label, LONGEST_KEY, false),
			       right + (double)GAP / FIGURE_WIDTH, middle);
}

void key_draw(const GPtrArray *key, double height, GString *commands)
{
	double y = (key_rows(key) - 0.3) * LINE;

	for (unsigned int i = 0; i < key->len; y -= LINE) {
		int width;
		unsigned int end = row_end(key, i, &width);
		double x = (FIGURE_WIDTH - width + SPACING) / 2.0;

		for (; i < end; x += entry_width(key->pdata[i++]))
			draw_entry(key->pdata[i], x, y, height, commands);
	}
}
