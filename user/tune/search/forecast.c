// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/search/forecast.h"

#include <math.h>

/* Keeps a value from far outside what the warp was fitted to from wrecking the forecast. */
#define MOST_DEVIATIONS 16

struct forecast *forecast_new(const struct model *model, const struct features *features)
{
	struct forecast *forecast = g_new(struct forecast, 1);

	*forecast = (struct forecast){ model, features, g_new0(float, features->points),
				       g_new(float, features->points),
				       g_ptr_array_new_with_free_func(g_free) };
	for (size_t i = 0; i < features->points; i++)
		forecast->variance[i] = MODEL_BIAS + model->parameters[MODEL_AMPLITUDE];
	return forecast;
}

void forecast_free(struct forecast *forecast)
{
	g_free(forecast->mean);
	g_free(forecast->variance);
	g_ptr_array_unref(forecast->factor);
	g_free(forecast);
}

/* Between @point and every other, given what has been observed. @covariance starts as zeros. */
VECTORISED static void find_covariance(const struct forecast *forecast, size_t point,
				       float *restrict covariance)
{
	const double *parameters = forecast->model->parameters;
	float amplitude = parameters[MODEL_AMPLITUDE];
	size_t points = forecast->features->points;

	for (size_t feature = 0; feature < forecast->features->count; feature++) {
		const float *x = feature_row(forecast->features, feature);
		float weight = parameters[MODEL_WEIGHTS + feature];

		for (size_t i = 0; i < points; i++)
			covariance[i] += weight * feature_distance(x[point], x[i]);
	}
	for (size_t i = 0; i < points; i++) {
		float closeness = model_closeness(covariance[i]);

		covariance[i] = MODEL_BIAS + amplitude * closeness * closeness;
	}
	for (size_t earlier = 0; earlier < forecast->factor->len; earlier++) {
		const float *column = forecast->factor->pdata[earlier];

		for (size_t i = 0; i < points; i++)
			covariance[i] -= column[point] * column[i];
	}
}

void forecast_observe(struct forecast *forecast, size_t point, double value)
{
	const struct model *model = forecast->model;
	size_t points = forecast->features->points;
	float *column = g_new0(float, points);
	double warped = warp_apply(&model->warp, value);
	float scale, surprise;

	find_covariance(forecast, point, column);
	scale = 1 / sqrt(MAX(column[point], 0) + model->parameters[MODEL_NOISE]);
	surprise =
		(CLAMP(warped, -MOST_DEVIATIONS, MOST_DEVIATIONS) - forecast->mean[point]) * scale;
	for (size_t i = 0; i < points; i++) {
		column[i] *= scale;
		forecast->mean[i] += column[i] * surprise;
		forecast->variance[i] -= column[i] * column[i];
	}
	g_ptr_array_add(forecast->factor, column);
}

double forecast_draw(const struct forecast *forecast, size_t point, struct random *random)
{
	double stray = random_normal(random) * forecast_deviation(forecast, point);

	return warp_undo(&forecast->model->warp, forecast->mean[point] + stray);
}
