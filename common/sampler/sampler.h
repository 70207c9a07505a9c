/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The sampling loop. Its host, the module or the runner, drives it:
 *
 *	sampler_begin(&sampler);
 *	while (sampler_prepare(&sampler)) {
 *		open a window: counters running, FS set, faults caught
 *		sampler_run_window(&sampler);
 *		if (sampler.long_sample)
 *			sampler_widen(&sampler, what each counter counted since the window opened);
 *		close the window, with sampler_flag_window() if something disturbed it
 *	}
 */
#pragma once

#include "common/sampler/instance.h"
#include "common/sampler/snapshot.h"

/* What a script needs and yields. */
struct script_totals {
	uint64_t operations;
	uint64_t samples;
	bool repeats; /* so it needs a snapshot */
};

/* NULL when @script, which is untrusted, is sound; else the fault. */
const char *script_check(const struct pmc_stretch *script, size_t length,
			 struct script_totals *totals);

/* For counters that RDPMC cannot read. Both run with FS pointing into the image. */
struct sampler_reader {
	void (*before)(struct sampler_reader *self);
	/* Fills sample->counts and may add to sample->flags. */
	void (*after)(struct sampler_reader *self, struct pmc_sample *sample);
};

struct sampler {
	/* The host sets these before sampler_begin(), and zeroes the rest. */
	struct instance *instance;
	const struct pmc_stretch *script;
	size_t script_length;
	const void *points;
	size_t stride;		   /* bytes a point; 0 where there are none */
	struct pmc_replay *replay; /* with ->counters set, and room for every sample */
	void *snapshot_memory;	   /* snapshot_size() bytes, where the script repeats */
	uint64_t budget;	   /* TSC ticks a window; at most SAMPLER_LONG_TICKS */
	void (*relax)(void);	   /* called during long work between windows; may be NULL */

	/* The host may change these between windows. */
	uint32_t selectors[PMC_MAX_COUNTERS];
	struct sampler_reader *reader; /* replaces ->selectors in user space; may be NULL */
	const volatile uint32_t *interruptions; /* a change flags the sample; may be NULL */

	/* Where the script stands. */
	size_t stretch;
	uint64_t done; /* of that stretch's count */
	uint64_t operations;
	uint64_t window_first_sample;
	struct pmc_sample *long_sample; /* ended the window, and may have passed 2^32 */
	struct snapshot snapshot;
};

/*
 * No event counts 1024 a tick, so anything shorter stays within 32 bits. Some count 64 a cycle, and
 * turbo can put five cycles in a tick.
 */
#define SAMPLER_LONG_TICKS (1 << 22)

void sampler_begin(struct sampler *sampler);

/* Does the work that needs no window: resets, restores, flushes. False once the script is done. */
bool sampler_prepare(struct sampler *sampler);

/* Runs operations until the budget is spent or sampler_prepare() has work. */
void sampler_run_window(struct sampler *sampler);

/* Gives ->long_sample its high bits, from full-width counts read just after it. */
void sampler_widen(struct sampler *sampler, const uint64_t *window_counts);

void sampler_flag_window(struct sampler *sampler, uint32_t flags);

/* Fills in all of @fault but ->step, ->vector and ->error_code. @address is 0 if there is none. */
void sampler_describe_fault(const struct sampler *sampler, uint64_t instruction, uint64_t address,
			    struct pmc_fault *fault);
