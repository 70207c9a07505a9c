// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A Pareto archive to start from. Every objective is minimised, and OBJECTIVES is a constant. */
#include <pmcbench/archive.h>

#include <stdlib.h>
#include <string.h>

struct archive {
	size_t size, capacity;
	double (*members)[OBJECTIVES];
};

/* Whether a dominates or equals b. */
static bool covers(const double *a, const double *b)
{
	for (int i = 0; i < OBJECTIVES; i++)
		if (a[i] > b[i])
			return false;
	return true;
}

void *archive_create(unsigned objectives)
{
	return calloc(1, sizeof(struct archive));
}

/* The measured operation. Allocation never returns NULL: a spent heap ends the run. */
bool archive_insert(void *state, const double *point)
{
	struct archive *archive = state;
	size_t kept = 0;

	for (size_t i = 0; i < archive->size; i++)
		if (covers(archive->members[i], point))
			return false;
	for (size_t i = 0; i < archive->size; i++)
		if (!covers(point, archive->members[i]))
			memmove(archive->members[kept++], archive->members[i],
				sizeof(double[OBJECTIVES]));
	if (kept == archive->capacity) {
		archive->capacity = 2 * kept + 16;
		archive->members = reallocarray(archive->members, archive->capacity,
						sizeof(double[OBJECTIVES]));
	}
	memcpy(archive->members[kept], point, sizeof(double[OBJECTIVES]));
	archive->size = kept + 1;
	return true;
}

size_t archive_size(const void *state)
{
	const struct archive *archive = state;

	return archive->size;
}

void archive_export(const void *state, double *points)
{
	const struct archive *archive = state;

	memcpy(points, archive->members, archive->size * sizeof(double[OBJECTIVES]));
}
