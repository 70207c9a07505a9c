// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A wide tree of boxes over 15-bit keys, scanned with vectors, behind a cache of repeats. */
#include <pmcbench/archive.h>

#include "boxtree/front.h"

void *archive_create(unsigned objectives)
{
	struct front *front = malloc(sizeof(*front));

	front_open(front, objectives);
	return front;
}

bool archive_insert(void *archive, const double *point)
{
	return front_insert(archive, point, NULL) == VERDICT_INSERTED;
}

size_t archive_size(const void *archive)
{
	return front_size(archive);
}

static void export_point(void *context, const double *point, void *payload)
{
	double **next = context;

	(void)payload;
	memcpy(*next, point, OBJECTIVES * sizeof(*point));
	*next += OBJECTIVES;
}

void archive_export(const void *archive, double *points)
{
	front_visit(archive, &(struct listener){ export_point, &points });
}
