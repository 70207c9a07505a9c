/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Reads a sweep file as axes, each a key and the values that it takes. */
#pragma once

#include "user/base/error.h"

#define SWEEP_MAX_POINTS 200000
#define WORKLOAD_KEY "workload"

/* One value of one key. Its strings are interned. */
struct choice {
	const char *key;
	const char *written; /* as the file has it, wherever the file lies */
	const char *value;   /* the same, but that a path is made to hold from the current folder */
	unsigned int line;
};

struct axis {
	const char *section;
	GArray *choices; /* of struct choice, all of one key; never empty */
};

/*
 * An array of struct axis, in the file's order. Every value is one that its option accepts.
 * Each section starts with its heading, an axis whose key is "".
 */
GArray *axes_read(const char *path, GError **error);

/* A repeated key adds values to its axis. But each macro, parameter or folder is an axis. */
bool choices_share_axis(const struct choice *a, const struct choice *b);

static inline const struct choice *axis_choice(const struct axis *axis, size_t index)
{
	return &g_array_index(axis->choices, struct choice, index);
}
