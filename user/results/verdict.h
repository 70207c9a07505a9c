/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Which entrant of a scenario wins, by how much, and how surely. */
#pragma once

#include "user/base/table.h"
#include "user/results/comparison.h"

struct standing {
	const struct entrant *entrant;
	struct interval cost;
	struct comparison comparison; /* with the reference; its p has Holm's correction */
};

struct verdict {
	const struct scenario *scenario;
	const struct series *event; /* as one run has it; null where nothing can be ranked */
	struct contest *contest;    /* null likewise */
	size_t count;
	struct standing *standings;	 /* cheapest first */
	const struct entrant *reference; /* the baseline, or else the cheapest */
	const struct entrant *winner;	 /* clearly cheaper than every other, or null */
	char *sentence;
};

/* @event and @baseline may be null. */
struct verdict *verdict_new(const struct scenario *scenario, const char *event,
			    const char *baseline);
void verdict_free(struct verdict *verdict);
DEFINE_OWNED(verdict)

/* Such as "ns per insert" or "cycles per copy". Interned. */
const char *cost_unit(const struct measurement *run, const struct series *series);

/* That of its costs, after "emulated" if they are. Interned. */
const char *verdict_unit(const struct verdict *verdict);

/* False for exact counts on one input, and for a single repeat. */
bool verdict_has_intervals(const struct verdict *verdict);

/* Such as "ns per insert, with 95% intervals from 20 seeds". Interned. */
const char *verdict_basis(const struct verdict *verdict);

/* Adds two cells: the value, and "LOW to HIGH". */
void table_interval(struct table *table, struct interval interval);

/* The columns that every ranking starts with, and their cells for one row. */
struct table *verdict_table_new(const struct verdict *verdict, const char *cost_heading);
void verdict_table_row(struct table *table, const struct verdict *verdict,
		       const struct standing *standing);
