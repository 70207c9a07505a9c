/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Lists, searches and explains one CPU's events, for people. */
#pragma once

#include "user/events/catalogue.h"

#include <stdio.h>

struct listing {
	struct pmc_pmu pmu;
	const char *events_file; /* or null */
	struct observer *observer;
	FILE *stream;
};

/* The portable names and the sets. */
bool listing_overview(const struct listing *listing, GError **error);

/* The events whose names or descriptions hold all of @words. None is an error, with a suggestion.
 */
bool listing_search(const struct listing *listing, char *const *words, GError **error);

/* Explains the events and sets that @words name, with their passes; searches for other words. */
bool listing_look_up(const struct listing *listing, char *const *words, GError **error);
