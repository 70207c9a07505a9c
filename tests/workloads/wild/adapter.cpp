// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "front.hpp"

#include <iostream>
#include <pmcbench/archive.h>

void *archive_create(unsigned objectives)
{
	if (objectives != OBJECTIVES)
		std::cout << "Unexpected: " << objectives << '\n';
	return make_front().release();
}

bool archive_insert(void *archive, const double *point)
{
	return static_cast<Front *>(archive)->offer(Point(point, point + OBJECTIVES));
}

size_t archive_size(const void *archive)
{
	size_t size = 0;

	static_cast<const Front *>(archive)->visit([&](const Point &) { size++; });
	return size;
}

void archive_export(const void *archive, double *points)
{
	static_cast<const Front *>(archive)->visit([&](const Point &member) {
		points = std::copy(member.begin(), member.end(), points);
	});
}
