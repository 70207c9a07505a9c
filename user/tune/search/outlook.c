// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/search/outlook.h"

#include <math.h>
#include <pmcbench/boxtree.h>

/* With many objectives few draws are dominated, and more of them would only cost time. */
#define MOST_DRAWN_MEMBERS 256

struct outlook {
	unsigned int goals;
	struct extent extent;
};

static void widen(void *context, const double *point, void *payload [[maybe_unused]])
{
	struct outlook *outlook = context;

	extent_widen(&outlook->extent, point, outlook->goals);
}

/* False where the draw is of a setting that fails, or overflows. */
static bool draw_values(struct attempt *attempt, struct forecast *const *forecasts, size_t point,
			double *values)
{
	const struct forecast *failure = forecasts[attempt->goals];

	for (unsigned int goal = 0; goal < attempt->goals; goal++) {
		values[goal] = forecast_draw(forecasts[goal], point, &attempt->random);
		if (!isfinite(values[goal]))
			return false;
	}
	return !failure || forecast_draw(failure, point, &attempt->random) < FAILURE_THRESHOLD;
}

/* A draw that wins one objective by a hair may be dreadful in another, and would hide the front. */
static struct extent within_one_width(struct extent drawn, struct extent known, unsigned int goals)
{
	for (unsigned int goal = 0; goal < goals; goal++) {
		double width = known.nadir[goal] - known.ideal[goal];

		if (width) {
			drawn.ideal[goal] = MAX(drawn.ideal[goal], known.ideal[goal] - width);
			drawn.nadir[goal] = MIN(drawn.nadir[goal], known.nadir[goal] + width);
		}
	}
	return drawn;
}

static void offer(struct pmc_boxtree *archive, const double *point)
{
	if (!archive || pmc_boxtree_insert(archive, point, nullptr) == PMC_BOXTREE_NO_MEMORY)
		g_error("out of memory");
}

struct extent outlook_draw(struct attempt *attempt, struct forecast *const *forecasts,
			   const struct candidate *candidates, size_t count)
{
	const GPtrArray *members = attempt->front->members;
	struct extent known = front_extent(members, attempt->goals, BY_FIRST);
	struct outlook outlook = { attempt->goals, known };
	struct pmc_boxtree *drawn = pmc_boxtree_create(attempt->goals);
	size_t most = members->len + MOST_DRAWN_MEMBERS;

	for (size_t i = 0; i < members->len; i++)
		offer(drawn, evaluation_point(members->pdata[i], BY_FIRST));
	for (size_t i = 0; i < count && pmc_boxtree_size(drawn) < most; i++) {
		double values[MAX_GOALS];

		if (draw_values(attempt, forecasts, candidates[i].point, values))
			offer(drawn, values);
	}
	pmc_boxtree_for_each(drawn, widen, &outlook);
	pmc_boxtree_destroy(drawn);
	return within_one_width(outlook.extent, known, attempt->goals);
}
