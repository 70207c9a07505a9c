/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Seeded random numbers that are the same on every machine: xoshiro256++ (Blackman and Vigna). */
#pragma once

#include <stddef.h>
#include <stdint.h>

struct random {
	uint64_t state[4];
};

struct random random_seeded(uint64_t seed);
void random_shuffle(struct random *random, uint32_t *items, size_t count);
double random_normal(struct random *random);

static inline uint64_t rotate_left(uint64_t bits, unsigned int by)
{
	return bits << by | bits >> (64 - by);
}

static inline uint64_t random_bits(struct random *random)
{
	uint64_t *state = random->state;
	uint64_t result = rotate_left(state[0] + state[3], 23) + state[0];
	uint64_t shifted = state[1] << 17;

	state[2] ^= state[0];
	state[3] ^= state[1];
	state[1] ^= state[2];
	state[0] ^= state[3];
	state[2] ^= shifted;
	state[3] = rotate_left(state[3], 45);
	return result;
}

/* In [0, 1). */
static inline double random_real(struct random *random)
{
	return (double)(random_bits(random) >> 11) * 0x1p-53;
}

/* In [0, @bound). */
static inline size_t random_below(struct random *random, size_t bound)
{
	return (unsigned __int128)random_bits(random) * bound >> 64;
}

/* One step of a shuffle: draws from @items at or after @taken, and moves the draw there. */
static inline uint32_t random_take(struct random *random, uint32_t *items, size_t taken,
				   size_t count)
{
	size_t drawn = taken + random_below(random, count - taken);
	uint32_t item = items[drawn];

	items[drawn] = items[taken];
	items[taken] = item;
	return item;
}
