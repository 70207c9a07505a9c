/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* For a library that few commands need, and that would slow the start of all if it were linked. */
#pragma once

#include <dlfcn.h>

/* Null if it is not installed. It stays loaded. */
static inline void *on_demand_open(const char *soname)
{
	return dlopen(soname, RTLD_LAZY | RTLD_NODELETE);
}

/* Calls @function, as its header declares it, in the library that @holder->library has open. */
#define CALL(holder, function, ...)                                                                \
	((typeof(function) *)dlsym((holder)->library, #function))(__VA_ARGS__)
