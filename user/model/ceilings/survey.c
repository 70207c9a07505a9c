// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/ceilings/survey.h"

#include "user/machine/cores.h"
#include "user/machine/sysfs.h"
#include "user/model/ceilings/team.h"

#include <math.h>

/* Where a drill's rate goes, unless a better one is there already. */
struct slot {
	double *figure, factor;
};

struct programme {
	GArray *drills, *slots;
};

GArray *survey_cpus(unsigned int first)
{
	g_autofree char *siblings =
		sysfs_read(SYSFS_CPU "/cpu%u/topology/thread_siblings_list", first);
	g_autofree char *socket =
		sysfs_read(SYSFS_CPU "/cpu%u/topology/physical_package_id", first);
	unsigned int home = socket ? strtoul(socket, nullptr, 10) : 0;
	GArray *cpus = g_array_new(false, false, sizeof(unsigned int));
	g_autoptr(GArray) others = nullptr;
	cpu_set_t allowed = {};

	sched_getaffinity(0, sizeof(allowed), &allowed);
	for (unsigned int cpu = 0; cpu < CPU_SETSIZE; cpu++)
		if (cpu == first || (siblings && cpu_list_has(siblings, cpu)))
			CPU_CLR(cpu, &allowed);
	others = cores_list("/sys", &allowed);
	g_array_append_val(cpus, first);
	for (int away = 0; away <= 1; away++)
		for (size_t i = 0; i < others->len; i++)
			if ((g_array_index(others, struct core, i).socket != home) == away)
				g_array_append_val(cpus, g_array_index(others, struct core, i).cpu);
	return cpus;
}

static void add_drill(struct programme *programme, struct drill drill, struct slot slot)
{
	g_array_append_val(programme->drills, drill);
	g_array_append_val(programme->slots, slot);
}

static void add_peak(struct programme *programme, timed_loop *loop, double *peak, size_t flops)
{
	add_drill(programme, (struct drill){ loop, .cached = true },
		  (struct slot){ peak, PEAK_INSTRUCTIONS * (double)flops });
}

static void add_peaks(struct programme *programme, struct survey *survey)
{
	static timed_loop *const simd[WIDTHS] = { loop_simd_16, loop_simd_32, loop_simd_64 };
	static timed_loop *const fused[WIDTHS] = { nullptr, loop_fma_32, loop_fma_64 };

	add_drill(programme, (struct drill){ loop_clock, .cached = true },
		  (struct slot){ &survey->clock, CLOCK_CYCLES });
	add_peak(programme, loop_scalar_16, &survey->peaks[PEAK_SCALAR], 1);
	for (enum width width = usual_width(); width <= widest_width(); width++) {
		size_t lanes = width_bytes(width) / sizeof(double);

		add_peak(programme, simd[width], &survey->peaks[PEAK_SIMD], lanes);
		if (fused[width] && __builtin_cpu_supports("fma"))
			add_peak(programme, fused[width], &survey->peaks[PEAK_FMA], 2 * lanes);
	}
}

static void add_streams(struct programme *programme, struct survey *survey,
			const struct description *machine, size_t path)
{
	for (enum width width = usual_width(); width <= widest_width(); width++)
		for (size_t i = 0; i < KERNELS; i++)
			add_drill(programme,
				  (struct drill){ kernels[i].loops[width], kernels[i].arrays,
						  working_set(machine, path, survey->cores),
						  path < machine->cache_count },
				  (struct slot){ &survey->lines[i][path][width],
						 1.0 / machine->line });
}

bool survey_run(struct survey *survey, const struct survey_request *request,
		struct observer *observer, GError **error)
{
	const struct description *machine = request->machine;
	g_autoptr(GArray) drills = g_array_new(false, false, sizeof(struct drill));
	g_autoptr(GArray) slots = g_array_new(false, false, sizeof(struct slot));
	struct programme programme = { drills, slots };

	*survey = (struct survey){ request->cores };
	if (!request->memory_only)
		add_peaks(&programme, survey);
	for (size_t path = request->memory_only ? machine->cache_count : 0;
	     path < description_paths(machine); path++)
		add_streams(&programme, survey, machine, path);
	if (!team_run(request->cpus, request->cores, drills, request->seconds, observer, error))
		return false;
	for (size_t i = 0; i < slots->len; i++) {
		const struct slot *slot = &g_array_index(slots, struct slot, i);

		survey->disturbed |= g_array_index(drills, struct drill, i).disturbed;
		*slot->figure = fmax(*slot->figure,
				     g_array_index(drills, struct drill, i).rate * slot->factor);
	}
	return true;
}

double survey_bandwidth(const struct survey *survey, const struct description *machine,
			enum kernel_name kernel, size_t path)
{
	struct demand demand = kernel_demand(&kernels[kernel], machine, path);
	double lines = 0;

	for (size_t width = 0; width < WIDTHS; width++)
		lines = fmax(lines, survey->lines[kernel][path][width]);
	return lines * demand_bytes(&demand, path);
}

static double best_bandwidth(const struct survey *survey, const struct description *machine,
			     size_t path)
{
	double best = 0;

	for (enum kernel_name kernel = 0; kernel < KERNELS; kernel++)
		best = fmax(best, survey_bandwidth(survey, machine, kernel, path));
	return best;
}

/* Zen's transfers run side by side; on Intel's cores, they add up. */
static enum overlap overlap_here(void)
{
	return __builtin_cpu_is("amd") ? OVERLAP_FULL : OVERLAP_NONE;
}

/* All cores can do what one can, even where other work kept them from running together. */
static struct ceiling ceiling_of(double one, double all)
{
	return (struct ceiling){ one, fmax(one, all) };
}

void survey_describe(struct description *machine, const struct survey *one,
		     const struct survey *all)
{
	double load[MAX_PATHS] = {}, copy[MAX_PATHS] = {};

	machine->clock = one->clock;
	machine->cores = all->cores;
	machine->overlap = overlap_here();
	for (size_t peak = 0; peak < PEAKS_KNOWN; peak++)
		machine->peaks[peak] = ceiling_of(one->peaks[peak], all->peaks[peak]);
	for (size_t path = 0; path < description_paths(machine); path++) {
		description_path(machine, path)->bandwidth = ceiling_of(
			best_bandwidth(one, machine, path), best_bandwidth(all, machine, path));
		load[path] = one->clock / one->lines[KERNEL_LOAD][path][usual_width()];
		copy[path] = one->clock / one->lines[KERNEL_COPY][path][usual_width()];
	}
	ecm_calibrate(machine, load, copy);
}
