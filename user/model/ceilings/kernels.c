// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/ceilings/kernels.h"

#include <string.h>

#define BEYOND 8 /* times a cache's size is enough data to miss it nearly always */
#define LEAST_MEMORY (UINT64_C(256) << 20)
#define MOST_MEMORY (UINT64_C(2) << 30) /* for each last-level cache */

#define LOOPS(name) { loop_##name##_16, loop_##name##_32, loop_##name##_64 }

const struct kernel kernels[KERNELS] = {
	[KERNEL_LOAD] = { "load", 1, 1, 0, 0, LOOPS(load) },
	[KERNEL_COPY] = { "copy", 2, 1, 1, 0, LOOPS(copy) },
	[KERNEL_TRIAD] = { "triad", 3, 2, 1, 2, LOOPS(triad) },
	[KERNEL_SCHOENAUER] = { "schoenauer", 4, 3, 1, 2, LOOPS(schoenauer) },
	[KERNEL_UPDATE] = { "update", 1, 1, 1, 1, LOOPS(update) },
};

const struct kernel *kernel_find(const char *name)
{
	for (size_t i = 0; i < KERNEL_UPDATE; i++)
		if (!strcmp(kernels[i].name, name))
			return &kernels[i];
	return nullptr;
}

struct demand kernel_demand(const struct kernel *kernel, const struct description *machine,
			    size_t path)
{
	double line = machine->line;
	struct demand demand = { kernel->flops * line / sizeof(double), .vector = true };

	/* A line that is only written is loaded into the caches all the same. */
	for (size_t i = 0; i <= path; i++) {
		demand.loaded[i] = (i ? kernel->arrays : kernel->loads) * line;
		demand.stored[i] = kernel->stores * line;
	}
	return demand;
}

enum width widest_width(void)
{
	if (__builtin_cpu_supports("avx512f"))
		return WIDTH_AVX512;
	return __builtin_cpu_supports("avx") ? WIDTH_AVX : WIDTH_SSE;
}

enum width usual_width(void)
{
	return __builtin_cpu_supports("avx2") ? WIDTH_AVX : WIDTH_SSE;
}

/* How many of @cores share one cache of that level. */
static uint64_t sharers(const struct description *machine, size_t level, uint64_t cores)
{
	uint64_t threads_a_core = MAX(machine->caches[0].shared_by, 1);

	return CLAMP(machine->caches[level].shared_by / threads_a_core, 1, cores);
}

uint64_t working_set(const struct description *machine, size_t path, uint64_t cores)
{
	uint64_t before = path ? machine->caches[path - 1].size : 0, half;

	if (path == machine->cache_count)
		return CLAMP(BEYOND * before, LEAST_MEMORY, MOST_MEMORY) /
		       sharers(machine, path - 1, cores);
	half = machine->caches[path].size / sharers(machine, path, cores) / 2;
	return path ? MIN(BEYOND * before, before + half) : half;
}

size_t fitting_path(const struct description *machine, uint64_t bytes)
{
	size_t path = 0;

	while (path < machine->cache_count && bytes > machine->caches[path].size)
		path++;
	return path;
}
