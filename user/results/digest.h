/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A measurement without its samples: small enough to keep thousands, and all that a verdict needs.
 */
#pragma once

#include "user/job/measurement.h"
#include "user/results/histogram.h"
#include "user/results/statistics.h"

struct digest {
	int64_t id;		       /* in its results file; else 0 */
	struct measurement *run;       /* an outline */
	struct statistics *statistics; /* parallel to ->run->series */
	uint64_t outcomes[OUTCOMES];
	uint64_t size;		    /* of the last archive */
	struct histogram histogram; /* of the deciding event; a stored run's starts empty */
};

extern const char *const outcome_names[OUTCOMES];
extern const char *const sampling_names[PER_RUN + 1];

/* A copy with the settings and each series' ->repeat_totals, but no generations or samples. */
struct measurement *measurement_outline(const struct measurement *whole);

struct digest *digest_new(const struct measurement *measurement, GError **error);
void digest_free(struct digest *digest);
DEFINE_OWNED(digest)

/* An array that frees its digests. */
GPtrArray *digest_array_new(void);

/* Those of the event with this name or portable name, or null. */
const struct statistics *digest_statistics(const struct digest *digest, const char *event);

/* The hash of its input, or "". Interned. */
const char *digest_input(const struct digest *digest);

/* The name by which runs on any machine know the event. */
const char *series_key(const struct series *series);

/* What it counts in: "ns", or "cycles". */
const char *series_unit(const struct series *series);

bool series_is_duration(const struct series *series);

/* Whether the event counts the same on every replay, and truly even under emulation. */
bool series_is_exact(const struct series *series);

/* Whether each value is an amount held after the sample, so that their sum means nothing. */
bool series_is_level(const struct series *series);

/* False for what an emulator makes up. */
bool series_is_evidence(const struct measurement *run, const struct series *series);

/* The event that best says what @run cost: cycles, else time, and so on. Null if none does. */
const struct series *deciding_series(const struct measurement *run);

/* What a cost is for: "insert", "operation", or "copy" of a snippet. */
const char *operation_noun(const struct measurement *run);

/* "insert", "operation", "generation" or "run". */
const char *sample_noun(const struct measurement *run);

/* The compiler and its flags. Interned. */
const char *measurement_build(const struct measurement *run);

/* @text, quoted if a shell needs that. */
char *shell_word(const char *text);

/* Settings as a command line spells them, but for those named in @omitted (may be null). */
char *settings_as_options(const struct setting *settings, size_t count, const char *const *omitted);
char *measurement_options(const struct measurement *run, const char *const *omitted);

static inline uint64_t generation_offers(const struct generation_outcome *generation)
{
	return generation->outcomes[OUTCOME_REJECTED] + generation->outcomes[OUTCOME_INSERTED] +
	       generation->outcomes[OUTCOME_REPLACED];
}

/* How many samples end within @generation. */
static inline uint64_t generation_samples(const struct measurement *run,
					  const struct generation_outcome *generation)
{
	return run->per == PER_INSERT ? generation_offers(generation) : run->per == PER_GENERATION;
}
