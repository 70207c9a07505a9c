// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/bounds/bounds.h"

#include <math.h>

#define FREE_CYCLES 0.001 /* stands for none, since 0 is "not known" */
#define ROUNDING 1e-9

static double speed_of(const struct ceiling *ceiling, bool all_cores)
{
	return all_cores ? ceiling->all : ceiling->one;
}

/* Under the highest peak that the demand's kinds of instruction can reach. */
static struct roof arithmetic_roof(const struct description *machine, const struct demand *demand,
				   bool all_cores)
{
	static const char *const names[] = PEAK_NAMES;
	const struct ceiling *peaks = machine->peaks;
	enum peak peak = PEAK_SCALAR;
	double factor = 1;

	if (demand->vector && peaks[PEAK_SIMD].one)
		peak = PEAK_SIMD;
	if (demand->vector && demand->fused && peaks[PEAK_FMA].one > peaks[peak].one)
		peak = PEAK_FMA;
	if (demand->vector ? demand->single : demand->fused && peaks[PEAK_FMA].one)
		factor = 2;
	return (struct roof){ demand->flops / (factor * speed_of(&peaks[peak], all_cores)),
			      names[peak] };
}

struct roof roofline_bound(const struct description *machine, const struct demand *demand,
			   bool all_cores)
{
	struct roof roof = arithmetic_roof(machine, demand, all_cores);

	for (size_t path = 0; path < description_paths(machine); path++) {
		double time = demand_bytes(demand, path) /
			      speed_of(&description_path(machine, path)->bandwidth, all_cores);

		if (time > roof.nanoseconds)
			roof = (struct roof){ time, description_path_name(machine, path) };
	}
	return roof;
}

static double loading(const struct description *machine, const struct demand *demand, size_t path)
{
	return demand->loaded[path] / machine->line * description_path(machine, path)->load_cycles;
}

static double storing(const struct description *machine, const struct demand *demand, size_t path)
{
	return demand->stored[path] / machine->line * description_path(machine, path)->store_cycles;
}

double in_core_cycles(const struct description *machine, const struct demand *demand)
{
	return fmax(arithmetic_roof(machine, demand, false).nanoseconds * machine->clock,
		    fmax(loading(machine, demand, 0), storing(machine, demand, 0)));
}

struct ecm ecm_predict(const struct description *machine, const struct demand *demand,
		       double in_core)
{
	struct ecm ecm = { in_core, { fmin(loading(machine, demand, 0), in_core) } };
	double transfers = ecm.paths[0];

	for (size_t path = 1; path < description_paths(machine); path++) {
		ecm.paths[path] = loading(machine, demand, path) + storing(machine, demand, path);
		transfers = machine->overlap == OVERLAP_FULL ? fmax(transfers, ecm.paths[path])
							     : transfers + ecm.paths[path];
	}
	ecm.saturated = demand_bytes(demand, machine->cache_count) * machine->clock /
			machine->memory.bandwidth.all;
	ecm.total = fmax(in_core, transfers);
	return ecm;
}

double ecm_on_cores(const struct ecm *ecm, uint64_t cores)
{
	return fmax(ecm->total / cores, fmin(ecm->saturated, ecm->total));
}

double ecm_saturation(const struct ecm *ecm)
{
	return ecm->saturated ? ceil(ecm->total / ecm->saturated - ROUNDING) : INFINITY;
}

/* On the way, load moves one line in; copy moves two in, one of them to be written, and one out. */
static void fit_path(struct path *path, double load, double copy)
{
	path->load_cycles = fmax(fmin(load, (load + copy) / 3), FREE_CYCLES);
	path->store_cycles = fmax(copy - 2 * path->load_cycles, FREE_CYCLES);
}

void ecm_calibrate(struct description *machine, const double *load, const double *copy)
{
	bool adds = machine->overlap != OVERLAP_FULL;
	double load_before = load[0], copy_before = load[0]; /* its stores overlap */

	machine->caches[0].path.load_cycles = load[0];
	machine->caches[0].path.store_cycles = copy[0];
	for (size_t index = 1; index < description_paths(machine); index++) {
		struct path *path = description_path(machine, index);

		fit_path(path, load[index] - adds * load_before, copy[index] - adds * copy_before);
		load_before += path->load_cycles;
		copy_before += 2 * path->load_cycles + path->store_cycles;
	}
}
