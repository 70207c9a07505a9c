/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The few levels, or channels, about which the samples of a small loop gather. */
#pragma once

#include <glib.h>

struct channel {
	double value, share; /* its median, and its part of all samples */
};

/* An array of the struct channel that hold a twentieth of @values or more, lowest first. */
GArray *channels_of(const double *values, size_t count);
