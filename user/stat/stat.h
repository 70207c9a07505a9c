/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Counts whole programs, and the regions marked in them, with Linux's perf_event. */
#pragma once

#include "user/machine/machine.h"
#include "user/stat/request.h"

#include <jansson.h>

/* The result that docs/stat.md describes. The command's own failure is no error, but its "status".
 */
json_t *stat_count(const struct stat_request *request, const struct machine *machine,
		   struct observer *observer, GError **error);
