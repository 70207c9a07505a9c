/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The members that each archive ended with. */
#pragma once

#include "user/backend/rehearsal.h"

#include <stdio.h>

struct front {
	unsigned int objectives;
	size_t archive_count;
	size_t *sizes;
	double *points; /* in the user's own signs; sorted within each archive */
};

struct front *front_new(const struct rehearsal *rehearsal, const struct population *population,
			GError **error);
void front_free(struct front *front);

/* A point a line, and a blank line between archives. It reads back bit for bit. */
void front_print(const struct front *front, FILE *stream);
