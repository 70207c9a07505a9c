/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The exact volume that a set of points dominates. */
#pragma once

#include <stddef.h>

/*
 * Of @count rows of minimised objectives, up to @reference. Points may be equal, dominated or
 * beyond the reference. Time grows steeply with @objectives.
 */
double hypervolume(const double *points, size_t count, unsigned int objectives,
		   const double *reference);
