/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Gathers one event's counts from replays, and reduces them to a series. */
#pragma once

#include "common/uapi/replay.h"
#include "user/measure/plan.h"

/* In place of a counter's position: the TSC, which every sample carries. */
#define TALLY_TICKS (-1)

struct tally {
	const struct plan *plan;
	int counter;
	uint64_t beyond_baseline; /* what the frame around an operation is known to add to it */
	size_t repeats;
	uint64_t *raw;			    /* [repeat][piece] */
	GArray *calibrations[CALIBRATIONS]; /* of double; the undisturbed ones */
	bool mended;			    /* some value rests on samples that were switched out */
};

void tally_init(struct tally *tally, const struct plan *plan, int counter);
void tally_clear(struct tally *tally);

/* Makes room for @rounds more calls of tally_add(). */
bool tally_reserve(struct tally *tally, size_t rounds, GError **error);
void tally_add(struct tally *tally, const struct pmc_replay *replay);

/* Whether some piece was disturbed in every repeat so far. */
bool tally_has_gap(const struct tally *tally);

/* Fills in the counts of @series, whose ->scale is set. It uses up @tally. */
bool tally_reduce(struct tally *tally, struct series *series, GError **error);
