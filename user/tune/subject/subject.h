/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What is tuned: a table, a workload or a command. It turns a setting into objectives. */
#pragma once

#include "user/base/observer.h"
#include "user/tune/machine/rig.h"

#include <stdio.h>

#define MAX_GOALS 16

struct goal {
	const char *name; /* interned */
	bool maximised;
};

/* The objectives. */
struct goals {
	unsigned int count;
	struct goal each[MAX_GOALS];
};

/* From the user's sign to the one that is minimised, and back. */
static inline double goal_signed(const struct goal *goal, double value)
{
	return goal->maximised ? -value : value;
}

bool goals_add(struct goals *goals, const char *name, bool maximised, GError **error);

/* One measurement of one setting. */
struct reading {
	double values[MAX_GOALS]; /* in the user's signs */
	const char *failure;	  /* why the setting is infeasible, or null; interned */
	double seconds, joules;	  /* that it cost to find out; joules may be NaN */
};

struct tunable {
	const char *name; /* interned */
	struct space *space;
	struct goals goals;

	/* Both are null for a table, whose readings are free and exact. */
	struct rig *rig;
	char *fingerprint; /* changes when old readings no longer hold */

	/* Fills ->values or ->failure. It fails only when no setting could be measured. */
	bool (*measure)(struct tunable *self, const struct config *config, struct reading *reading,
			GError **error);
	/* Writes a .workload file's lines, for a file in @folder. Null but for a workload. */
	bool (*write_workload)(struct tunable *self, const struct config *config,
			       const char *folder, FILE *stream, GError **error);
	void (*close)(struct tunable *self); /* releases what the kind added */
};

void tunable_free(struct tunable *subject);
DEFINE_OWNED(tunable)
