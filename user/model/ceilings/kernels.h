/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The streaming kernels: their loops, their traffic, and how much data puts them in each level. */
#pragma once

#include "user/model/bounds/bounds.h"
#include "user/model/ceilings/loops.h"

enum width {
	WIDTH_SSE,
	WIDTH_AVX,
	WIDTH_AVX512,
	WIDTHS
};

enum kernel_name {
	KERNEL_LOAD,
	KERNEL_COPY,
	KERNEL_TRIAD,
	KERNEL_SCHOENAUER,
	KERNEL_UPDATE, /* A[i] *= s, which fills both directions of a path; not a workload */
	KERNELS
};

struct kernel {
	const char *name;
	unsigned int arrays, loads, stores, flops; /* of one iteration */
	timed_loop *loops[WIDTHS];
};

extern const struct kernel kernels[KERNELS];

/* The kernel behind the built-in workload @name, or null. */
const struct kernel *kernel_find(const char *name);

/* Of one line of each array, with the data at the far end of @path. */
struct demand kernel_demand(const struct kernel *kernel, const struct description *machine,
			    size_t path);

/* The widest vectors here, and those that workloads are compiled for by default. */
enum width widest_width(void);
enum width usual_width(void);

static inline unsigned int width_bytes(enum width width)
{
	return 16U << width;
}

/* The bytes for each of @cores that lie well inside the level at the end of @path. */
uint64_t working_set(const struct description *machine, size_t path, uint64_t cores);

/* The path to the nearest level that holds @bytes. */
size_t fitting_path(const struct description *machine, uint64_t bytes);
