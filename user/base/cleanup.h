/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Scope-bound ownership for our own structs: "OWNED(population) input = population_load(...)". */
#pragma once

/* Put this after the declaration of NAME_free(). */
#define DEFINE_OWNED(name)                                                                         \
	[[maybe_unused]] static inline void name##_release(struct name **owner)                    \
	{                                                                                          \
		if (*owner)                                                                        \
			name##_free(*owner);                                                       \
	}

#define OWNED(name) [[gnu::cleanup(name##_release)]] struct name *
