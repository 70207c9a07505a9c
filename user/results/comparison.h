/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What an entrant costs, and whether it costs more than another, from repeats or from seeds. */
#pragma once

#include "user/results/inference.h"
#include "user/results/study.h"

/* A measured difference this small may come from code layout or clock drift, so it is not clear. */
#define NOISE_MARGIN 0.02

enum finding {
	FINDING_UNKNOWN, /* there is no interval */
	FINDING_UNCLEAR,
	FINDING_EQUAL, /* exact counts that agree */
	FINDING_CHEAPER,
	FINDING_DEARER,
};

extern const char *const finding_names[];

/* The mean of the repeats but for the extreme ones. One exact value has no error. Sorts @values. */
struct estimate centre_of_repeats(double *values, size_t count, bool exact);

/* Whether the interval of @difference lies wholly further from 0 than @margin. */
enum finding finding_of(struct estimate difference, double margin);

struct comparison {
	enum finding finding;
	struct interval ratio; /* NaN where a cost is not positive */
	double p;	       /* over seeds, Wilcoxon's; over repeats, Yuen's; NaN if exact */
	double effect;	       /* rank-biserial: 1 is always dearer, -1 always cheaper */
};

/* The event to compare, and the inputs that every entrant ran with it. */
struct contest {
	const char *event;
	GPtrArray *inputs;
	double margin, exact_margin; /* the least clear difference, as a share */
};

struct contest *contest_new(const GPtrArray *entrants, const char *event);
void contest_free(struct contest *contest);
DEFINE_OWNED(contest)

/* Whether @digest holds the contest's event for one of its inputs. */
bool contest_admits(const struct contest *contest, const struct digest *digest);

/* For an operation, or for a copy of a snippet. */
struct interval contest_cost(const struct contest *contest, const struct entrant *entrant);

struct comparison contest_compare(const struct contest *contest, const struct entrant *entrant,
				  const struct entrant *reference);
