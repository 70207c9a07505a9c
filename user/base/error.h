/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* How library code reports failure: it returns false or null and sets a GError. */
#pragma once

#include <glib.h>

#define PMC_ERROR g_quark_from_static_string("pmcbench")

/* Each code is also pmcctl's exit status. */
enum error_code {
	ERROR_FAILED = 1,
	ERROR_INPUT = 2, /* wrong usage or bad input */
};

/* Both set @error and give false. A message names its cause, then the way out. */
#define fail(error, ...) (g_set_error(error, PMC_ERROR, ERROR_FAILED, __VA_ARGS__), false)
#define reject(error, ...) (g_set_error(error, PMC_ERROR, ERROR_INPUT, __VA_ARGS__), false)

/* A zeroed array whose size the user's input decides, so that running out is an error. */
void *allocate_array(size_t count, size_t size, const char *purpose, GError **error);
