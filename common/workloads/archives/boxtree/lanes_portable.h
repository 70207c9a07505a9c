/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The vector operations of lanes.h for any processor, in the compiler's generic vectors. */
#pragma once

INLINE lanes lanes_min(lanes a, lanes b)
{
	return a ^ ((a ^ b) & (b < a));
}

INLINE lanes lanes_max(lanes a, lanes b)
{
	return a ^ ((a ^ b) & (b > a));
}

INLINE lanes lanes_add_saturating(lanes a, lanes b)
{
	return a + lanes_min(b, INT16_MAX - a);
}

INLINE int16_t lanes_least(lanes a)
{
	int16_t least = a[0];

	for (int i = 1; i < LANES; i++)
		least = a[i] < least ? a[i] : least;
	return least;
}

INLINE uint64_t lanes_to_slots(const lanes *parts)
{
	const lanes weights = { 1, 2, 4, 8, 16, 32, 64, 128 };
	uint64_t slots = 0;

#pragma GCC unroll 8
	for (int part = 0; part < SLOTS / LANES; part++) {
		lanes bits = parts[part] & weights;
		uint64_t halves[2];

		/* The product sums four 16-bit lanes into the highest. */
		memcpy(halves, &bits, sizeof(halves));
		slots |= ((halves[0] | halves[1]) * UINT64_C(0x0001000100010001) >> 48)
			 << part * LANES;
	}
	return slots;
}

INLINE unsigned int truths_to_bits(truths a)
{
	return (a[0] & 1) | (a[1] & 2);
}

INLINE unsigned int count_at_most(const double *sorted, double limit)
{
	unsigned int count = 0;

#pragma GCC unroll 5
	for (unsigned int step = STEPS / 2; step; step /= 2)
		count += step * (sorted[count + step - 1] <= limit);
	return count + (sorted[count] <= limit);
}
