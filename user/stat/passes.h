/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Shares events out among runs of the command, by asking Linux which ones fit together. */
#pragma once

#include "user/stat/events.h"

/* Sets each event's ->pass, and gives the number of passes. */
unsigned int passes_assign(GArray *events, const struct topology *topology);
