/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A model's prediction for every point of a pool, which each observation brings up to date. */
#pragma once

#include "user/population/evolve/random.h"
#include "user/tune/search/model.h"

#include <math.h>

/* A forecast of failure learns 1 from a setting that fails, and 0 from any other. */
#define FAILURE_THRESHOLD 0.5

struct candidate {
	uint32_t point; /* in the forecasts */
	float gain;
};

struct forecast {
	const struct model *model;
	const struct features *features;
	float *mean, *variance; /* [point], of the warped objective, without the noise */
	GPtrArray *factor;	/* the covariance's Cholesky factor, a column an observation */
};

struct forecast *forecast_new(const struct model *model, const struct features *features);
void forecast_free(struct forecast *forecast);
DEFINE_OWNED(forecast)

void forecast_observe(struct forecast *forecast, size_t point, double value);

/* Of a reading of the warped objective, with the noise. */
static inline float forecast_deviation(const struct forecast *forecast, size_t point)
{
	return sqrtf(MAX(forecast->variance[point], 0) +
		     (float)forecast->model->parameters[MODEL_NOISE]);
}

/* A reading that @point might give, in the objective's own units. */
double forecast_draw(const struct forecast *forecast, size_t point, struct random *random);
