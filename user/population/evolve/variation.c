// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/evolve/variation.h"

#include "user/population/evolve/maths.h"

#include <glib.h>
#include <math.h>

#define SMALLEST_GAP 1e-14 /* parents closer than this count as equal */
#define COINS 64	   /* in one draw of random bits */

void vary_uniformly(struct random *random, const struct bounds *bounds, double *x)
{
	for (size_t i = 0; i < bounds->count; i++)
		x[i] = bounds->lower[i] +
		       random_real(random) * (bounds->upper[i] - bounds->lower[i]);
}

/* How far a child spreads, relative to its parents' @gap, with @room left to the bound. */
static double spread(double gap, double room, double index, double chance)
{
	double scaled = chance * (2 - power(gap / (gap + 2 * room), index + 1));

	return power(scaled < 1 ? scaled : 1 / (2 - scaled), 1 / (index + 1));
}

static void cross_variable(struct random *random, double lower, double upper, double index,
			   double *a, double *b)
{
	double low = MIN(*a, *b), high = MAX(*a, *b), gap = high - low, chance, children[2];
	bool swapped;

	if (gap <= SMALLEST_GAP)
		return;
	chance = random_real(random);
	swapped = random_below(random, 2);
	children[0] = (low + high - gap * spread(gap, low - lower, index, chance)) / 2;
	children[1] = (low + high + gap * spread(gap, upper - high, index, chance)) / 2;
	*a = CLAMP(children[swapped], lower, upper);
	*b = CLAMP(children[!swapped], lower, upper);
}

/* Each variable is crossed on the toss of a coin. */
void vary_crossover(struct random *random, const struct bounds *bounds, double index, double *a,
		    double *b)
{
	for (size_t first = 0; first < bounds->count; first += COINS) {
		uint64_t heads = random_bits(random) >> (COINS - MIN(COINS, bounds->count - first));

		for (; heads; heads &= heads - 1) {
			size_t i = first + __builtin_ctzll(heads);

			cross_variable(random, bounds->lower[i], bounds->upper[i], index, &a[i],
				       &b[i]);
		}
	}
}

static double mutate(double x, double lower, double upper, double index, double chance)
{
	bool down = chance < 0.5;
	double range = upper - lower, behind = (down ? upper - x : x - lower) / range;
	double pull = 2 * (down ? chance : 1 - chance);
	double step = 1 - power(pull + (1 - pull) * power(behind, index + 1), 1 / (index + 1));

	x += (down ? -step : step) * range;
	return CLAMP(x, lower, upper);
}

void vary_mutate(struct random *random, const struct bounds *bounds, double rate, double index,
		 double *x)
{
	for (size_t i = 0; i < bounds->count; i++)
		if (random_real(random) < rate)
			x[i] = mutate(x[i], bounds->lower[i], bounds->upper[i], index,
				      random_real(random));
}

void vary_differentially(struct random *random, const struct bounds *bounds,
			 const struct mutant *mutant, double rate, double *x)
{
	size_t forced = random_below(random, bounds->count);

	for (size_t i = 0; i < bounds->count; i++) {
		double base = mutant->base[i], value, bounded;

		if (rate < 1 && random_real(random) >= rate && i != forced)
			continue;
		value = base + mutant->scale * (mutant->plus[i] - mutant->minus[i]);
		bounded = CLAMP(value, bounds->lower[i], bounds->upper[i]);
		x[i] = bounded == value ? value : bounded + random_real(random) * (base - bounded);
	}
}

struct mutant vary_pick_mutant(struct random *random, const struct bounds *bounds,
			       const double *solutions, size_t count, size_t target, double scale)
{
	size_t base, plus, minus, width = bounds->count;

	do {
		base = random_below(random, count);
		plus = random_below(random, count);
		minus = random_below(random, count);
	} while (base == target || plus == target || minus == target || base == plus ||
		 base == minus || plus == minus);
	return (struct mutant){ solutions + base * width, solutions + plus * width,
				solutions + minus * width, scale };
}
