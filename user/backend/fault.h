/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Puts a workload's fault into words, the same for every backend and for the rehearsal. */
#pragma once

#include "user/job/step.h"

/*
 * Such as "mine: operation 17 (front.csv:18) divided by zero: #DE, vector 0, at offset 0x3a10 in
 * archive_insert (mine.c:9)". @population may be null. The caller frees it.
 */
char *fault_describe(const struct pmc_fault *fault, const struct image *image,
		     const struct population *population);
