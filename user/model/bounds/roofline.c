// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Lists a machine's ceilings, and places workloads under them. */
#include "user/base/text.h"
#include "user/model/bounds/loop.h"
#include "user/model/bounds/model.h"
#include "user/model/reuse/document.h"

#include <math.h>

#define PERCENT 100

static void add_ceiling(struct target *target, const char *name, const char *unit,
			const struct ceiling *ceiling)
{
	json_t *row = target_row(target, "ceilings", "ceiling", name);

	row_set_text(row, "unit", unit);
	row_set_figure(row, "one_core", ceiling->one);
	row_set_figure(row, "all_cores", ceiling->all);
}

static void add_ceilings(struct target *target)
{
	static const char *const peaks[] = PEAK_NAMES;
	const struct description *machine = &target->machine;

	for (size_t peak = 0; peak < PEAKS_KNOWN; peak++)
		if (machine->peaks[peak].one)
			add_ceiling(target, peaks[peak], "GFLOP/s", &machine->peaks[peak]);
	for (size_t path = 0; path < description_paths(machine); path++)
		add_ceiling(target, description_path_name(machine, path), "GB/s",
			    &description_path(machine, path)->bandwidth);
}

/* What the bandwidth ceilings are the best of. */
static void add_kernels(struct target *target)
{
	const struct description *machine = &target->machine;

	for (size_t path = 0; path < description_paths(machine); path++) {
		for (enum kernel_name kernel = 0; kernel < KERNELS; kernel++) {
			json_t *row = target_row(target, "kernels", "kernel", kernels[kernel].name);

			row_set_text(row, "level", description_path_name(machine, path));
			row_set_figure(row, "bytes", working_set(machine, path, 1));
			row_set_figure(row, "one_core",
				       survey_bandwidth(&target->one, machine, kernel, path));
			row_set_figure(row, "all_cores",
				       survey_bandwidth(&target->all, machine, kernel, path));
		}
	}
}

static const char *source_name(bool counted)
{
	return counted ? "counted" : "traced";
}

/* Work without flops has a share of its bound, but no rate of them. */
static double gflops(const struct loop *loop, double nanoseconds)
{
	return loop->demand.flops ? loop->demand.flops / nanoseconds : NAN;
}

static void add_traffic(struct target *target, const struct loop *loop, double nanoseconds,
			const struct counted *counted)
{
	for (size_t path = 0; path < description_paths(&target->machine); path++) {
		json_t *row = target_row(target, "traffic", "workload", loop->name);
		double bytes = demand_bytes(&loop->demand, path);

		row_set_text(row, "level", description_path_name(&target->machine, path));
		row_set_figure(row, "bytes", bytes);
		row_set_figure(row, "flops_per_byte", loop->demand.flops / bytes);
		row_set_figure(row, "gb_per_second", bytes / nanoseconds);
		row_set_text(row, "source", source_name(counted->paths[path]));
	}
}

/* A workload runs on one core, so only that bound has a measurement beside it. */
static void add_bound(struct target *target, const struct loop *loop, uint64_t cores,
		      double nanoseconds)
{
	const struct description *machine = &target->machine;
	struct roof roof = roofline_bound(machine, &loop->demand, cores > 1);
	json_t *row = target_row(target, "bounds", "workload", loop->name);

	row_set_figure(row, "cores", cores);
	row_set_text(row, "limit", roof.limit);
	row_set_figure(
		row, "loop_peak",
		gflops(loop, in_core_cycles(machine, &loop->demand) / machine->clock / cores));
	row_set_figure(row, "bound", gflops(loop, roof.nanoseconds));
	row_set_figure(row, "measured", gflops(loop, nanoseconds));
	row_set_figure(row, "percent_of_bound", PERCENT * roof.nanoseconds / nanoseconds);
}

static bool place(struct target *target, const struct job *job, GError **error)
{
	struct counted counted = {};
	double nanoseconds;
	struct loop loop;
	json_t *row;

	if (!loop_trace(&loop, job, target, error) ||
	    (target->request->counters && !loop_count(&loop, target, &counted, error)) ||
	    !loop_time(&loop, target, &nanoseconds, error))
		return false;
	loop.name = document_unique_name(target->document, loop.name);
	row = target_row(target, "workloads", "workload", loop.name);
	row_set_figure(row, "operations", loop.job.operations);
	row_set_figure(row, "footprint", loop.footprint);
	row_set_figure(row, "flops", loop.demand.flops);
	row_set_figure(row, "comparisons", counted.flops ? NAN : loop.comparisons);
	row_set_text(row, "source", source_name(counted.flops));
	row_set_figure(row, "nanoseconds", nanoseconds);
	add_traffic(target, &loop, nanoseconds, &counted);
	add_bound(target, &loop, 1, nanoseconds);
	if (target->machine.cores > 1)
		add_bound(target, &loop, target->machine.cores, NAN);
	return true;
}

static bool apply(struct target *target, GError **error)
{
	const struct model_request *request = target->request;

	if (request->counters && !target->here)
		return reject(error, "--counters needs a description of this machine");
	add_ceilings(target);
	if (target->one.cores)
		add_kernels(target);
	for (size_t i = 0; i < request->job_count; i++)
		if (!place(target, &request->jobs[i], error))
			return false;
	return true;
}

static const struct listing listings[] = {
	{ "ceilings", "Ceilings" },
	{ "workloads", "One operation (comparisons count as flops)" },
	{ "traffic", "Its traffic with each level" },
	{ "bounds", "Bounds in GFLOP/s" },
	{},
};

const struct model roofline_model = { "roofline", apply, listings };
