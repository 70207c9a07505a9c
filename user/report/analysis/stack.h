/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Models that share out an operation's cycles among their causes. */
#pragma once

#include "user/base/option.h"
#include "user/results/study.h"

enum penalty {
	PENALTY_INSTRUCTION,
	PENALTY_BRANCH_MISS,
	PENALTY_L1I_MISS,
	PENALTY_L2I_MISS,
	PENALTY_ITLB_MISS,
	PENALTY_L1D_MISS,
	PENALTY_L2D_MISS,
	PENALTY_LLC_MISS,
	PENALTY_DTLB_MISS,
	PENALTY_LOAD, /* a hit in level 1, which is part of the access time and of no stack */
	PENALTIES
};

struct penalty_kind {
	const char *event, *part;
	double cycles;
};

extern const struct penalty_kind penalty_kinds[PENALTIES];

/* Those that the user set; all zero is the defaults. */
struct penalties {
	bool given[PENALTIES];
	double cycles[PENALTIES];
};

option_parser option_penalty; /* struct penalties, from EVENT=CYCLES */
double penalty_of(const struct penalties *penalties, enum penalty penalty);

/* An operation's mean count of @event, or NaN. */
double entrant_count(const struct entrant *entrant, const char *event);

#define MAX_PARTS (PENALTIES + 2)

/* In cycles an operation. The parts and ->rest, which may be negative, add up to ->cycles. */
struct stack {
	double cycles, instructions, rest;
	size_t count;
	struct part {
		const char *name;
		double cycles;
	} parts[MAX_PARTS];
};

/* Each counted event at its penalty. False without cycles and instructions. */
bool stack_by_penalties(const struct entrant *entrant, const struct penalties *penalties,
			struct stack *stack);

/* The same, but a data miss costs the stall that was counted. False also without such counts. */
bool stack_by_intervals(const struct entrant *entrant, const struct penalties *penalties,
			struct stack *stack);

/* Cycles a load: a hit, and the penalty of each counted level. NaN without loads and their misses.
 */
double average_access_time(const struct entrant *entrant, const struct penalties *penalties);
