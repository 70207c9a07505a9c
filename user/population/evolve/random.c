// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/evolve/random.h"

#include "user/population/evolve/maths.h"

#include <math.h>

/* SplitMix64 spreads the seed, so that neighbouring seeds give unrelated streams. */
struct random random_seeded(uint64_t seed)
{
	struct random random;

	for (size_t i = 0; i < sizeof(random.state) / sizeof(*random.state); i++) {
		uint64_t mixed = seed += 0x9e3779b97f4a7c15;

		mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
		mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
		random.state[i] = mixed ^ mixed >> 31;
	}
	return random;
}

void random_shuffle(struct random *random, uint32_t *items, size_t count)
{
	for (size_t taken = 0; taken < count; taken++)
		random_take(random, items, taken, count);
}

/* Box and Muller's transform. */
double random_normal(struct random *random)
{
	double radius = sqrt(-2 * logarithm(1 - random_real(random)));

	return radius * cos_pi(2 * random_real(random));
}
