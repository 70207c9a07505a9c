/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The hypervolume that measuring a candidate is expected to add to the front. */
#pragma once

#include "user/tune/search/attempt.h"
#include "user/tune/search/forecast.h"

/*
 * Sorts @candidates, the most promising first. There is a forecast for each objective, then one of
 * failure, which may be null. The front must not be empty.
 */
void gain_rank(struct attempt *attempt, struct forecast *const *forecasts,
	       struct candidate *candidates, size_t count);
