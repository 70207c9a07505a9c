/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The vector operations of lanes.h in AVX2. */
#pragma once

#include <immintrin.h>

INLINE lanes lanes_min(lanes a, lanes b)
{
	return (lanes)_mm256_min_epi16((__m256i)a, (__m256i)b);
}

INLINE lanes lanes_max(lanes a, lanes b)
{
	return (lanes)_mm256_max_epi16((__m256i)a, (__m256i)b);
}

INLINE lanes lanes_add_saturating(lanes a, lanes b)
{
	return (lanes)_mm256_adds_epi16((__m256i)a, (__m256i)b);
}

INLINE int16_t lanes_least(lanes a)
{
	__m128i half = _mm_min_epi16(_mm256_castsi256_si128((__m256i)a),
				     _mm256_extracti128_si256((__m256i)a, 1));

	return _mm_cvtsi128_si32(_mm_minpos_epu16(half));
}

INLINE uint32_t pair_to_bits(const lanes *pair)
{
	__m256i bytes = _mm256_packs_epi16((__m256i)pair[0], (__m256i)pair[1]);

	/* Packing interleaves the halves of its operands. */
	return _mm256_movemask_epi8(_mm256_permute4x64_epi64(bytes, _MM_SHUFFLE(3, 1, 2, 0)));
}

INLINE uint64_t lanes_to_slots(const lanes *parts)
{
	return pair_to_bits(parts) | (uint64_t)pair_to_bits(parts + 2) << 2 * LANES;
}

INLINE unsigned int truths_to_bits(truths a)
{
	return _mm256_movemask_pd((__m256d)a);
}

INLINE __m256i eight_at_most(const double *values, __m256d limit)
{
	__m256d first = _mm256_cmp_pd(_mm256_load_pd(values), limit, _CMP_LE_OQ);
	__m256d second = _mm256_cmp_pd(_mm256_load_pd(values + 4), limit, _CMP_LE_OQ);

	return _mm256_packs_epi32((__m256i)first, (__m256i)second);
}

INLINE unsigned int count_at_most(const double *sorted, double limit)
{
	__m256d limits = _mm256_set1_pd(limit);
	__m256i low = _mm256_packs_epi32(eight_at_most(sorted, limits),
					 eight_at_most(sorted + 8, limits));
	__m256i high = _mm256_packs_epi32(eight_at_most(sorted + 16, limits),
					  eight_at_most(sorted + 24, limits));

	return __builtin_popcount(_mm256_movemask_epi8(_mm256_packs_epi16(low, high)));
}
