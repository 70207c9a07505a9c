/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* How far the true front may reach, as the models see it. */
#pragma once

#include "user/tune/search/attempt.h"
#include "user/tune/search/forecast.h"

/*
 * The box of the front so far, widened by up to its own width to hold the front that random draws
 * of the candidates would give. @forecasts are as for gain_rank().
 */
struct extent outlook_draw(struct attempt *attempt, struct forecast *const *forecasts,
			   const struct candidate *candidates, size_t count);
