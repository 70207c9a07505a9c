/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Chooses one member of a front, by weights and limits, and writes it down for later builds. */
#pragma once

#include "user/tune/front.h"

struct pick_request {
	const char *weights; /* a list of OBJECTIVE=WEIGHT; null weighs all alike */
	const char *limits;  /* conditions on objectives and knobs, one a line; may be null */
	const char *stem;    /* of the files to write; may be null */
};

/* Checks the request and opens its files, so that a mistake costs no measuring. */
struct picker *picker_new(const struct pick_request *request, struct tunable *subject,
			  GError **error);
void picker_free(struct picker *picker);
DEFINE_OWNED(picker)

/*
 * Of the members within the limits, the one with the least weighted sum of objectives, each scaled
 * to the extent of @front. Null if there is none.
 */
const struct evaluation *picker_choose(struct picker *picker, const GPtrArray *front);

/* Writes STEM.h and, for a workload, STEM.workload. */
bool picker_write(struct picker *picker, const struct evaluation *pick, GError **error);
