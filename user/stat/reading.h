/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A count, with the nanoseconds for which its event wanted a counter and had one. */
#pragma once

#include <math.h>
#include <stdint.h>

#define READING_FORMAT (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)

/* As read() gives it. */
struct reading {
	uint64_t value, enabled, running;
};

static inline void reading_add(struct reading *sum, struct reading more)
{
	sum->value += more.value;
	sum->enabled += more.enabled;
	sum->running += more.running;
}

/* Adds the part that one CPU or kind of core counted. All parts wait while any of them runs. */
static inline void reading_join(struct reading *whole, struct reading part)
{
	whole->value += part.value;
	whole->running += part.running;
	if (!whole->enabled || (part.enabled && part.enabled < whole->enabled))
		whole->enabled = part.enabled;
}

/* Linux times the parts of an event one after another, so their sum may fall a little short. */
static inline void reading_settle(struct reading *whole)
{
	if (whole->running >= whole->enabled - whole->enabled / 1000)
		whole->running = whole->enabled;
}

/* The share of the time for which the event had a counter. */
static inline double reading_share(struct reading reading)
{
	return reading.running < reading.enabled ? (double)reading.running / reading.enabled : 1;
}

/* What a count must be multiplied by; NaN where it is incomplete and may not be scaled. */
static inline double reading_scale(struct reading reading, bool multiplex)
{
	double share = reading_share(reading);

	return share == 1 || (multiplex && share > 0) ? 1 / share : NAN;
}
