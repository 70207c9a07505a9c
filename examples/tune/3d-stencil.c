// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* One sweep of a general 3 x 3 x 3 stencil over an N x N x N grid, tiled in the two inner loops. */
#include "kernel.h"

#ifndef N
#define N 100
#endif

struct grids {
	double old[N][N][N], new[N][N][N];
	double weights[3][3][3];
};

void *workload_setup(void)
{
	return arbitrary_doubles(sizeof(struct grids));
}

static inline double weighted_sum(const struct grids *grids, int plane, int i, int j)
{
	double sum = 0;

#pragma GCC unroll 27
	for (int n = 0; n < 27; n++)
		sum += grids->weights[n / 9][n / 3 % 3][n % 3] *
		       grids->old[plane + n / 9 - 1][i + n / 3 % 3 - 1][j + n % 3 - 1];
	return sum;
}

static void sweep_tile(void *state, struct tile tile)
{
	struct grids *grids = state;

	for (int plane = 1; plane < N - 1; plane++)
		for (int i = tile.i0; i < tile.i1; i++)
			for (int j = tile.j0; j < tile.j1; j++)
				grids->new[plane][i][j] = weighted_sum(grids, plane, i, j);
}

void workload_step(void *state)
{
	for_each_tile(state, 1, N - 1, 1, sweep_tile);
}

bool kernel_is_right(const void *state)
{
	const struct grids *grids = state;

	for (int plane = 1; plane < N - 1; plane++)
		for (int i = 1; i < N - 1; i++)
			for (int j = 1; j < N - 1; j++)
				if (!agree(grids->new[plane][i][j],
					   weighted_sum(grids, plane, i, j)))
					return false;
	return true;
}
