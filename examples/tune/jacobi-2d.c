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

static void sweep_tile(struct grids *grids, int i0, int i1, int j0, int j1)
{
	for (int i = i0; i < i1; i++)
		for (int j = j0; j < j1; j++)
			grids->new[i][j] = average(grids, i, j);
}

void workload_step(void *state)
{
	const int rows = TILE(TILE_I), columns = TILE(TILE_J);

	SHARE_TWO_LOOPS
	for (int i = 1; i < N - 1; i += rows)
		for (int j = 1; j < N - 1; j += columns)
			sweep_tile(state, i, tile_end(i, rows, N - 1), j,
				   tile_end(j, columns, N - 1));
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
