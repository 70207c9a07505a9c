/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Prints the members that each archive ended with. */
#pragma once

#include "user/backend/rehearsal.h"

/* Sorted, so that every structure gives the same text. A blank line lies between archives. */
bool front_print(const struct rehearsal *rehearsal, const struct population *population,
		 FILE *stream, GError **error);
