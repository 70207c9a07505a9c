/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Builds a user's loop at the sizes that put its data in each level. */
#pragma once

#include "user/model/bounds/loop.h"

struct sized_loop {
	struct loop loop;
	uint64_t size; /* the macro's value; 0 where it is not known */
};

/* The macro that sets a loop's size. */
const char *sizing_macro(const struct model_request *request);

/*
 * An array of struct sized_loop, the smallest first: @job in each level; or in L1 and as given, if
 * it defines the macro; or only as given, if it does not heed the macro.
 */
GArray *sizing_trace(struct target *target, const struct job *job, GError **error);
