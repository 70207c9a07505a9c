// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The two searches that learn nothing from what they measure. */
#include "user/tune/search/attempt.h"

void search_random(struct attempt *attempt)
{
	while (attempt_draw(attempt))
		;
}

/* Gives each knob in turn one more value, while the grid still fits the budget. Gives its size. */
static size_t shape_grid(const struct attempt *attempt, uint32_t *values)
{
	size_t knobs = attempt->space->knobs->len, size = 1;

	for (size_t i = 0; i < knobs; i++)
		values[i] = 1;
	for (bool grew = true; grew;) {
		grew = false;
		for (size_t i = 0; i < knobs; i++) {
			size_t added = size / values[i];

			if (values[i] < space_levels(attempt->space, i) &&
			    added <= attempt->budget - size) {
				size += added;
				values[i]++;
				grew = true;
			}
		}
	}
	return size;
}

/* Equidistant values, both ends included; the middle one where there is room for no more. */
static uint32_t grid_level(uint32_t index, uint32_t values, uint32_t levels)
{
	if (values == 1)
		return levels / 2;
	return ((uint64_t)index * (levels - 1) + (values - 1) / 2) / (values - 1);
}

void search_grid(struct attempt *attempt)
{
	const struct space *space = attempt->space;
	g_autofree struct config *config = config_new(space->knobs->len);
	uint32_t values[MAX_KNOBS];
	size_t size;

	if (space->listed && attempt->budget == space->listed->len) {
		for (size_t i = 0; i < space->listed->len; i++)
			attempt_evaluate(attempt, space->listed->pdata[i]);
		return;
	}
	size = shape_grid(attempt, values);
	for (size_t number = 0; number < size && !attempt_is_over(attempt); number++) {
		for (size_t i = config->count, rest = number; i--; rest /= values[i])
			config->level[i] =
				grid_level(rest % values[i], values[i], space_levels(space, i));
		if (space_repair(space, config))
			attempt_evaluate(attempt, config);
	}
}
