// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Multiplies two N x N matrices of doubles naively; -D N sets the size, 512 by default. */
#include <pmcbench/workload.h>
#include <stdlib.h>

#ifndef N
#define N 512
#endif

#define CACHE_LINE 64

struct matrices {
	_Alignas(CACHE_LINE) double a[N][N];
	_Alignas(CACHE_LINE) double b[N][N];
	_Alignas(CACHE_LINE) double product[N][N];
};

void *workload_setup(void)
{
	struct matrices *matrices = aligned_alloc(CACHE_LINE, sizeof(*matrices));

	if (!matrices)
		abort();
	for (int i = 0; i < N; i++) {
		for (int j = 0; j < N; j++) {
			matrices->a[i][j] = i + j;
			matrices->b[i][j] = i - j;
		}
	}
	return matrices;
}

void workload_step(void *state)
{
	struct matrices *matrices = state;

	for (int i = 0; i < N; i++) {
		for (int j = 0; j < N; j++) {
			double sum = 0;

			for (int k = 0; k < N; k++)
				sum += matrices->a[i][k] * matrices->b[k][j];
			/* Or the compiler would work on several columns at once. */
			__asm__("" : "+x"(sum));
			matrices->product[i][j] = sum;
		}
	}
}
