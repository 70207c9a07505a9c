// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* B = A A' + B for N x N matrices, tiled in all three loops. */
#include "kernel.h"

#ifndef N
#define N 300
#endif

struct matrices {
	double a[N][N], b[N][N];
	double first_sums[N]; /* of each row of B, before the first step */
};

static double row_sum(const double *row)
{
	double sum = 0;

	for (int j = 0; j < N; j++)
		sum += row[j];
	return sum;
}

void *workload_setup(void)
{
	struct matrices *m = arbitrary_doubles(sizeof(*m));

	for (int i = 0; i < N; i++)
		m->first_sums[i] = row_sum(m->b[i]);
	return m;
}

static void update_tile(void *state, struct tile tile)
{
	struct matrices *m = state;

	for (int i = tile.i0; i < tile.i1; i++) {
		for (int j = tile.j0; j < tile.j1; j++) {
			double sum = m->b[i][j];

			for (int k = tile.k0; k < tile.k1; k++)
				sum += m->a[i][k] * m->a[j][k];
			m->b[i][j] = sum;
		}
	}
}

void workload_step(void *state)
{
	for_each_tile(state, 0, N, N, update_tile);
}

/* Each row of B has grown by that row of A times the column sums of A. */
bool kernel_is_right(const void *state)
{
	const struct matrices *m = state;
	double sums[N] = { 0 };

	for (int j = 0; j < N; j++)
		for (int k = 0; k < N; k++)
			sums[k] += m->a[j][k];
	for (int i = 0; i < N; i++) {
		double expected = m->first_sums[i];

		for (int k = 0; k < N; k++)
			expected += m->a[i][k] * sums[k];
		if (!agree(row_sum(m->b[i]), expected))
			return false;
	}
	return true;
}
