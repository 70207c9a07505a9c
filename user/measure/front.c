// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/measure/front.h"

#include <stdlib.h>

static int by_objectives(const void *left, const void *right, void *context)
{
	const struct front *front = context;
	const double *a = left, *b = right;

	for (unsigned int i = 0; i < front->objectives; i++)
		if (a[i] != b[i])
			return a[i] < b[i] ? -1 : 1;
	return 0;
}

struct front *front_new(const struct rehearsal *rehearsal, const struct population *population,
			GError **error)
{
	unsigned int objectives = population->objectives;
	struct front *front;
	size_t members = 0;
	double *points;

	for (size_t i = 0; i < rehearsal->archive_count; i++)
		members += rehearsal->front_sizes[i];
	points = allocate_array(members, objectives * sizeof(*points), "the front", error);
	if (!points)
		return NULL;
	for (size_t i = 0; i < members * objectives; i++) {
		bool maximised = population->maximised >> (i % objectives) & 1;

		points[i] = maximised ? -rehearsal->fronts[i] : rehearsal->fronts[i];
	}

	front = g_new(struct front, 1);
	*front = (struct front){
		.objectives = objectives,
		.archive_count = rehearsal->archive_count,
		.sizes = g_memdup2(rehearsal->front_sizes,
				   rehearsal->archive_count * sizeof(size_t)),
		.points = points,
	};
	for (size_t i = 0; i < front->archive_count; i++) {
		qsort_r(points, front->sizes[i], objectives * sizeof(*points), by_objectives,
			front);
		points += front->sizes[i] * objectives;
	}
	return front;
}

void front_free(struct front *front)
{
	g_free(front->sizes);
	g_free(front->points);
	g_free(front);
}

void front_print(const struct front *front, FILE *stream)
{
	const double *point = front->points;

	for (size_t archive = 0; archive < front->archive_count; archive++) {
		if (archive)
			fputc('\n', stream);
		for (size_t i = 1; i <= front->sizes[archive] * front->objectives; i++)
			fprintf(stream, "%.17g%c", *point++, i % front->objectives ? ' ' : '\n');
	}
}
