// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/page/ruler.h"

#include "user/base/text.h"

#include <math.h>

#define WANTED_STEPS 6
#define PADDING 0.03 /* of the span, at each end */
#define LARGEST 1e100
#define FLOOR_GAP 5    /* the least positive value over the floor */
#define NARROWEST 1e-4 /* a span, as a share of its ends, whose ticks still read differently */

struct ruler ruler_for(const struct axis *axis)
{
	return (struct ruler){ axis, INFINITY, -INFINITY };
}

bool ruler_is_logarithmic(const struct ruler *ruler)
{
	return ruler->axis->scale == SCALE_LOG || ruler->axis->scale == SCALE_LOG2;
}

void ruler_lay_floor(struct ruler *ruler, double least_positive)
{
	ruler->floor = (isfinite(least_positive) ? least_positive : 1) / FLOOR_GAP;
}

double ruler_place(const struct ruler *ruler, double value)
{
	return ruler->floor && value <= 0 ? ruler->floor : value;
}

bool ruler_admits(const struct ruler *ruler, double value)
{
	return fabs(value) < LARGEST && (!ruler_is_logarithmic(ruler) || value > 1 / LARGEST);
}

void ruler_cover(struct ruler *ruler, double value)
{
	if (!ruler_admits(ruler, value))
		return;
	ruler->low = MIN(ruler->low, value);
	ruler->high = MAX(ruler->high, value);
}

static const char *abbreviate(const struct ruler *ruler, double value)
{
	static const char *const decimal[] = { "", "k", "M", "G", "T" };
	static const char *const binary[] = { "", "Ki", "Mi", "Gi", "Ti" };
	bool is_binary = ruler->axis->scale == SCALE_LOG2;
	double base = is_binary ? 1024 : 1000;
	size_t prefix = 0;

	for (; fabs(value) >= base && prefix + 1 < G_N_ELEMENTS(decimal); prefix++)
		value /= base;
	return interned("%g%s", value + 0.0, (is_binary ? binary : decimal)[prefix]);
}

static void add_tick(struct ruler *ruler, double value)
{
	if (ruler->floor && value < ruler->floor * FLOOR_GAP / 2)
		return;
	if (value >= ruler->low && value <= ruler->high && ruler->tick_count < MAX_TICKS)
		ruler->ticks[ruler->tick_count++] =
			(struct tick){ value, abbreviate(ruler, value) };
}

static void add_even_ticks(struct ruler *ruler)
{
	double least = (ruler->high - ruler->low) / WANTED_STEPS;
	double decade = pow(10, floor(log10(least))), lead = least / decade;
	double step = decade * (lead <= 1 ? 1 : lead <= 2 ? 2 : lead <= 5 ? 5 : 10);

	for (int i = 0; i <= WANTED_STEPS + 1; i++)
		add_tick(ruler, (floor(ruler->low / step) + i) * step);
}

static void add_power_ticks(struct ruler *ruler, double base)
{
	int first = floor(log(ruler->low) / log(base)), last = ceil(log(ruler->high) / log(base));
	int stride = (last - first - 2) / (WANTED_STEPS + 1) + 1;
	bool subdivided = base == 10 && ruler->high < 300 * ruler->low;

	for (int power = first; power <= last; power++) {
		if (power % MAX(stride, 1))
			continue;
		add_tick(ruler, pow(base, power));
		if (subdivided) {
			add_tick(ruler, 2 * pow(base, power));
			add_tick(ruler, 5 * pow(base, power));
		}
	}
}

static void finish_logarithmic(struct ruler *ruler)
{
	double padding = MAX(pow(ruler->high / ruler->low, PADDING), 1 + PADDING);

	ruler->low /= padding;
	ruler->high *= padding;
	if (ruler->floor)
		ruler->ticks[ruler->tick_count++] = (struct tick){ ruler->floor, "≤ 0" };
	if (ruler->high < 5 * ruler->low)
		add_even_ticks(ruler);
	else
		add_power_ticks(ruler, ruler->axis->scale == SCALE_LOG2 ? 2 : 10);
}

static void finish_linear(struct ruler *ruler)
{
	bool from_zero = ruler->axis->scale == SCALE_LINEAR;
	double padding;

	if (from_zero)
		ruler_cover(ruler, 0);
	padding = MAX(PADDING * (ruler->high - ruler->low), NARROWEST * fabs(ruler->high));
	if (padding < 1 / LARGEST)
		padding = 1;
	ruler->low -= from_zero && !ruler->low ? 0 : padding;
	ruler->high += padding;
	add_even_ticks(ruler);
}

void ruler_finish(struct ruler *ruler)
{
	if (ruler->low > ruler->high)
		ruler_cover(ruler, 1);
	if (ruler->axis->categories->len) {
		ruler->low = -0.5;
		ruler->high = ruler->axis->categories->len - 0.5;
	} else if (ruler_is_logarithmic(ruler)) {
		finish_logarithmic(ruler);
	} else {
		finish_linear(ruler);
	}
}

double ruler_share(const struct ruler *ruler, double value)
{
	if (ruler_is_logarithmic(ruler))
		return log(value / ruler->low) / log(ruler->high / ruler->low);
	return (value - ruler->low) / (ruler->high - ruler->low);
}
