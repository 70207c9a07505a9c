// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The gravitational pull on each of N bodies from all the others, tiled in both loops. */
#include "kernel.h"

#ifndef N
#define N 2000
#endif

#define SOFTENING 1e-4 /* which also makes a body's pull on itself 0 */
#define CHECKED 64     /* bodies, about */

struct vector {
	double x, y, z;
};

struct bodies {
	struct vector position[N], acceleration[N];
	double mass[N];
};

void *workload_setup(void)
{
	return arbitrary_doubles(sizeof(struct bodies));
}

/* @sum, and the pull on body @i of those from @j0 up to @j1. */
static struct vector add_pull(const struct bodies *bodies, struct vector sum, int i, int j0, int j1)
{
	const struct vector *here = &bodies->position[i];

	for (int j = j0; j < j1; j++) {
		const struct vector *there = &bodies->position[j];
		struct vector gap = { there->x - here->x, there->y - here->y, there->z - here->z };
		double square = gap.x * gap.x + gap.y * gap.y + gap.z * gap.z + SOFTENING;
		double strength = bodies->mass[j] / (square * sqrt(square));

		sum.x += strength * gap.x;
		sum.y += strength * gap.y;
		sum.z += strength * gap.z;
	}
	return sum;
}

static void pull_tile(struct bodies *bodies, int i0, int i1, int j0, int j1)
{
	for (int i = i0; i < i1; i++)
		bodies->acceleration[i] = add_pull(
			bodies, j0 ? bodies->acceleration[i] : (struct vector){ 0 }, i, j0, j1);
}

void workload_step(void *state)
{
	const int targets = TILE(TILE_I), sources = TILE(TILE_J);

	SHARE_LOOP
	for (int i = 0; i < N; i += targets)
		for (int j = 0; j < N; j += sources)
			pull_tile(state, i, tile_end(i, targets, N), j, tile_end(j, sources, N));
}

bool kernel_is_right(const void *state)
{
	const struct bodies *bodies = state;

	for (int i = N - 1; i >= 0; i -= N / CHECKED + 1) {
		struct vector expected = add_pull(bodies, (struct vector){ 0 }, i, 0, N);
		struct vector result = bodies->acceleration[i];

		if (!agree(result.x, expected.x) || !agree(result.y, expected.y) ||
		    !agree(result.z, expected.z))
			return false;
	}
	return true;
}
