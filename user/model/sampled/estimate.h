/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * Reuse distances estimated from samples of misses. The distance between two samples of one line is
 * taken to be the number of L1 misses between them.
 */
#pragma once

#include "user/image/image.h"
#include "user/model/locality/bins.h"
#include "user/model/sampled/recording.h"

struct sampled_instruction {
	const char *object; /* interned */
	uint64_t address;   /* an offset in that file or in the image; else as it ran */
	uint64_t samples, unpaired;
	uint64_t *reuses; /* BINS of them; null while every sample is unpaired */
};

struct estimate {
	const struct recording *recording;
	const struct image *image;
	uint64_t used, hits, elsewhere; /* each of the recording's samples is one of these */
	uint64_t paired;		/* of the used */
	GPtrArray *instructions;	/* the most sampled first */
};

/* With an @image, only its own instructions count. Both must outlive the estimate. */
struct estimate *estimate_new(const struct recording *recording, const struct image *image,
			      uint64_t line, GError **error);
void estimate_free(struct estimate *estimate);
DEFINE_OWNED(estimate)

/* Its function and source line, if the recorded program is still there. The caller frees it. */
char *estimate_locate(const struct estimate *estimate,
		      const struct sampled_instruction *instruction);
