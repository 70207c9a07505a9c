/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Loads A[i] from an array of doubles; -D N sets its length. */
#include "support/stream_step.h"

	stream_step load_body, 1
