// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/bounds/sizing.h"

#include "user/base/text.h"

#include <math.h>

#define FIRST_SIZE 16
#define SECOND_SIZE 96
#define LARGEST_SIZE 1e9
#define ROUND_SIZE 64 /* leaves an unrolled loop no remainder */
#define LEAST_ROUNDED 512
#define MOST_DIMENSIONS 4
#define MOST_ATTEMPTS 6
#define TOLERANCE 1.3  /* of a footprint; a working set is half its cache or less */
#define MOST_BYTES 2e9 /* that one step may load and store, for tracing to take seconds */

struct sizing {
	struct target *target;
	struct job job; /* without the macro */
	const char *macro;
	bool given;
	uint64_t given_size;		/* 0 unless it is a plain number */
	struct sized_loop before, last; /* the two latest traces */
};

const char *sizing_macro(const struct model_request *request)
{
	return request->macro ? request->macro : "N";
}

static void take_out_macro(struct sizing *sizing)
{
	const char *defines = sizing->job.build.defines;
	g_auto(GStrv) lines = g_strsplit(defines ? defines : "", "\n", -1);

	sizing->job.build.defines = nullptr;
	for (char **line = lines; *line; line++) {
		if (!g_str_has_prefix(*line, interned("%s=", sizing->macro))) {
			option_list(nullptr, *line, &sizing->job.build.defines, nullptr);
			continue;
		}
		sizing->given = true;
		g_ascii_string_to_unsigned(strchr(*line, '=') + 1, 10, 1, LARGEST_SIZE,
					   &sizing->given_size, nullptr);
	}
}

static struct job job_of_size(const struct sizing *sizing, uint64_t size)
{
	struct job job = sizing->job;

	option_list(nullptr, interned("%s=%lu", sizing->macro, size), &job.build.defines, nullptr);
	return job;
}

/* Quietly, since the macro's name may mean something else to the workload. */
static bool heeds_macro(const struct sizing *sizing)
{
	struct job small = job_of_size(sizing, FIRST_SIZE),
		   large = job_of_size(sizing, SECOND_SIZE);
	OWNED(image)
	a = image_build(small.workload, &small.build, 0, IMAGE_MEASURED, nullptr, nullptr);
	OWNED(image)
	b = image_build(large.workload, &large.build, 0, IMAGE_MEASURED, nullptr, nullptr);

	return a && b && strcmp(a->hash, b->hash) != 0;
}

static bool try_size(struct sizing *sizing, uint64_t size, GError **error)
{
	struct job job = job_of_size(sizing, size);

	sizing->before = sizing->last;
	sizing->last.size = size;
	if (loop_trace(&sizing->last.loop, &job, sizing->target, error))
		return true;
	g_prefix_error(error,
		       "with -D %s=%lu, to size its data (see --size-macro): ", sizing->macro,
		       size);
	return false;
}

/* The power of the size by which a quantity grew between the two latest traces. */
static double power(const struct sizing *sizing, double before, double last)
{
	double exact = log(last / before) / log((double)sizing->last.size / sizing->before.size);

	return fmin(fmax(round(exact), 1), MOST_DIMENSIONS);
}

static uint64_t next_size(const struct sizing *sizing, double wanted)
{
	double footprint = sizing->last.loop.footprint;
	double dimensions = power(sizing, sizing->before.loop.footprint, footprint);
	uint64_t size =
		fmin(sizing->last.size * pow(wanted / footprint, 1 / dimensions), LARGEST_SIZE);

	/* In more dimensions, a round size would make rows conflict in the caches. */
	return dimensions == 1 && size >= LEAST_ROUNDED ? size - size % ROUND_SIZE : MAX(size, 1);
}

static bool is_affordable(const struct sizing *sizing, uint64_t size)
{
	double before = demand_bytes(&sizing->before.loop.demand, 0);
	double last = demand_bytes(&sizing->last.loop.demand, 0);

	return last * pow((double)size / sizing->last.size, power(sizing, before, last)) <=
	       MOST_BYTES;
}

static bool fits(const struct sizing *sizing, double wanted)
{
	return fabs(log(sizing->last.loop.footprint / wanted)) <= log(TOLERANCE);
}

/* Leaves the nearest that it found in ->last. */
static bool approach(struct sizing *sizing, double wanted, GError **error)
{
	for (int attempt = 0; attempt < MOST_ATTEMPTS && !fits(sizing, wanted); attempt++) {
		uint64_t size = next_size(sizing, wanted);

		if (size == sizing->last.size || !is_affordable(sizing, size))
			break;
		if (!try_size(sizing, size, error))
			return false;
	}
	return true;
}

static bool add_levels(struct sizing *sizing, GArray *loops, GError **error)
{
	const struct description *machine = &sizing->target->machine;

	for (size_t path = 0; path < (sizing->given ? 1 : description_paths(machine)); path++) {
		if (!approach(sizing, working_set(machine, path, 1), error))
			return false;
		if (fitting_path(machine, sizing->last.loop.footprint) == path)
			g_array_append_val(loops, sizing->last);
		else
			target_note(
				sizing->target,
				interned(
					"No value of %s puts %s in %s with a step short enough to trace. Give one with -D.",
					sizing->macro, sizing->last.loop.name,
					description_path_name(machine, path)));
	}
	return true;
}

static bool add_sizes(struct sizing *sizing, GArray *loops, GError **error)
{
	bool is_archive;

	if (!workload_is_archive(sizing->job.workload, &sizing->job.build, &is_archive, error))
		return false;
	if (is_archive || !heeds_macro(sizing))
		return true;
	if (!try_size(sizing, FIRST_SIZE, error) || !try_size(sizing, SECOND_SIZE, error))
		return false;
	return sizing->last.loop.footprint <= sizing->before.loop.footprint ||
	       add_levels(sizing, loops, error);
}

GArray *sizing_trace(struct target *target, const struct job *job, GError **error)
{
	g_autoptr(GArray) loops = g_array_new(false, false, sizeof(struct sized_loop));
	struct sizing sizing = { target, *job, sizing_macro(target->request) };
	struct sized_loop as_given = {};

	take_out_macro(&sizing);
	if (!add_sizes(&sizing, loops, error))
		return nullptr;
	if (loops->len && !sizing.given)
		return g_steal_pointer(&loops);
	if (!loop_trace(&as_given.loop, job, target, error))
		return nullptr;
	as_given.size = loops->len ? sizing.given_size : 0;
	if (!fitting_path(&target->machine, as_given.loop.footprint))
		g_array_set_size(loops, 0);
	g_array_append_val(loops, as_given);
	return g_steal_pointer(&loops);
}
