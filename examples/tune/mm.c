// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* C = A B for N x N matrices, in ijk order, tiled in all three loops. */
#include "kernel.h"

#ifndef N
#define N 300
#endif

struct matrices {
	double a[N][N], b[N][N], c[N][N];
};

void *workload_setup(void)
{
	return arbitrary_doubles(sizeof(struct matrices));
}

static void multiply_tile(void *state, struct tile tile)
{
	struct matrices *m = state;

	for (int i = tile.i0; i < tile.i1; i++) {
		for (int j = tile.j0; j < tile.j1; j++) {
			double sum = tile.k0 ? m->c[i][j] : 0;

			for (int k = tile.k0; k < tile.k1; k++)
				sum += m->a[i][k] * m->b[k][j];
			m->c[i][j] = sum;
		}
	}
}

void workload_step(void *state)
{
	for_each_tile(state, 0, N, N, multiply_tile);
}

/* Freivalds' test, with a vector of ones: each row of C sums as A times the row sums of B. */
bool kernel_is_right(const void *state)
{
	const struct matrices *m = state;
	double sums[N] = { 0 };

	for (int k = 0; k < N; k++)
		for (int j = 0; j < N; j++)
			sums[k] += m->b[k][j];
	for (int i = 0; i < N; i++) {
		double result = 0, expected = 0;

		for (int k = 0; k < N; k++) {
			result += m->c[i][k];
			expected += m->a[i][k] * sums[k];
		}
		if (!agree(result, expected))
			return false;
	}
	return true;
}
