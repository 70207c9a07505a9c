/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The settings that the surrogate screens in one round. */
#pragma once

#include "user/tune/search/attempt.h"

/*
 * Appends new configs, none of which @attempt has seen, to @pool. They are all that are left of a
 * small space. Else they are @hopefuls, variations on those and on the front, and random ones.
 */
void pool_fill(GPtrArray *pool, struct attempt *attempt, const GPtrArray *hopefuls);
