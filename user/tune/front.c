// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/front.h"

#include <math.h>
#include <pmcbench/boxtree.h>

static void drop_member(void *members, const double *point [[maybe_unused]], void *evaluation)
{
	g_ptr_array_remove(members, evaluation);
}

struct front *front_new(unsigned int goals, enum basis basis)
{
	struct front *front = g_new(struct front, 1);

	*front = (struct front){ basis, g_ptr_array_new(), pmc_boxtree_create(goals) };
	if (!front->archive)
		g_error("out of memory");
	pmc_boxtree_on_removal(front->archive, drop_member, front->members);
	return front;
}

void front_free(struct front *front)
{
	pmc_boxtree_destroy(front->archive);
	g_ptr_array_unref(front->members);
	g_free(front);
}

bool front_offer(struct front *front, struct evaluation *offer)
{
	enum pmc_boxtree_result result;

	if (front->basis == BY_FIRST ? failed_at_first(offer) : offer->failure != nullptr)
		return false;
	result = pmc_boxtree_insert(front->archive, evaluation_point(offer, front->basis), offer);
	if (result == PMC_BOXTREE_NO_MEMORY)
		g_error("out of memory");
	if (result == PMC_BOXTREE_INSERTED)
		g_ptr_array_add(front->members, offer);
	return result == PMC_BOXTREE_INSERTED;
}

static int by_medians(const void *left, const void *right)
{
	const struct evaluation *const *a = left, *const *b = right;

	for (size_t i = 0; i < MAX_GOALS; i++)
		if ((*a)->median[i] != (*b)->median[i])
			return (*a)->median[i] < (*b)->median[i] ? -1 : 1;
	return 0;
}

GPtrArray *front_of(const GPtrArray *evaluations, unsigned int goals)
{
	OWNED(front) front = front_new(goals, BY_MEDIAN);

	for (size_t i = 0; i < evaluations->len; i++)
		front_offer(front, evaluations->pdata[i]);
	g_ptr_array_sort(front->members, by_medians);
	return g_ptr_array_ref(front->members);
}

void extent_widen(struct extent *extent, const double *point, unsigned int goals)
{
	for (unsigned int goal = 0; goal < goals; goal++) {
		extent->ideal[goal] = MIN(extent->ideal[goal], point[goal]);
		extent->nadir[goal] = MAX(extent->nadir[goal], point[goal]);
	}
}

struct extent front_extent(const GPtrArray *front, unsigned int goals, enum basis basis)
{
	struct extent extent = {};

	for (unsigned int goal = 0; front->len && goal < goals; goal++)
		extent.ideal[goal] = extent.nadir[goal] =
			evaluation_point(front->pdata[0], basis)[goal];
	for (size_t i = 1; i < front->len; i++)
		extent_widen(&extent, evaluation_point(front->pdata[i], basis), goals);
	return extent;
}

double extent_scale(const struct extent *extent, unsigned int goal, double value)
{
	double ideal = extent->ideal[goal], width = extent->nadir[goal] - ideal;

	if (!width)
		width = ideal ? fabs(ideal) : 1;
	return (value - ideal) / width;
}
