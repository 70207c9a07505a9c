/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Schoenauer's triad, A[i] = B[i] + C[i] * D[i], on arrays of doubles; -D N sets their length. */
#include "support/stream_step.h"

	stream_step schoenauer_body, 4
