/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The summary for people: what ran where, a table an event, and the verdict. */
#pragma once

#include "user/results/digest.h"

#include <stdio.h>

void summary_print_table(const GPtrArray *digests, FILE *stream);
