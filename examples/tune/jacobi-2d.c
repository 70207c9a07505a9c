// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* One sweep of the five-point Jacobi stencil over an N x N grid, tiled in both loops. */
#include "kernel.h"

#ifndef N
#define N 1000
#endif

struct grids {
	double old[N][N], new[N][N];
};

void *workload_setup(void)
{
	return arbitrary_doubles(sizeof(struct grids));
}

static double average(const struct grids *grids, int i, int j)
{
	return 0.2 * (grids->old[i][j] + grids->old[i][j - 1] + grids->old[i][j + 1] +
		      grids->old[i - 1][j] + grids->old[i + 1][j]);
}

static void sweep_tile(void *state, struct tile tile)
{
	struct grids *grids = state;

	for (int i = tile.i0; i < tile.i1; i++)
		for (int j = tile.j0; j < tile.j1; j++)
			grids->new[i][j] = average(grids, i, j);
}

void workload_step(void *state)
{
	for_each_tile(state, 1, N - 1, 1, sweep_tile);
}

bool kernel_is_right(const void *state)
{
	const struct grids *grids = state;

	for (int i = 1; i < N - 1; i++)
		for (int j = 1; j < N - 1; j++)
			if (!agree(grids->new[i][j], average(grids, i, j)))
				return false;
	return true;
}
