// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * The expected gain is the integral, over all that the front does not yet dominate, of the chance
 * that the candidate dominates it. Probes sample that region along rays from the reference point,
 * most densely just past the front, so the cost is linear in the number of objectives.
 */
#include "user/tune/search/gain.h"

#include "user/tune/search/outlook.h"

#include <math.h>
#include <stdlib.h>

#define ROUGH_PROBES 192 /* for every candidate */
#define FINE_PROBES 1536 /* for the finalists */
#define FINALISTS 128
#define BLOCK 64 /* candidates that are scored together */

/* In units of the extent that the front is thought to have. */
#define LEAST_ADVANCE 0.003 /* of a probe past the front */
#define MOST_ADVANCE 1

struct probe {
	float warped[MAX_GOALS];
	float volume; /* that it stands for */
};

/* The front, as distances from the reference point in units of ->width. */
struct frame {
	unsigned int goals;
	double reference[MAX_GOALS], width[MAX_GOALS];
	size_t count;
	double *depths;
};

static double log_uniform(double least, double most, double share)
{
	return least * pow(most / least, share);
}

/*
 * A box with no width along @goal has no scale, and the next member may lie anywhere. So it
 * takes one between the distances to the nearest and the furthest worse value that was seen.
 */
static double stand_in_width(const struct attempt *attempt, unsigned int goal, double ideal,
			     double share)
{
	double nearest = INFINITY, furthest = 0;

	for (size_t i = 0; i < attempt->evaluations->len; i++) {
		const struct evaluation *evaluation = attempt->evaluations->pdata[i];
		double gap = evaluation->first[goal] - ideal;

		if (!failed_at_first(evaluation) && gap > 0) {
			nearest = MIN(nearest, gap);
			furthest = MAX(furthest, gap);
		}
	}
	return furthest ? log_uniform(nearest, furthest, share) : 1;
}

static struct frame frame_front(struct attempt *attempt, struct extent extent)
{
	const GPtrArray *front = attempt->front->members;
	struct frame frame = { attempt->goals, .count = front->len,
			       .depths = g_malloc_n(front->len, attempt->goals * sizeof(double)) };
	double share = random_real(&attempt->random);

	for (unsigned int goal = 0; goal < frame.goals; goal++) {
		frame.width[goal] = extent.nadir[goal] - extent.ideal[goal];
		if (!frame.width[goal])
			frame.width[goal] =
				stand_in_width(attempt, goal, extent.ideal[goal], sqrt(share));
		frame.reference[goal] = extent.nadir[goal] + REFERENCE_MARGIN * frame.width[goal];
		for (size_t i = 0; i < front->len; i++)
			frame.depths[i * frame.goals + goal] =
				(frame.reference[goal] -
				 ((struct evaluation *)front->pdata[i])->first[goal]) /
				frame.width[goal];
	}
	return frame;
}

/* How far the ray runs before it leaves what the front dominates. */
static double reach(const struct frame *frame, const double *direction)
{
	double furthest = 0;

	for (size_t i = 0; i < frame->count; i++) {
		double within = INFINITY;

		for (unsigned int goal = 0; goal < frame->goals; goal++)
			within = MIN(within,
				     frame->depths[i * frame->goals + goal] / direction[goal]);
		furthest = MAX(furthest, within);
	}
	return furthest;
}

/* Its ray aims at a random point of the unit cube's far faces. */
static struct probe place_probe(const struct frame *frame, struct forecast *const *forecasts,
				struct random *random)
{
	double advance = log_uniform(LEAST_ADVANCE, MOST_ADVANCE, random_real(random));
	size_t face = random_below(random, frame->goals);
	double direction[MAX_GOALS], length;
	struct probe probe;

	for (unsigned int goal = 0; goal < frame->goals; goal++)
		direction[goal] = goal == face ? 1 : 1 - random_real(random);
	length = reach(frame, direction) + advance;
	probe.volume = advance * pow(length, frame->goals - 1);
	for (unsigned int goal = 0; goal < frame->goals; goal++)
		probe.warped[goal] = warp_apply(
			&forecasts[goal]->model->warp,
			frame->reference[goal] - length * direction[goal] * frame->width[goal]);
	return probe;
}

/*
 * One over the chance of a value that lies at most @deviations above the mean. It is close to the
 * normal distribution's, but with a heavy tail, since models are often wrong.
 */
static inline float odds_against(float deviations)
{
	float odds = MAX(1 - deviations * (1.7F / 16), 0.0F);

	odds *= odds;
	odds *= odds;
	odds *= odds;
	return 1 + odds * odds;
}

static float chance_of_success(const struct forecast *failure, size_t point)
{
	if (!failure)
		return 1;
	return 1 / odds_against((warp_apply(&failure->model->warp, FAILURE_THRESHOLD) -
				 failure->mean[point]) /
				forecast_deviation(failure, point));
}

VECTORISED static void score_block(struct forecast *const *forecasts, unsigned int goals,
				   const struct probe *probes, size_t probe_count,
				   struct candidate *candidates, size_t count)
{
	float mean[MAX_GOALS][BLOCK], precision[MAX_GOALS][BLOCK], gain[BLOCK] = {};

	for (unsigned int goal = 0; goal < goals; goal++) {
		for (size_t i = 0; i < BLOCK; i++) {
			size_t point = candidates[MIN(i, count - 1)].point;

			mean[goal][i] = forecasts[goal]->mean[point];
			precision[goal][i] = 1 / forecast_deviation(forecasts[goal], point);
		}
	}
	for (const struct probe *probe = probes; probe < probes + probe_count; probe++) {
		float odds[BLOCK];

		for (size_t i = 0; i < BLOCK; i++)
			odds[i] = 1;
		for (unsigned int goal = 0; goal < goals; goal++)
			for (size_t i = 0; i < BLOCK; i++)
				odds[i] *= odds_against((probe->warped[goal] - mean[goal][i]) *
							precision[goal][i]);
		for (size_t i = 0; i < BLOCK; i++)
			gain[i] += probe->volume / MIN(odds[i], 1e25F); /* denormals are slow */
	}
	for (size_t i = 0; i < count; i++)
		candidates[i].gain =
			gain[i] * chance_of_success(forecasts[goals], candidates[i].point);
}

static int by_gain(const void *left, const void *right)
{
	const struct candidate *a = left, *b = right;

	return (a->gain < b->gain) - (a->gain > b->gain);
}

static void rank_by_probes(struct forecast *const *forecasts, unsigned int goals,
			   const struct probe *probes, size_t probe_count,
			   struct candidate *candidates, size_t count)
{
	for (size_t first = 0; first < count; first += BLOCK)
		score_block(forecasts, goals, probes, probe_count, candidates + first,
			    MIN(BLOCK, count - first));
	qsort(candidates, count, sizeof(*candidates), by_gain);
}

void gain_rank(struct attempt *attempt, struct forecast *const *forecasts,
	       struct candidate *candidates, size_t count)
{
	g_autofree struct probe *probes = g_new(struct probe, FINE_PROBES);
	struct frame frame =
		frame_front(attempt, outlook_draw(attempt, forecasts, candidates, count));

	for (size_t i = 0; i < FINE_PROBES; i++)
		probes[i] = place_probe(&frame, forecasts, &attempt->random);
	g_free(frame.depths);
	rank_by_probes(forecasts, attempt->goals, probes, ROUGH_PROBES, candidates, count);
	rank_by_probes(forecasts, attempt->goals, probes, FINE_PROBES, candidates,
		       MIN(count, FINALISTS));
}
