/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A model's prediction for every point of a pool, which each observation brings up to date. */
#pragma once

#include "user/tune/search/model.h"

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
