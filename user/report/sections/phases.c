// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/sections/phases.h"

#include "user/base/text.h"
#include "user/report/analysis/phases.h"

#include <math.h>

static const char *size_name(size_t bin)
{
	return interned("%s+", readable(pow(PHASE_FACTOR, bin)).text);
}

static int by_objectives(const void *left, const void *right)
{
	const struct phase_cell *const *a = left, *const *b = right;

	return (int)(*b)->objectives - (int)(*a)->objectives;
}

static bool draw_phases(struct page *page, struct phases *phases)
{
	OWNED(figure)
	figure =
		figure_new(interned("Who wins on %s", phases->event->name),
			   (struct axis){ "archive size (points)" }, (struct axis){ "objectives" });
	size_t least = SIZE_MAX, most = 0;

	g_ptr_array_sort(phases->cells, by_objectives);
	for_each(const struct phase_cell, cell, phases->cells) {
		least = MIN(least, cell->size_bin);
		most = MAX(most, cell->size_bin);
	}
	for (size_t bin = least; bin <= most; bin++)
		axis_category(&figure->x, size_name(bin));
	for_each(const struct phase_cell, cell, phases->cells) {
		const struct entrant *winner = phase_winner(cell);

		curve_add(figure_curve(figure, winner ? winner->label : "no clear winner",
				       MARK_TILES, winner ? winner->colour : COLOUR_GREY),
			  cell->size_bin - least,
			  axis_category(&figure->y, interned("%u", cell->objectives)));
	}
	page_subject(page, interned("Phase diagram, %s", phases->scenario->machine),
		     phases->scenario->run->machine.emulated);
	if (figure->y.categories->len > 1)
		page_figure(page, figure,
			    "A tile pools all scenarios, while their archives were of that size.");
	return figure->y.categories->len > 1;
}

bool write_phases(struct page *page, const GPtrArray *diagrams)
{
	bool has_rivals = false, drawn = false;

	for_each(struct phases, phases, diagrams) {
		has_rivals |= phases->cells->len > 0;
		drawn |= draw_phases(page, phases);
	}
	page_subject(page, "", false);
	return drawn || !has_rivals;
}
