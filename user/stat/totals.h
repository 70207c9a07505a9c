/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Each event's count for the whole subject, and for each CPU. */
#pragma once

#include "user/stat/counters.h"

#include <jansson.h>

struct totals;

struct totals *totals_new(const struct plan *plan);
void totals_free(struct totals *totals);
DEFINE_OWNED(totals)

/*
 * Takes the stopped @counters of @pass, in place of any earlier ones. @has_regions tells who may
 * have taken their place. False if an event is left without a count.
 */
bool totals_take(struct totals *totals, unsigned int pass, const GArray *counters,
		 bool has_regions);

/* Sets "events" in @result, and "cpus" if they were asked for. */
void totals_describe(const struct totals *totals, json_t *result);
