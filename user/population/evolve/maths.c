// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/evolve/maths.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

#define FRACTION_BITS (DBL_MANT_DIG - 1)
#define EXPONENT_BIAS (DBL_MAX_EXP - 1)
#define SMALLEST_LOGARITHM (-708)
#define MAX_WHOLE_EXPONENT 256
/* Adding this rounds to a whole number, which lands in the low bits. */
#define ROUNDER 0x1.8p52
/* ln 2 in two parts; the first has so few bits that whole multiples of it are exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

#define SERIES_TERMS 12

union bits {
	double real;
	uint64_t integer;
};

/* Estrin's scheme, whose products do not wait for each other as Horner's do. */
static inline double series(const double c[SERIES_TERMS], double x)
{
	double x2 = x * x, x4 = x2 * x2;
	double low = (c[0] + c[1] * x) + (c[2] + c[3] * x) * x2;
	double middle = (c[4] + c[5] * x) + (c[6] + c[7] * x) * x2;
	double high = (c[8] + c[9] * x) + (c[10] + c[11] * x) * x2;

	return low + (middle + high * x4) * x4;
}

double sin_pi(double x)
{
	/* (-1)^k / (2k + 1)! */
	static const double taylor[SERIES_TERMS] = { 1,
						     -1 / 6.,
						     1 / 120.,
						     -1 / 5040.,
						     1 / 362880.,
						     -1 / 39916800.,
						     1 / 6227020800.,
						     -1 / 1307674368000.,
						     1 / 355687428096000.,
						     -1 / 121645100408832000.,
						     1 / 51090942171709440000.,
						     -1 / 25852016738884976640000. };
	union bits half_turns = { x + ROUNDER };
	double angle = (x - (half_turns.real - ROUNDER)) * M_PI;
	union bits sine = { angle * series(taylor, angle * angle) };

	sine.integer ^= half_turns.integer << 63; /* each half turn changes the sign */
	return sine.real;
}

double cos_pi(double x)
{
	return sin_pi(0.5 - fabs(x));
}

double exponential(double x)
{
	/* 1 / (k + 1)! */
	static const double taylor[SERIES_TERMS] = {
		1,	   1 / 2.,     1 / 6.,	    1 / 24.,	  1 / 120.,	 1 / 720.,
		1 / 5040., 1 / 40320., 1 / 362880., 1 / 3628800., 1 / 39916800., 1 / 479001600.
	};
	union bits rounded = { x * M_LOG2E + ROUNDER };
	union bits scale = { .integer = (rounded.integer + EXPONENT_BIAS) << FRACTION_BITS };
	double doublings = rounded.real - ROUNDER;
	double rest = x - doublings * LN2_HIGH - doublings * LN2_LOW;

	return x < SMALLEST_LOGARITHM ? 0 : (1 + rest * series(taylor, rest)) * scale.real;
}

/* ln x = 2 atanh((x - 1) / (x + 1)), once halving has brought x within a factor sqrt 2 of 1. */
double logarithm(double x)
{
	static const double taylor[SERIES_TERMS] = { 2,	      2 / 3.,  2 / 5.,	2 / 7.,
						     2 / 9.,  2 / 11., 2 / 13., 2 / 15.,
						     2 / 17., 2 / 19., 2 / 21., 2 / 23. };
	union bits value = { x }, least = { M_SQRT1_2 };
	int64_t halvings = (int64_t)(value.integer - least.integer) >> FRACTION_BITS;
	double ratio;

	if (x > 0 && x < DBL_MIN)
		return logarithm(x * 0x1p52) - FRACTION_BITS * M_LN2;
	value.integer -= (uint64_t)halvings << FRACTION_BITS;
	ratio = (value.real - 1) / (value.real + 1);
	return halvings * M_LN2 + ratio * series(taylor, ratio * ratio);
}

double power(double base, double exponent)
{
	double result = 1;

	if (exponent > MAX_WHOLE_EXPONENT || exponent != (int)exponent)
		return base > 0 ? exponential(exponent * logarithm(base)) : 0;
	for (int left = (int)exponent; left; left >>= 1, base *= base)
		if (left & 1)
			result *= base;
	return result;
}
