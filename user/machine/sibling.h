/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Tells whether the other thread of a core was at work during a measurement. */
#pragma once

#include "user/base/observer.h"

#include <stdint.h>

struct sibling_mark {
	const char *root;    /* stands for "/" */
	int cpu_number;	     /* the sibling's; -1 where there is none */
	uint64_t busy, idle; /* scheduler ticks */
};

struct sibling_mark sibling_mark(unsigned int cpu_number);
struct sibling_mark sibling_mark_at(const char *root, unsigned int cpu_number);

/* From 0 to 1, since @mark. It is 0 with no sibling, and over a time too short to tell. */
double sibling_busy_share(const struct sibling_mark *mark);

/* Gives a notice, with its remedy, if that share could have changed the counts. */
void sibling_notice(const struct sibling_mark *mark, struct observer *observer);
