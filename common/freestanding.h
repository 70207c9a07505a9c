/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The little that code needs in order to compile in both rings. */
#pragma once

#ifdef __KERNEL__
#include <linux/build_bug.h>
#include <linux/string.h>
#include <linux/types.h>
#else
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#endif

/* Marks a function that calls into an image, which carries no control-flow hashes. */
#ifdef __nocfi
#define CALLS_IMAGE __nocfi
#else
#define CALLS_IMAGE
#endif
