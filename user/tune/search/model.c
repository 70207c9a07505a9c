// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/search/model.h"

#include "user/results/statistics.h"

#include <math.h>

#define MOST_FITTED 200 /* points; the cost is their cube */
#define FIT_STEPS 12
#define LEAST_NOISE 2e-4 /* keeps single precision sound */
#define MOST_AMPLITUDE 20

/* Each parameter's prior is log-normal. */
struct prior {
	double median, spread;
};

/* The points being fitted, and square matrices over them, of which the lower halves are used. */
struct fit {
	struct model *model;
	const struct features *features;
	size_t count, parameter_count;
	double values[MOST_FITTED], warped[MOST_FITTED];
	double pull[MOST_FITTED]; /* the inverse covariance times ->warped */
	float *coordinates;	  /* [feature][point] */
	float closeness[MOST_FITTED][MOST_FITTED];
	double inverse[MOST_FITTED][MOST_FITTED];
};

double warp_apply(const struct warp *warp, double value)
{
	double offset = value - warp->origin;

	if (warp->bend)
		offset = log1p(MAX(warp->bend * offset, -1)) / warp->bend;
	return (offset - warp->mean) / warp->deviation;
}

double warp_undo(const struct warp *warp, double warped)
{
	double offset = warp->mean + warped * warp->deviation;

	return warp->origin + (warp->bend ? expm1(warp->bend * offset) / warp->bend : offset);
}

static struct prior prior_of(const struct features *features, size_t parameter)
{
	if (parameter == MODEL_AMPLITUDE)
		return (struct prior){ 1.5, 1 };
	if (parameter == MODEL_NOISE)
		return (struct prior){ 0.005, 2 };
	return (struct prior){ features->typical[parameter - MODEL_WEIGHTS], 1.5 };
}

/* Inverts a positive definite matrix in place by Goodnight's sweeps, which leave it negated. */
VECTORISED static void invert(double matrix[][MOST_FITTED], size_t count)
{
	double column[MOST_FITTED];

	for (size_t pivot = 0; pivot < count; pivot++) {
		double scale = 1 / matrix[pivot][pivot];

		for (size_t i = 0; i < count; i++)
			column[i] = matrix[MAX(i, pivot)][MIN(i, pivot)];
		for (size_t i = 0; i < count; i++)
			for (size_t j = 0; j <= i; j++)
				matrix[i][j] -= column[i] * scale * column[j];
		for (size_t i = 0; i < count; i++)
			matrix[MAX(i, pivot)][MIN(i, pivot)] = column[i] * scale;
		matrix[pivot][pivot] = -scale;
	}
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j <= i; j++)
			matrix[i][j] = -matrix[i][j];
}

VECTORISED static void invert_covariance(struct fit *fit)
{
	const double *parameters = fit->model->parameters;

	for (size_t i = 0; i < fit->count; i++) {
		float distance[MOST_FITTED] = {};

		for (size_t feature = 0; feature < fit->features->count; feature++) {
			const float *x = fit->coordinates + feature * fit->count;
			float weight = parameters[MODEL_WEIGHTS + feature];

			for (size_t j = 0; j < i; j++)
				distance[j] += weight * feature_distance(x[i], x[j]);
		}
		for (size_t j = 0; j <= i; j++) {
			double closeness = fit->closeness[i][j] = model_closeness(distance[j]);

			fit->inverse[i][j] =
				MODEL_BIAS + parameters[MODEL_AMPLITUDE] * closeness * closeness;
		}
		fit->inverse[i][i] += parameters[MODEL_NOISE];
	}
	invert(fit->inverse, fit->count);
}

/* Gives the squared Mahalanobis length of ->warped. */
static double solve(struct fit *fit)
{
	double length = 0;

	for (size_t i = 0; i < fit->count; i++) {
		fit->pull[i] = fit->inverse[i][i] * fit->warped[i];
		for (size_t j = 0; j < i; j++) {
			fit->pull[i] += fit->inverse[i][j] * fit->warped[j];
			fit->pull[j] += fit->inverse[i][j] * fit->warped[i];
		}
	}
	for (size_t i = 0; i < fit->count; i++)
		length += fit->pull[i] * fit->warped[i];
	return length;
}

/* Adopts the warp with this bend, and gives the log likelihood of the values under it. */
static double try_warp(struct fit *fit, double origin, double bend)
{
	struct warp warp = { origin, bend, 0, 1 };
	double sum = 0, spread = 0, log_slopes = 0;

	for (size_t i = 0; i < fit->count; i++) {
		sum += fit->warped[i] = warp_apply(&warp, fit->values[i]);
		log_slopes -= bend * fit->warped[i];
	}
	warp.mean = sum / fit->count;
	for (size_t i = 0; i < fit->count; i++)
		spread = hypot(spread, fit->warped[i] - warp.mean); /* squares may overflow */
	warp.deviation = spread > 0 ? spread / sqrt(fit->count) : 1;
	for (size_t i = 0; i < fit->count; i++)
		fit->warped[i] = (fit->warped[i] - warp.mean) / warp.deviation;
	fit->model->warp = warp;
	return log_slopes - fit->count * (log(warp.deviation) + log(solve(fit)) / 2);
}

/* The rivals are no bend, the plain logarithm, and some that press the bad values together. */
static void choose_warp(struct fit *fit)
{
	g_autofree double *sorted = g_memdup2(fit->values, sizeof(fit->values));
	double least = quantile(sorted, fit->count, 0), most = quantile(sorted, fit->count, 1);
	double usual = quantile(sorted, fit->count, 0.5) - least;
	double bends[] = { 0,		least > 0 || most < 0 ? 1 / least : 0,
			   0.1 / usual, 0.3 / usual,
			   1 / usual,	3 / usual };
	double best = 0, highest = -INFINITY;

	for (size_t i = 0; i < G_N_ELEMENTS(bends); i++) {
		double likelihood = isfinite(bends[i]) ? try_warp(fit, least, bends[i]) : NAN;

		if (likelihood > highest) {
			highest = likelihood;
			best = bends[i];
		}
	}
	try_warp(fit, least, best);
}

/* Of the log likelihood, by each parameter. */
VECTORISED static void find_slopes(const struct fit *fit, double *slopes)
{
	float sensitivity[MOST_FITTED];
	g_autofree float *sums = g_new0(float, fit->features->count * fit->count);

	for (size_t i = 0; i < fit->count; i++) {
		double own = (fit->pull[i] * fit->pull[i] - fit->inverse[i][i]) / 2;

		slopes[MODEL_NOISE] += own;
		slopes[MODEL_AMPLITUDE] += own;
		for (size_t j = 0; j < i; j++) {
			float closeness = fit->closeness[i][j];
			double shared = (fit->pull[i] * fit->pull[j] - fit->inverse[i][j]) *
					closeness * closeness;

			slopes[MODEL_AMPLITUDE] += shared;
			sensitivity[j] = shared * closeness;
		}
		for (size_t feature = 0; feature < fit->features->count; feature++) {
			const float *x = fit->coordinates + feature * fit->count;

			for (size_t j = 0; j < i; j++)
				sums[feature * fit->count + j] +=
					sensitivity[j] * feature_distance(x[i], x[j]);
		}
	}
	for (size_t i = 0; i < fit->features->count * fit->count; i++)
		slopes[MODEL_WEIGHTS + i / fit->count] -=
			fit->model->parameters[MODEL_AMPLITUDE] * sums[i];
}

/* One step of Rprop on the logarithms: a stride grows while its slope keeps its sign. */
static void climb(struct fit *fit, double *strides)
{
	g_autofree double *slopes = g_new0(double, fit->parameter_count);
	double *parameters = fit->model->parameters;

	find_slopes(fit, slopes);
	for (size_t i = 0; i < fit->parameter_count; i++) {
		struct prior prior = prior_of(fit->features, i);
		double slope = slopes[i] * parameters[i] -
			       log(parameters[i] / prior.median) / (prior.spread * prior.spread);
		double change = slope * strides[i] > 0 ? 1.2 : 0.5;

		strides[i] = copysign(strides[i] ? fabs(strides[i]) * change : 0.3, slope);
		parameters[i] *= exp(strides[i]);
	}
	parameters[MODEL_NOISE] = MAX(parameters[MODEL_NOISE], LEAST_NOISE);
	parameters[MODEL_AMPLITUDE] = MIN(parameters[MODEL_AMPLITUDE], MOST_AMPLITUDE);
}

/* Takes the points that have values, evenly thinned if they are too many. */
static void gather(struct fit *fit, const double *values, size_t count)
{
	g_autofree size_t *points = g_new(size_t, count);
	size_t known = 0;

	for (size_t i = 0; i < count; i++)
		if (!isnan(values[i]))
			points[known++] = i;
	fit->count = MIN(known, MOST_FITTED);
	fit->coordinates = g_malloc_n(fit->features->count, fit->count * sizeof(float));
	for (size_t i = 0; i < fit->count; i++) {
		size_t point = points[i * known / fit->count];

		fit->values[i] = values[point];
		for (size_t feature = 0; feature < fit->features->count; feature++)
			fit->coordinates[feature * fit->count + i] =
				feature_row(fit->features, feature)[point];
	}
}

void model_fit(struct model *model, const struct features *features, const double *values,
	       size_t count)
{
	size_t parameter_count = MODEL_WEIGHTS + features->count;
	g_autofree double *strides = g_new0(double, parameter_count);
	g_autofree struct fit *fit = g_new0(struct fit, 1);

	fit->model = model;
	fit->features = features;
	fit->parameter_count = parameter_count;
	if (!model->parameters) {
		model->parameters = g_new(double, parameter_count);
		for (size_t i = 0; i < parameter_count; i++)
			model->parameters[i] = prior_of(features, i).median;
	}
	gather(fit, values, count);
	for (int step = 0; step < FIT_STEPS; step++) {
		invert_covariance(fit);
		if (step % 6)
			solve(fit);
		else
			choose_warp(fit);
		climb(fit, strides);
	}
	g_free(fit->coordinates);
}

void model_clear(struct model *model)
{
	g_clear_pointer(&model->parameters, g_free);
}
