/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Runs an image once in the confined runner, to learn what it does and what it needs. */
#pragma once

#include "user/job/measurement.h"
#include "user/job/step.h"

struct rehearsal_request {
	const struct image *image;
	const struct population *population; /* null where the workload takes none */
	uint64_t operations;		     /* at most the population's count */
	uint64_t heap_limit;		     /* 0 for a default that suits this machine */
	double timeout;			     /* seconds that one operation may take */
	bool costs;			     /* fill ->costs */
};

struct rehearsal {
	uint64_t operations;
	uint8_t *outcomes;	/* an enum outcome an operation; null unless it is an archive */
	uint32_t *sizes;	/* after each operation; likewise */
	uint32_t *ticks;	/* of each operation, saturating; for planning batches */
	uint64_t *costs[COSTS]; /* of each operation */
	uint64_t longest_ticks; /* of any call, setup and export included */
	uint64_t stack_size, heap_size; /* enough for a replay */
	uint64_t digest; /* as a replay gives it, with a PMC_FINISH at the end of each archive */
	size_t archive_count;
	size_t *front_sizes;   /* of each archive at its end */
	double *fronts;	       /* their members, one archive after another */
	struct shared *memory; /* holds all the arrays */
};

/*
 * A crash, a timeout or a system call is an error that gives the operation and the source line.
 * So is a wrong answer from an archive that is not built in.
 */
struct rehearsal *rehearse(const struct rehearsal_request *request, struct observer *observer,
			   GError **error);
void rehearsal_free(struct rehearsal *rehearsal);
DEFINE_OWNED(rehearsal)
