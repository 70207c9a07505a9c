/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Makes a population by running an optimiser and recording every generation. */
#pragma once

#include "user/population/evolve/problem.h"
#include "user/population/population.h"

bool evolve_check(const struct evolution *evolution, GError **error);

/* Fills the empty @population, and appends to @note how it was made. */
bool evolve_load(struct population *population, const struct population_source *source,
		 GString *note, struct observer *observer, GError **error);
