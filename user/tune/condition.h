/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A condition on named values, such as "TILE_I * TILE_J <= 4096 && ORDER != 'kji'". */
#pragma once

#include "user/tune/knob.h"

struct condition;

/* @lines holds one expression a line, all of which must be true. @names ends with null. */
struct condition *condition_new(const char *lines, const char *const *names, GError **error);
void condition_free(struct condition *condition);
DEFINE_OWNED(condition)

/* Gives the name at @index a value, until it is given another. */
void condition_set(struct condition *condition, size_t index, const struct level *value);
bool condition_holds(struct condition *condition);
