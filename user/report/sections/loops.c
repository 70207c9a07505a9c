// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What one pass of a loop costs, by the loop's size. */
#include "user/report/dossier.h"

#include <math.h>
#include <string.h>

#define SIZE_MACRO "LOOP_SIZE="

struct loop {
	const struct entrant *entrant;
	const char *family; /* its label, without the size */
	double size;
};

/* A snippet's counts are those of a copy already. */
static double passes_of(const struct loop *loop)
{
	return loop->entrant->run->copies ? 1 : loop->size;
}

static bool find_size(struct loop *loop, const char *key)
{
	const char *label = loop->entrant->label, *found = strstr(label, key);
	char *end;

	if (!found || found == label || found[-1] != ' ')
		return false;
	loop->size = g_ascii_strtod(found + strlen(key), &end);
	loop->family = interned("%.*s%s", (int)(found - 1 - label), label, end);
	return loop->size > 0;
}

static int by_size(const void *left, const void *right)
{
	const struct loop *a = left, *b = right;

	return (a->size > b->size) - (a->size < b->size);
}

static GArray *loops_in(const struct scenario *scenario)
{
	GArray *loops = g_array_new(false, false, sizeof(struct loop));

	for_each(const struct entrant, entrant, scenario->entrants) {
		struct loop loop = { entrant };

		if (find_size(&loop, SIZE_MACRO) || find_size(&loop, "loop=") ||
		    find_size(&loop, "unroll="))
			g_array_append_val(loops, loop);
	}
	g_array_sort(loops, by_size);
	return loops;
}

/* @event for each pass, or with @divisor for each of those. False if it was not counted. */
static bool draw(struct page *page, const GArray *loops, const char *title, const char *unit,
		 const char *event, const char *divisor)
{
	OWNED(figure)
	figure = figure_new(title, (struct axis){ "loop size (passes)", SCALE_LOG },
			    (struct axis){ unit, SCALE_LOG });
	bool counted = false;

	for (unsigned int i = 0; i < loops->len; i++) {
		const struct loop *loop = &g_array_index(loops, struct loop, i);
		double y = entrant_count(loop->entrant, event) /
			   (divisor ? entrant_count(loop->entrant, divisor) : passes_of(loop));

		curve_add(
			figure_curve_once(figure, loop->family, MARK_JOINED, loop->entrant->colour),
			loop->size, y);
		counted |= !isnan(y);
	}
	page_figure(page, figure, "The probe's cost is subtracted.");
	return counted;
}

void write_loops(struct dossier *dossier)
{
	struct page *page = dossier->page;

	page_section(page, "Loops");
	for_each(const struct verdict, verdict, dossier->detailed) {
		g_autoptr(GArray) loops = loops_in(verdict->scenario);
		bool has_instructions, has_cpi;

		if (loops->len < 2)
			continue;
		dossier_subject(dossier, verdict->scenario);
		has_instructions = draw(page, loops, "Instructions a pass", "instructions per pass",
					"instructions", nullptr);
		has_cpi = draw(page, loops, "CPI by loop size", "cycles per instruction", "cycles",
			       "instructions");
		draw(page, loops, "Time a pass", "ns per pass", "time", nullptr);
		if (!has_instructions)
			page_missing(page, "Instructions a pass", "--events instructions");
		if (!has_cpi && !page_is_emulated(page))
			page_missing(page, "CPI by loop size", "--events instructions,cycles");
	}
}
