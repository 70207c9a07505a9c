/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Reads --events: splits the list, expands the sets, and refuses what cannot be counted. */
#pragma once

#include "user/events/catalogue.h"

#define MAX_EVENTS 4096

/* An array of struct definition, in the order asked for, with no name twice. */
GArray *selection_read(const char *names, struct catalogue *catalogue,
		       const struct counting_abilities *abilities, struct observer *observer,
		       GError **error);

/* The names in @list. The commas between the slashes of cpu/.../ belong to the event. */
GPtrArray *selection_split(const char *list);
