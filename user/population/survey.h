/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Two things that make a population a poor test of an archive: repeats, and a finished front. */
#pragma once

#include "user/population/population.h"

/* Flags in @repeated each point that its archive was offered before, and counts them. */
bool survey_repeats(const struct population *population, bool *repeated, size_t *count,
		    struct observer *observer, GError **error);

/* Appends to @note whether any point dominates another of its archive. */
bool survey_front(const struct population *population, GString *note, GError **error);
