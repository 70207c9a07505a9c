// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* A three-point stencil for pmcctl ecm, which sets N to put the data in each level. */
#include <pmcbench/workload.h>
#include <stdlib.h>

#ifndef N
#define N 1000
#endif

struct grids {
	double now[N + 2], next[N];
};

void *workload_setup(void)
{
	return calloc(1, sizeof(struct grids));
}

void workload_step(void *state)
{
	struct grids *grids = state;

	for (long i = 0; i < N; i++)
		grids->next[i] =
			(grids->now[i] + grids->now[i + 1] + grids->now[i + 2]) * (1.0 / 3);
}
