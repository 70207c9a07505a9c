/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Gives each run of the command a ledger, and gathers the regions that it writes there. */
#pragma once

#include "user/stat/counters.h"

#include <jansson.h>

struct regions;

struct regions *regions_new(const struct plan *plan);
void regions_free(struct regions *regions);
DEFINE_OWNED(regions)

/* The path of a new ledger for the events of @pass. Null, after a notice, if there can be none. */
const char *regions_open_ledger(struct regions *regions, unsigned int pass);

/* Adds what the ledger holds, and closes it. True if any thread used the marks. */
bool regions_read_ledger(struct regions *regions);

/* Sets "regions" and "thread_regions" in @result where there are any, and adds "warnings". */
void regions_describe(const struct regions *regions, json_t *result);
