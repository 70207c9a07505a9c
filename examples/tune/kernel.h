/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * What the five tiled kernels share. Each is a workload on one core, whose tile sizes are macros.
 * Built with -fopenmp and main.c it is a parallel program, which reads them from its environment.
 */
#pragma once

#include <math.h>
#include <pmcbench/workload.h>
#include <stdbool.h>
#include <stdlib.h>

#ifndef TILE_I
#define TILE_I 32
#endif
#ifndef TILE_J
#define TILE_J 32
#endif
#ifndef TILE_K
#define TILE_K 32
#endif

int tile_from_environment(const char *name, int otherwise);

#ifdef _OPENMP
#define TILE(name) tile_from_environment(#name, name)
#define SHARE_LOOP _Pragma("omp parallel for schedule(static)")
#define SHARE_TWO_LOOPS _Pragma("omp parallel for collapse(2) schedule(static)")
#else
#define TILE(name) (name)
#define SHARE_LOOP
#define SHARE_TWO_LOOPS
#endif

/* Whether one step gave what the untiled loops give. */
bool kernel_is_right(const void *state);

static inline int tile_end(int start, int tile, int end)
{
	return tile < end - start ? start + tile : end;
}

/* Each index runs from its first value up to its second. */
struct tile {
	int i0, i1, j0, j1, k0, k1;
};

/* Covers i and j from @first up to @end, shared among the threads, and k from 0 up to @depth. */
static inline void for_each_tile(void *state, int first, int end, int depth,
				 void (*work)(void *state, struct tile tile))
{
	const int rows = TILE(TILE_I), columns = TILE(TILE_J), layers = TILE(TILE_K);

	SHARE_TWO_LOOPS
	for (int i = first; i < end; i += rows)
		for (int j = first; j < end; j += columns)
			for (int k = 0; k < depth; k += layers)
				work(state, (struct tile){ i, tile_end(i, rows, end), j,
							   tile_end(j, columns, end), k,
							   tile_end(k, layers, depth) });
}

static inline bool agree(double result, double expected)
{
	return fabs(result - expected) <= 1e-9 * (1 + fabs(expected));
}

/* A struct of @size bytes that holds only doubles, all set to arbitrary values from 0 to 1. */
static inline void *arbitrary_doubles(size_t size)
{
	double *values = aligned_alloc(64, (size + 63) / 64 * 64);

	if (!values)
		abort();
	for (size_t i = 0; i < size / sizeof(double); i++)
		values[i] = (unsigned int)(i * i * 2654435761U) / 0x1p32;
	return values;
}
