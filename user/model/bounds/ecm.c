// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Predicts the cycles of kernels and of users' loops at each level, beside their measurements. */
#include "user/base/text.h"
#include "user/model/bounds/model.h"
#include "user/model/bounds/sizing.h"
#include "user/model/reuse/document.h"

#include <math.h>

#define PERCENT 100
#define EVERY_COUNT_UP_TO 8 /* of cores; beyond it they grow by a quarter */
#define UNSATURATED 0.8	    /* of linear scaling */
#define LINEAR 1.25	    /* the most that the traffic of an iteration varies with size */

/* A workload with its data in one level. */
struct placement {
	const char *workload;
	size_t path;
	uint64_t footprint;
	double size;  /* the macro's value, or NaN */
	double units; /* of work, which the cycles below are for */
	struct ecm ecm;
	double measured; /* cycles, or NaN */
};

static void add_workload(struct target *target, const char *name, const char *unit, bool measured)
{
	json_t *row = target_row(target, "workloads", "workload", name);

	row_set_text(row, "cycles_are_for", unit);
	row_set_text(row, "in_core_term", measured ? "measured in L1" : "from the description");
}

static void add_level(struct target *target, const struct placement *placement)
{
	const struct description *machine = &target->machine;
	const struct ecm *ecm = &placement->ecm;
	json_t *row = target_row(target, "levels", "workload", placement->workload);

	row_set_text(row, "data_in", description_path_name(machine, placement->path));
	row_set_figure(row, "size", placement->size);
	row_set_figure(row, "footprint", placement->footprint);
	row_set_figure(row, "in_core", ecm->in_core / placement->units);
	for (size_t path = 1; path < description_paths(machine); path++)
		row_set_figure(row, description_path_name(machine, path),
			       ecm->paths[path] / placement->units);
	row_set_figure(row, "predicted", ecm->total / placement->units);
	row_set_figure(row, "measured", placement->measured / placement->units);
	row_set_figure(row, "error_percent",
		       round(PERCENT * (ecm->total / placement->measured - 1)));
}

static uint64_t next_count(uint64_t cores, uint64_t most)
{
	if (cores == most)
		return 0;
	return MIN(cores < EVERY_COUNT_UP_TO ? cores + 1 : cores + cores / 4, most);
}

static double kernel_cycles(const struct target *target, const struct survey *survey,
			    const struct kernel *kernel, size_t path)
{
	double lines = survey->lines[kernel - kernels][path][usual_width()];

	return lines ? target->machine.clock / lines : NAN;
}

/* @surveys holds one for each number of cores; @kernel is null where they are of no use. */
static void add_scaling(struct target *target, const struct placement *placement,
			const struct kernel *kernel, const struct survey *surveys)
{
	const struct description *machine = &target->machine;
	json_t *row;

	if (placement->path != machine->cache_count || machine->cores == 1)
		return;
	for (uint64_t cores = 1; cores; cores = next_count(cores, machine->cores)) {
		row = target_row(target, "scaling", "workload", placement->workload);
		row_set_figure(row, "cores", cores);
		row_set_figure(row, "predicted",
			       ecm_on_cores(&placement->ecm, cores) / placement->units);
		row_set_figure(
			row, "measured",
			kernel ? kernel_cycles(target, &surveys[cores], kernel, placement->path)
			: cores == 1 ? placement->measured / placement->units
				     : NAN);
	}
	row = target_row(target, "saturation", "workload", placement->workload);
	row_set_figure(row, "cores", ecm_saturation(&placement->ecm));
	row_set_figure(row, "cycles", placement->ecm.saturated / placement->units);
}

static const char *line_of_iterations(const struct description *machine)
{
	return interned("%lu iterations, a line of doubles", machine->line / sizeof(double));
}

static void study_kernel(struct target *target, const struct kernel *kernel,
			 const struct survey *surveys)
{
	const struct description *machine = &target->machine;
	struct placement placement = { document_unique_name(target->document, kernel->name),
				       .units = 1 };

	add_workload(target, placement.workload, line_of_iterations(machine), false);
	for (size_t path = 0; path < description_paths(machine); path++) {
		struct demand demand = kernel_demand(kernel, machine, path);

		placement.path = path;
		placement.footprint = working_set(machine, path, 1);
		placement.size =
			floor((double)placement.footprint / kernel->arrays / sizeof(double));
		placement.ecm = ecm_predict(machine, &demand, in_core_cycles(machine, &demand));
		placement.measured = kernel_cycles(target, &target->one, kernel, path);
		add_level(target, &placement);
	}
	add_scaling(target, &placement, kernel, surveys);
}

static double core_bytes(const struct sized_loop *sized)
{
	return demand_bytes(&sized->loop.demand, 0);
}

/* Whether the macro counts the loop's iterations, as it does the kernels'. */
static bool is_linear(const GArray *loops)
{
	const struct sized_loop *first = &g_array_index(loops, struct sized_loop, 0);
	const struct sized_loop *last = first + loops->len - 1;

	return first->size && last->size && first->size != last->size &&
	       fabs(log(core_bytes(first) / first->size / (core_bytes(last) / last->size))) <=
		       log(LINEAR);
}

/* Sets how many units of work an operation of @sized is, and names the unit. */
static const char *choose_unit(const struct description *machine, const GArray *loops,
			       const struct sized_loop *sized, double *units)
{
	if (is_linear(loops)) {
		*units = (double)sized->size * sizeof(double) / machine->line;
		return line_of_iterations(machine);
	}
	if (loops->len > 1) {
		*units = core_bytes(sized) / machine->line;
		return interned("%lu bytes loaded or stored", machine->line);
	}
	*units = 1;
	return sized->loop.is_archive ? "an insert" : "a step";
}

static void note_unsized(struct target *target, const struct placement *placement,
			 const struct loop *loop)
{
	target_note(
		target,
		interned(
			"%s does not fit L1, so its in-core term is only a lower bound.%s",
			placement->workload,
			loop->is_archive
				? " The model knows no latency or mispredicted branch either."
				: interned(
					  " To have it measured, let -D %s set the size of the data.",
					  sizing_macro(target->request))));
}

static bool study_loop(struct target *target, const struct job *job, GError **error)
{
	const struct description *machine = &target->machine;
	g_autoptr(GArray) loops = sizing_trace(target, job, error);
	const struct sized_loop *first =
		loops ? &g_array_index(loops, struct sized_loop, 0) : nullptr;
	double in_core = NAN; /* cycles for each byte that the core loads or stores */
	struct placement placement = {};
	const char *unit = nullptr;

	if (!loops)
		return false;
	placement.workload = document_unique_name(target->document, first->loop.name);
	for (const struct sized_loop *sized = first; sized < first + loops->len; sized++) {
		const struct loop *loop = &sized->loop;

		if (!loop_time(loop, target, &placement.measured, error))
			return false;
		placement.measured *= machine->clock;
		placement.path = fitting_path(machine, loop->footprint);
		placement.footprint = loop->footprint;
		placement.size = sized->size ? (double)sized->size : NAN;
		unit = choose_unit(machine, loops, sized, &placement.units);
		if (!placement.path)
			in_core = placement.measured / core_bytes(sized);
		placement.ecm =
			ecm_predict(machine, &loop->demand,
				    isfinite(in_core) ? in_core * core_bytes(sized)
						      : in_core_cycles(machine, &loop->demand));
		add_level(target, &placement);
	}
	add_workload(target, placement.workload, unit, isfinite(in_core));
	if (target->here && fitting_path(machine, first->loop.footprint))
		note_unsized(target, &placement, &first->loop);
	add_scaling(target, &placement, nullptr, nullptr);
	return true;
}

/* A built-in kernel that is compiled in some other way is studied as any loop is. */
static const struct kernel *kernel_of(const struct job *job)
{
	const struct build_settings *build = &job->build;

	return build->defines || build->cflags || job->operations ? nullptr
								  : kernel_find(job->workload);
}

static bool survey_counts(struct target *target, struct survey *surveys, GError **error)
{
	uint64_t most = MIN(target->machine.cores, target->cpus->len);

	if (!target_survey(target, error))
		return false;
	for (uint64_t cores = 1; cores && cores <= most;
	     cores = next_count(cores, target->machine.cores)) {
		if (cores == 1 || cores == target->all.cores)
			surveys[cores] = cores == 1 ? target->one : target->all;
		else if (!target_survey_memory(target, cores, &surveys[cores], error))
			return false;
	}
	return true;
}

static void add_paths(struct target *target)
{
	const struct description *machine = &target->machine;
	const struct ceiling *memory = &machine->memory.bandwidth;

	row_set_text(target->document, "overlap",
		     machine->overlap == OVERLAP_FULL ? "full" : "none");
	for (size_t path = 0; path < description_paths(machine); path++) {
		json_t *row =
			target_row(target, "paths", "level", description_path_name(machine, path));

		row_set_figure(row, "load", description_path(machine, path)->load_cycles);
		row_set_figure(row, "store", description_path(machine, path)->store_cycles);
	}
	target_note(
		target,
		machine->overlap == OVERLAP_FULL
			? "With overlap = full, transfers run side by side, so the longest term sets the time."
			: "With overlap = none, transfers take turns, so they add to the core's loads.");
	if (machine->cores > 1 && memory->all > UNSATURATED * machine->cores * memory->one)
		target_note(
			target,
			"These cores are too few to saturate memory, so the saturation points are lower bounds.");
}

static bool apply(struct target *target, GError **error)
{
	const struct model_request *request = target->request;
	g_autofree struct survey *surveys = g_new0(struct survey, target->machine.cores + 1);

	if (!target->machine.overlap)
		return reject(error, "%s: [machine] needs its overlap, which is none or full",
			      request->machine);
	add_paths(target);
	for (const struct job *job = request->jobs; job < request->jobs + request->job_count;
	     job++) {
		const struct kernel *kernel = kernel_of(job);

		if (kernel && target->here && !surveys[1].cores &&
		    !survey_counts(target, surveys, error))
			return false;
		if (kernel)
			study_kernel(target, kernel, surveys);
		else if (!study_loop(target, job, error))
			return false;
	}
	return true;
}

static const struct listing listings[] = {
	{ "paths", "Cycles to move a line to or from each level" },
	{ "workloads", "Workloads" },
	{ "scaling", "Cycles with the data in memory, as cores share the work" },
	{ "saturation", "Where memory saturates" },
	{ "levels", "Cycles on one core, term by term" },
	{},
};

const struct model ecm_model = { "ecm", apply, listings };
