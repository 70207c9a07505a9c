/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A[i] = B[i] + s * C[i] on arrays of doubles; -D N sets their length. */
#include "support/stream_step.h"

	stream_step triad_body, 3
