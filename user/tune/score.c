// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/score.h"

#include "user/results/statistics.h"
#include "user/tune/hypervolume.h"

#include <math.h>

#define REFERENCE (1 + REFERENCE_MARGIN)

/* The largest front, by its objectives, whose volume takes no more than about a second. */
static size_t most_members(unsigned int goals)
{
	static const size_t limits[] = { SIZE_MAX, SIZE_MAX, SIZE_MAX, 20000, 10000, 5000,
					 1500,	   500,	     250,      150,   100 };

	return goals < G_N_ELEMENTS(limits) ? limits[goals] : 40;
}

static double scaled_volume(const GPtrArray *front, const struct extent *extent, unsigned int goals)
{
	g_autofree double *points = g_malloc_n(front->len, goals * sizeof(double));
	double reference[MAX_GOALS];

	if (front->len > most_members(goals))
		return NAN;
	for (unsigned int goal = 0; goal < goals; goal++) {
		reference[goal] = REFERENCE;
		for (size_t i = 0; i < front->len; i++)
			points[i * goals + goal] = extent_scale(
				extent, goal, ((struct evaluation *)front->pdata[i])->median[goal]);
	}
	return hypervolume(points, front->len, goals, reference) / pow(REFERENCE, goals);
}

static bool is_dominated(const double *point, const GPtrArray *front, unsigned int goals)
{
	for (size_t i = 0; i < front->len; i++) {
		const double *rival = ((struct evaluation *)front->pdata[i])->median;

		if (point_dominates(rival, point, goals))
			return true;
	}
	return false;
}

static double undominated_share(const struct race *race, const GPtrArray *front, size_t run,
				unsigned int goals)
{
	double survivors = 0;

	for (size_t i = 0; i < front->len; i++) {
		const struct evaluation *member = front->pdata[i];
		bool dominated = false;

		for (size_t rival = 0; rival < race->searches && !dominated; rival++)
			dominated = is_dominated(member->median,
						 race_entrant(race, rival, run)->front, goals);
		survivors += !dominated;
	}
	return front->len ? survivors / front->len : 0;
}

/* A search pays for each setting that it asked for, even one that another had measured first. */
static void add_costs(struct score *score, const struct entrant *entrant, double weight)
{
	const GPtrArray *evaluations = entrant->attempt->evaluations;

	score->seconds += weight * entrant->thought;
	for (size_t i = 0; i < evaluations->len; i++) {
		const struct reading *reading = evaluation_reading(evaluations->pdata[i], 0);

		score->seconds += weight * reading->seconds;
		score->joules += weight * reading->joules;
	}
}

struct score score_search(const struct race *race, size_t search, const GPtrArray *best,
			  unsigned int goals)
{
	struct extent extent = front_extent(best, goals, BY_MEDIAN);
	g_autofree double *volumes = g_new(double, race->runs);
	double weight = 1.0 / race->runs;
	struct score score = { .share = NAN };

	for (size_t run = 0; run < race->runs; run++) {
		const struct entrant *entrant = race_entrant(race, search, run);

		volumes[run] = scaled_volume(entrant->front, &extent, goals);
		score.evaluations += entrant->attempt->evaluations->len;
		score.size += entrant->front->len;
		score.undominated += undominated_share(race, entrant->front, run, goals);
		score.volume += weight * volumes[run];
		add_costs(&score, entrant, weight);
	}
	score.evaluations /= race->runs;
	score.size /= race->runs;
	score.undominated /= race->runs;
	if (!isnan(score.volume))
		score.share =
			quantile(volumes, race->runs, 0.5) / scaled_volume(best, &extent, goals);
	return score;
}
