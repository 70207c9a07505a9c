// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/measure/front.h"

#include <stdlib.h>

static int by_objectives(const void *left, const void *right, void *context)
{
	const struct population *population = context;
	const double *a = left, *b = right;

	for (unsigned int i = 0; i < population->objectives; i++)
		if (a[i] != b[i])
			return a[i] < b[i] ? -1 : 1;
	return 0;
}

bool front_print(const struct rehearsal *rehearsal, const struct population *population,
		 FILE *stream, GError **error)
{
	size_t point_size = population->objectives * sizeof(double);
	const double *members = rehearsal->fronts;

	for (size_t archive = 0; archive < rehearsal->archive_count; archive++) {
		size_t count = rehearsal->front_sizes[archive];
		g_autofree double *sorted = allocate_array(count, point_size, "the front", error);

		if (!sorted)
			return false;
		memcpy(sorted, members, count * point_size);
		qsort_r(sorted, count, point_size, by_objectives, (void *)population);
		if (archive)
			fputc('\n', stream);
		population_write_points(population, sorted, count, stream);
		members += count * population->objectives;
	}
	return true;
}
