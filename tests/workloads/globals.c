// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* An archive in ordinary C: globals, function pointers, qsort() and the maths library. */
#include <math.h>
#include <pmcbench/archive.h>
#include <stdlib.h>
#include <string.h>

struct member {
	double norm, values[OBJECTIVES];
};

static struct member *members;
static size_t count;
static _Thread_local double checksum = 1;

static bool at_most(double a, double b)
{
	return a <= b;
}

static bool at_least(double a, double b)
{
	return a >= b;
}

static bool (*volatile relations[])(double, double) = { at_most, at_least };

static bool all(int relation, const double *a, const double *b)
{
	for (int i = 0; i < OBJECTIVES; i++)
		if (!relations[relation](a[i], b[i]))
			return false;
	return true;
}

static int by_norm(const void *left, const void *right)
{
	const struct member *a = left, *b = right;

	return (a->norm > b->norm) - (a->norm < b->norm);
}

void *archive_create(unsigned objectives)
{
	return &members;
}

bool archive_insert(void *archive, const double *point)
{
	struct member newcomer = { 0 };

	for (size_t i = 0; i < count; i++)
		if (all(0, members[i].values, point))
			return false;
	for (size_t i = count; i--;)
		if (all(1, members[i].values, point))
			members[i] = members[--count];
	for (int i = 0; i < OBJECTIVES; i++)
		newcomer.norm += pow(point[i], 2);
	newcomer.norm = sqrt(newcomer.norm);
	checksum += log1p(newcomer.norm) * sin(checksum);
	memcpy(newcomer.values, point, sizeof(newcomer.values));
	members = reallocarray(members, count + 1, sizeof(*members));
	members[count++] = newcomer;
	qsort(members, count, sizeof(*members), by_norm);
	return !isnan(checksum);
}

size_t archive_size(const void *archive)
{
	return count;
}

void archive_export(const void *archive, double *points)
{
	for (size_t i = 0; i < count; i++)
		memcpy(&points[i * OBJECTIVES], members[i].values, sizeof(members[i].values));
}
