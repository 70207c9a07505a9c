// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "tests/unit/support/streams.h"

#include <float.h>
#include <glib.h>
#include <math.h>
#include <string.h>

#define SHELL_THICKNESS 0.01
#define REPEAT_WINDOW 200
#define PATCHES 12
#define MAX_OBJECTIVES 64

struct stream {
	GRand *random;
	unsigned int objectives;
	size_t index, count;
	double centre[MAX_OBJECTIVES]; /* of the current patch */
};

static double uniform(struct stream *stream)
{
	return g_rand_double(stream->random);
}

static int below(struct stream *stream, int limit)
{
	return g_rand_int_range(stream->random, 0, limit);
}

static double progress(const struct stream *stream)
{
	return (double)stream->index / stream->count;
}

/* Nearly every point is dominated. */
static void draw_cube(struct stream *stream, double *point)
{
	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] = uniform(stream);
}

static void draw_simplex(struct stream *stream, double *point, unsigned int objectives)
{
	double sum = 0;

	for (unsigned int i = 0; i < objectives; i++) {
		point[i] = DBL_EPSILON - log(1 - uniform(stream));
		sum += point[i];
	}
	for (unsigned int i = 0; i < objectives; i++)
		point[i] /= sum;
}

/* No point dominates another. */
static void draw_plane(struct stream *stream, double *point)
{
	draw_simplex(stream, point, stream->objectives);
}

/* A thin concave shell, as DTLZ2 has near its front. */
static void draw_shell(struct stream *stream, double *point)
{
	double radius = 1 + SHELL_THICKNESS * uniform(stream);

	draw_plane(stream, point);
	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] = radius * sqrt(point[i]);
}

static void draw_slice(struct stream *stream, double *point, double first)
{
	point[0] = first;
	draw_simplex(stream, point + 1, stream->objectives - 1);
	for (unsigned int i = 1; i < stream->objectives; i++)
		point[i] *= 1 - first;
}

static void draw_sorted(struct stream *stream, double *point)
{
	draw_slice(stream, point, progress(stream));
}

static void draw_reversed(struct stream *stream, double *point)
{
	draw_slice(stream, point, 1 - progress(stream));
}

/* A front of one dimension, sorted in every objective. */
static void draw_line(struct stream *stream, double *point)
{
	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] = i % 2 ? 1 - progress(stream) : progress(stream);
}

static void draw_offset(struct stream *stream, double *point)
{
	draw_shell(stream, point);
	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] += 1e6;
}

static void draw_scales(struct stream *stream, double *point)
{
	static const double scales[] = { 1e-9, 1e12, 1, 1e-3 }, shifts[] = { -0.5, -2, 0 };

	draw_shell(stream, point);
	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] = (point[i] + shifts[i % G_N_ELEMENTS(shifts)]) *
			   scales[i % G_N_ELEMENTS(scales)];
}

/* The first points lie far out, each best in one objective, and the rest huddle together. */
static void draw_outlier(struct stream *stream, double *point)
{
	draw_shell(stream, point);
	for (unsigned int i = 0; i < stream->objectives; i++)
		if (stream->index < stream->objectives)
			point[i] = i == stream->index ? -1e15 : 1e15;
		else
			point[i] = 1 + 1e-6 * point[i];
}

static void draw_clusters(struct stream *stream, double *point)
{
	double centre = 1e3 * below(stream, 4);

	draw_shell(stream, point);
	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] = 1e-6 * point[i] + (i % 2 ? -centre : centre);
}

/* A front of one dimension in no order, as DTLZ5 has. */
static void draw_curve(struct stream *stream, double *point)
{
	double along = uniform(stream);

	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] = i % 2 ? 1 - along : along;
}

/* Like a local search with restarts, it fills one tiny patch after another. Some points lead. */
static void draw_patches(struct stream *stream, double *point)
{
	double lead = below(stream, 50) ? 0 : uniform(stream) / 20;

	if (stream->index % (stream->count / PATCHES + 1) == 0)
		draw_plane(stream, stream->centre);
	draw_plane(stream, point);
	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] = stream->centre[i] + 1e-7 * (point[i] - lead);
}

/* After a front, nearly all points are far worse than all of it, as penalties are. */
static void draw_penalties(struct stream *stream, double *point)
{
	draw_plane(stream, point);
	for (unsigned int i = 0; progress(stream) > 0.02 && i < stream->objectives; i++)
		point[i] += 1e9;
}

/* Spread evenly over the exponents of a double, denormals included. */
static void draw_magnitudes(struct stream *stream, double *point)
{
	draw_shell(stream, point);
	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] = exp2(2060 * point[i] - 1070);
}

/* Small integers near a plane: a large front, full of ties. */
static void draw_ties(struct stream *stream, double *point)
{
	draw_plane(stream, point);
	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] = floor(30 * point[i]) + below(stream, 2);
}

/* Small integers anywhere: the front shrinks to a few points. */
static void draw_digits(struct stream *stream, double *point)
{
	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] = below(stream, 10);
}

static void draw_moving(struct stream *stream, double *point)
{
	draw_shell(stream, point);
	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] -= progress(stream);
}

/* Each point dominates the one before. */
static void draw_improving(struct stream *stream, double *point)
{
	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] = 1 - progress(stream);
}

/* A front builds up, and now and then one point wipes out a large part of it. */
static void draw_collapsing(struct stream *stream, double *point)
{
	double leap = below(stream, (int)stream->count / 8 + 1) ? 0 : uniform(stream) / 2;

	draw_plane(stream, point);
	for (unsigned int i = 0; i < stream->objectives; i++)
		point[i] -= leap + floor(4 * progress(stream));
}

/* Rising values, picked so that their ranks have a nearly constant sum. */
static void draw_extremes(struct stream *stream, double *point)
{
	static const double values[] = { -INFINITY, -DBL_MAX,	  -1, -DBL_TRUE_MIN, -0.0,
					 0.0,	    DBL_TRUE_MIN, 1,  DBL_MAX,	     INFINITY };
	const int count = G_N_ELEMENTS(values);
	int rank = 0;

	for (unsigned int i = 0; i < stream->objectives; i++) {
		rank = i % 2 ? count - 1 - rank + below(stream, 2) : below(stream, count);
		point[i] = values[MIN(rank, count - 1)];
	}
}

/* Like an optimiser, it mostly offers again what it offered lately. */
static void draw_repeats(struct stream *stream, double *point)
{
	size_t age = 1 + below(stream, REPEAT_WINDOW);

	if (age <= stream->index && below(stream, 4))
		memcpy(point, point - age * stream->objectives,
		       stream->objectives * sizeof(*point));
	else
		draw_shell(stream, point);
}

const struct stream_shape stream_shapes[] = {
	{ "cube", draw_cube },
	{ "plane", draw_plane },
	{ "shell", draw_shell },
	{ "sorted", draw_sorted },
	{ "reversed", draw_reversed },
	{ "line", draw_line },
	{ "offset", draw_offset },
	{ "scales", draw_scales },
	{ "outlier", draw_outlier },
	{ "clusters", draw_clusters },
	{ "curve", draw_curve },
	{ "patches", draw_patches },
	{ "penalties", draw_penalties },
	{ "magnitudes", draw_magnitudes },
	{ "ties", draw_ties },
	{ "digits", draw_digits },
	{ "moving", draw_moving },
	{ "improving", draw_improving },
	{ "collapsing", draw_collapsing },
	{ "extremes", draw_extremes },
	{ "repeats", draw_repeats },
	{ nullptr },
};

double *stream_generate(const struct stream_shape *shape, unsigned int objectives, size_t count,
			uint32_t seed)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(seed);
	struct stream stream = { random, objectives, 0, count };
	double *points = g_new(double, (count * objectives));

	for (; stream.index < count; stream.index++)
		shape->draw(&stream, &points[stream.index * objectives]);
	return points;
}

const struct stream_shape *stream_shape(const char *name)
{
	for (const struct stream_shape *shape = stream_shapes; shape->name; shape++)
		if (!strcmp(shape->name, name))
			return shape;
	return nullptr;
}
