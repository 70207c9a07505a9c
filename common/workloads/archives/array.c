// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* One packed array, scanned from its start; the last member fills a gap. */
#include "support/point.h"

#define FIRST_CAPACITY 16

struct array {
	double (*members)[OBJECTIVES];
	size_t size, capacity;
};

void *archive_create(unsigned objectives)
{
	(void)objectives;
	return calloc(1, sizeof(struct array));
}

bool archive_insert(void *archive, const double *point)
{
	struct array *array = archive;
	size_t size = array->size;

	for (size_t i = 0; i < size;) {
		PMC_COUNT(visits, 1);
		switch (compare(array->members[i], point)) {
		case MEMBER_COVERS:
			return false;
		case CANDIDATE_DOMINATES:
			memmove(array->members[i], array->members[--size], POINT_BYTES);
			break;
		case INCOMPARABLE:
			i++;
			break;
		}
	}

	if (size == array->capacity) {
		array->capacity = size ? 2 * size : FIRST_CAPACITY;
		// NOLINTNEXTLINE(bugprone-suspicious-realloc-usage): a spent heap ends the run
		array->members = realloc(array->members, array->capacity * POINT_BYTES);
	}
	copy_point(array->members[size], point);
	array->size = size + 1;
	return true;
}

size_t archive_size(const void *archive)
{
	const struct array *array = archive;

	return array->size;
}

void archive_export(const void *archive, double *points)
{
	const struct array *array = archive;

	for (size_t i = 0; i < array->size; i++)
		points = copy_point(points, array->members[i]);
}
