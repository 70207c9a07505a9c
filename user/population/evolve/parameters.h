/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The values of --parameter: their names, their ranges, and who takes which. */
#pragma once

#include "user/population/evolve/optimiser.h"

/* Sets @search's parameters to its optimiser's defaults, then to @assignments, if not null. */
bool parameters_apply(struct search *search, const char *problem, const char *assignments,
		      GError **error);
