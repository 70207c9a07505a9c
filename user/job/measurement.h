/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What one workload cost on one input: the record that tables, results files and reports share. */
#pragma once

#include "user/base/cleanup.h"
#include "user/machine/machine.h"

#include <stdint.h>

enum outcome {
	OUTCOME_REJECTED,
	OUTCOME_INSERTED,
	OUTCOME_REPLACED,
	OUTCOMES
};

enum sampling {
	PER_INSERT,
	PER_GENERATION,
	PER_RUN,
};

/* In a raw value: it was disturbed, and counts towards no figure. */
#define RAW_DISTURBED (UINT64_C(1) << 63)

/* One event's counts. */
struct series {
	const char *name, *canonical, *unit, *encoding; /* as in struct event */
	double scale;	       /* from a raw value to ->unit: nanoseconds a tick for time, else 1 */
	double overhead;       /* of a probe of one operation, in ->unit */
	size_t repeats;	       /* retries included; 1 for a cost */
	uint64_t *raw;	       /* [repeat][sample], the probe's cost included */
	double *values;	       /* [sample]: median across repeats less overhead; NaN is a gap */
	double *repeat_totals; /* [repeat]: net sum, a disturbed sample standing at its value */
};

/* The generations of an archive's input, as they turned out. */
struct generation_outcome {
	uint64_t number; /* within its archive, so 0 starts a new one */
	uint64_t outcomes[OUTCOMES];
	uint64_t size; /* at its end */
};

struct setting {
	const char *name, *value;
};

/* Every string is interned, and every array belongs to the measurement. */
struct measurement {
	const char *workload; /* its display name */
	const char *source;   /* as the user gave it to pmcctl run */
	const char *backend, *conditions;
	struct machine machine;
	const char *compiler, *flags, *image_hash;
	const char *input, *input_hash; /* null without a population */
	size_t setting_count;
	struct setting *settings; /* the long options of run that repeat it, sorted by name */

	enum sampling per;
	bool isolated; /* --at: one sample, operation ->first_operation, of many repeats */
	uint64_t first_operation, operations;
	uint64_t copies; /* of a snippet in one operation; else 0 */
	size_t repeats;

	/* Archives only; else ->objectives is 0 and these arrays are null. */
	unsigned int objectives;
	size_t generation_count;
	struct generation_outcome *generations;
	uint8_t *outcomes; /* [sample]; only PER_INSERT */
	uint32_t *sizes;   /* [sample], after it; likewise */

	size_t sample_count;
	size_t series_count;
	struct series *series;
	double joules; /* of one replay, where energy was asked for; else NaN */
};

void series_clear(struct series *series);
void measurement_free(struct measurement *measurement);
DEFINE_OWNED(measurement)

/* The series with this name or portable name, or null. */
const struct series *measurement_series(const struct measurement *measurement, const char *name);

/* What describes the spread of @series: its values or, with --at, its one sample's repeats. */
struct spread {
	const double *values;
	size_t count;
};

struct spread series_spread(const struct measurement *measurement, const struct series *series);

/* The value of the option called @name, or null. */
const char *measurement_setting(const struct measurement *measurement, const char *name);
