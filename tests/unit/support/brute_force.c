// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "tests/unit/support/brute_force.h"

#include <glib.h>

static bool covers(const double *points, unsigned int objectives, size_t a, size_t b)
{
	for (unsigned int i = 0; i < objectives; i++)
		if (points[a * objectives + i] > points[b * objectives + i])
			return false;
	return true;
}

struct fate *brute_force(const double *points, unsigned int objectives, size_t count)
{
	struct fate *fates = g_new(struct fate, count);
	g_autofree size_t *members = g_new(size_t, count);
	size_t size = 0;

	for (size_t offer = 0; offer < count; offer++) {
		bool is_accepted = true;
		size_t kept = 0;

		for (size_t i = 0; i < size && is_accepted; i++)
			is_accepted = !covers(points, objectives, members[i], offer);
		if (is_accepted) {
			for (size_t i = 0; i < size; i++)
				if (covers(points, objectives, offer, members[i]))
					fates[members[i]].removed_by = offer;
				else
					members[kept++] = members[i];
			members[kept] = offer;
			size = kept + 1;
		}
		fates[offer] = (struct fate){ is_accepted, count, size };
	}
	return fates;
}
