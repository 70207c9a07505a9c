/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Empties the caches of all that an operation could touch. */
#pragma once

#include "common/sampler/instance.h"

/* Leaves in the caches only what @probe itself needs, so that its own cost does not change. */
void flush_instance(const struct instance *instance, uint32_t probe, void (*relax)(void));
void flush_range(const char *start, size_t size, void (*relax)(void));
