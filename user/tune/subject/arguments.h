/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* How a setting reaches a command. */
#pragma once

#include "user/tune/space.h"

/* Refuses @words that would put a knob's value into a shell's script. */
bool arguments_check(char *const *words, const struct space *space, GError **error);

/*
 * @words with each {KNOB} replaced by its value. A value never becomes several arguments, except
 * that of a knob of flags that stands alone.
 */
char **arguments_fill(char *const *words, const struct space *space, const struct config *config);

/* Ours, with a variable for each knob. The knob "cores" also sets OMP_NUM_THREADS. */
char **arguments_environment(const struct space *space, const struct config *config);
