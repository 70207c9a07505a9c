/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The ends of an axis and its labelled ticks, chosen from the data. */
#pragma once

#include "user/report/page/figure.h"

#define MAX_TICKS 16

struct tick {
	double value;
	const char *label; /* interned */
};

/* Start with ruler_for(), cover every value, then finish. */
struct ruler {
	const struct axis *axis;
	double low, high;
	double floor;	   /* where a logarithmic axis shows what is not positive; 0 for nowhere */
	size_t tick_count; /* 0 on an axis of categories */
	struct tick ticks[MAX_TICKS];
};

struct ruler ruler_for(const struct axis *axis);
bool ruler_is_logarithmic(const struct ruler *ruler);

/* @least_positive is infinite if no value is positive. */
void ruler_lay_floor(struct ruler *ruler, double least_positive);
/* @value, or the floor if it belongs there. */
double ruler_place(const struct ruler *ruler, double value);

/* Whether the axis has a place for @value. */
bool ruler_admits(const struct ruler *ruler, double value);
void ruler_cover(struct ruler *ruler, double value);
void ruler_finish(struct ruler *ruler);

/* How far along the axis @value lies, from 0 to 1. */
double ruler_share(const struct ruler *ruler, double value);
