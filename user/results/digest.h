/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A measurement without its samples: small enough to keep thousands, and all that a verdict needs.
 */
#pragma once

#include "user/job/measurement.h"
#include "user/results/statistics.h"

struct digest {
	int64_t id; /* in its results file; else 0 */
	/* It has settings and each series' ->repeat_totals, but no generations and no samples. */
	struct measurement *run;
	struct statistics *statistics; /* parallel to ->run->series */
	uint64_t outcomes[OUTCOMES];
	uint64_t size; /* of the last archive */
};

extern const char *const outcome_names[OUTCOMES];

struct digest *digest_new(const struct measurement *measurement, GError **error);
void digest_free(struct digest *digest);
DEFINE_OWNED(digest)

/* An array that frees its digests. */
GPtrArray *digest_array_new(void);

/* Those of the event with this name or portable name, or NULL. */
const struct statistics *digest_statistics(const struct digest *digest, const char *event);

/* The options that repeat @run, quoted for a shell, but for those in @omitted (may be NULL). */
char *measurement_options(const struct measurement *run, const char *const *omitted);

static inline uint64_t generation_offers(const struct generation_outcome *generation)
{
	return generation->outcomes[OUTCOME_REJECTED] + generation->outcomes[OUTCOME_INSERTED] +
	       generation->outcomes[OUTCOME_REPLACED];
}
