/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A replay: one run of an image through a script, and the samples that it leaves. */
#pragma once

#include "common/uapi/image.h"

enum pmc_action {
	PMC_START,	 /* resets the image and creates its archive or state; scripts begin so */
	PMC_FINISH,	 /* folds the archive's size and front into the replay's */
	PMC_SKIP,	 /* ->count operations, not measured */
	PMC_MEASURE,	 /* ->count samples of ->operations each */
	PMC_CALIBRATE,	 /* the same of the baseline, consuming no points */
	PMC_REPEAT_WARM, /* ->count samples of the next operation, each from the same state */
	PMC_REPEAT_COLD, /* the same, with the image, heap, stack and point flushed from the caches
			  */
	PMC_ACTIONS
};

#define PMC_MAX_SAMPLES (1ULL << 31)

/* A script is an array of these. Each operation takes the next point. */
struct pmc_stretch {
	uint32_t action;
	uint32_t operations; /* 1 calls the operation directly; more go through the batch loop */
	uint64_t count;
};

enum pmc_sample_flag {
	PMC_SAMPLE_INTERRUPTED = 1 << 0, /* an NMI in ring 0; a switch or migration in user space */
	PMC_SAMPLE_SMI = 1 << 1,
};

/* Raw differences, the probe's cost included. */
struct pmc_sample {
	uint32_t flags;
	uint32_t result; /* the operation's AL, where the pass has no counters */
	uint64_t ticks;
	uint64_t counts[];
};

/* Followed by its samples. */
struct pmc_replay {
	uint32_t step;
	uint32_t counters;
	uint64_t samples;
	uint64_t size;	 /* at the last PMC_FINISH */
	uint64_t digest; /* of the fronts at every PMC_FINISH */
};

static inline uint64_t pmc_fold_digest(uint64_t earlier, uint64_t front)
{
	return earlier * 0x9e3779b97f4a7c15 + front;
}

static inline size_t pmc_sample_size(uint32_t counters)
{
	return sizeof(struct pmc_sample) + counters * sizeof(uint64_t);
}

static inline size_t pmc_replay_size(uint32_t counters, uint64_t samples)
{
	return sizeof(struct pmc_replay) + samples * pmc_sample_size(counters);
}

static inline struct pmc_sample *pmc_replay_sample(const struct pmc_replay *replay, uint64_t index)
{
	return (struct pmc_sample *)((char *)replay + pmc_replay_size(replay->counters, index));
}

#define PMC_VECTOR_DEADLINE 2 /* the NMI that ends an overlong operation */

/* Why a replay ended early. */
struct pmc_fault {
	uint32_t step;
	uint32_t action;    /* what the script was doing */
	uint64_t operation; /* how many were complete */
	uint32_t vector;
	uint32_t error_code;
	int64_t offset;	  /* of the instruction within the image; -1 when it lies outside */
	uint64_t address; /* of a page fault */
	uint32_t region;  /* an enum pmc_region, for a page fault */
	uint32_t reserved;
	char trap[PMC_TRAP_LENGTH]; /* the runtime's own words, if it stopped itself */
};

enum pmc_region {
	PMC_REGION_ELSEWHERE,
	PMC_REGION_STACK_GUARD,
	PMC_REGION_CODE,
	PMC_REGION_POINTS,
};
