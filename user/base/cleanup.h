/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Scope-bound ownership for our own structs: "OWNED(population) input = population_load(...)". */
#pragma once

/* Put this after the declaration of NAME_free(). */
#define DEFINE_OWNED(name)                                                                         \
	static inline __attribute__((unused)) void name##_release(struct name **owner)             \
	{                                                                                          \
		if (*owner)                                                                        \
			name##_free(*owner);                                                       \
	}

#define OWNED(name) __attribute__((cleanup(name##_release))) struct name *
