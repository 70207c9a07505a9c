// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The WFG algorithm (While, Bradstreet and Barone, 2012). Each point is held as its distances from
 * the reference, which are the sides of the box that it dominates.
 */
#include "user/tune/hypervolume.h"

#include "user/population/evolve/ranking.h"

#include <stdlib.h>

static int by_last_side(const void *left, const void *right, void *sides)
{
	double a = ((const double *)left)[*(unsigned int *)sides - 1];
	double b = ((const double *)right)[*(unsigned int *)sides - 1];

	return (a < b) - (a > b);
}

/* Takes in the box that follows the @count of @boxes, keeping none that lies inside another. */
static size_t absorb(double *boxes, size_t count, unsigned int sides)
{
	const double *offer = boxes + count * sides;
	size_t kept = 0;

	for (size_t i = count; i--;)
		if (weakly_dominates(offer, boxes + i * sides, sides))
			return count;
	for (size_t i = 0; i <= count; i++)
		if (i == count || !weakly_dominates(boxes + i * sides, offer, sides))
			memmove(boxes + kept++ * sides, boxes + i * sides, sides * sizeof(double));
	return kept;
}

static double union_area(const double *boxes, size_t count)
{
	double area = 0, width = 0;

	for (const double *box = boxes; box < boxes + 2 * count; box += 2) {
		if (box[0] > width) {
			area += (box[0] - width) * box[1];
			width = box[0];
		}
	}
	return area;
}

/* From the tallest box down, each adds its height times the part of its base that is its own. */
static double union_volume(double *boxes, size_t count, unsigned int sides)
{
	g_autofree double *overlaps = nullptr;
	unsigned int base_sides = sides - 1;
	double volume = 0;

	if (!count)
		return 0;
	qsort_r(boxes, count, sides * sizeof(double), by_last_side, &sides);
	if (sides <= 2)
		return sides == 1 ? *boxes : union_area(boxes, count);
	overlaps = g_new(double, count *base_sides);
	for (const double *box = boxes; box < boxes + count * sides; box += sides) {
		size_t overlap_count = 0;
		double base = 1;

		for (const double *taller = boxes; taller < box; taller += sides) {
			for (unsigned int i = 0; i < base_sides; i++)
				overlaps[overlap_count * base_sides + i] = MIN(box[i], taller[i]);
			overlap_count = absorb(overlaps, overlap_count, base_sides);
		}
		for (unsigned int i = 0; i < base_sides; i++)
			base *= box[i];
		volume += box[base_sides] *
			  (base - union_volume(overlaps, overlap_count, base_sides));
	}
	return volume;
}

double hypervolume(const double *points, size_t count, unsigned int objectives,
		   const double *reference)
{
	g_autofree double *boxes = g_malloc_n(count, objectives * sizeof(double));
	size_t kept = 0;

	for (const double *point = points; point < points + count * objectives;
	     point += objectives) {
		if (!weakly_dominates(point, reference, objectives))
			continue;
		for (unsigned int i = 0; i < objectives; i++)
			boxes[kept * objectives + i] = reference[i] - point[i];
		kept = absorb(boxes, kept, objectives);
	}
	return union_volume(boxes, kept, objectives);
}
