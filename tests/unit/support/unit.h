/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* CMocka, made to live beside the project's own fail(). */
#pragma once

#include "user/base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#undef fail
#include <cmocka.h>

/* A fuzz test is short, unless FUZZ_ROUNDS asks for more. */
static inline unsigned int fuzz_rounds(unsigned int usual)
{
	const char *wanted = getenv("FUZZ_ROUNDS");

	return wanted ? strtoul(wanted, nullptr, 10) : usual;
}

/* Mostly a value on some boundary. */
static inline uint32_t awkward_number(GRand *random)
{
	static const uint32_t edges[] = {
		0, 1, 2, 3, 4, 5, 6, 7, 8, 4095, 4096, 8191, 8192, INT32_MAX, 1U << 31, UINT32_MAX
	};

	if (g_rand_int_range(random, 0, 4))
		return edges[g_rand_int_range(random, 0, G_N_ELEMENTS(edges))];
	return g_rand_int(random);
}
