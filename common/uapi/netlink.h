/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The generic netlink protocol between pmcctl and the module. See docs/protocol.md. */
#pragma once

#include "common/uapi/pmu.h"
#include "common/uapi/replay.h"

#define PMC_FAMILY_NAME "pmcbench"
#define PMC_FAMILY_VERSION 1 /* changes with anything in this folder */

enum pmc_command {
	PMC_COMMAND_UNSPECIFIED,
	PMC_COMMAND_DESCRIBE, /* CPU -> PMU, NO_PMU_CAUSE, SPEC_CTRL */
	PMC_COMMAND_UPLOAD,   /* ID, SIZE, OFFSET, DATA */
	PMC_COMMAND_PLAN,     /* CPU, ID of an array of struct pmc_step, which it consumes */
	PMC_COMMAND_RUN,      /* -> STATUS, FAULT */
	PMC_COMMAND_COLLECT,  /* a dump: -> DATA, the pieces of consecutive replays */
	PMC_COMMAND_FORGET,
};

enum pmc_attribute {
	PMC_ATTRIBUTE_UNSPECIFIED,
	PMC_ATTRIBUTE_CPU,	    /* u32 */
	PMC_ATTRIBUTE_ID,	    /* u32, from 1 */
	PMC_ATTRIBUTE_SIZE,	    /* u64 */
	PMC_ATTRIBUTE_OFFSET,	    /* u64 */
	PMC_ATTRIBUTE_DATA,	    /* bytes */
	PMC_ATTRIBUTE_PMU,	    /* struct pmc_pmu */
	PMC_ATTRIBUTE_NO_PMU_CAUSE, /* string */
	PMC_ATTRIBUTE_SPEC_CTRL,    /* u32: its value inside a window */
	PMC_ATTRIBUTE_STATUS,	    /* struct pmc_status */
	PMC_ATTRIBUTE_FAULT,	    /* struct pmc_fault */
	PMC_ATTRIBUTES
};

#define PMC_MAX_UPLOADS (1 << 20)
#define PMC_MAX_UPLOAD_SIZE (1ULL << 36)
#define PMC_MAX_STEPS (1 << 20)
#define PMC_MAX_SCRIPT_LENGTH (1 << 26)
#define PMC_MAX_STRIDE 4096
#define PMC_MAX_STACK_SIZE (1ULL << 30)
#define PMC_MAX_HEAP_SIZE (1ULL << 36)
#define PMC_MAX_TIMEOUT_MS 2000

struct pmc_step {
	uint32_t image, script; /* uploads */
	uint32_t points;	/* an upload, or 0 */
	uint32_t stride;	/* bytes a point */
	uint64_t stack_size, heap_size;
	uint32_t repeats;
	uint32_t timeout_ms;
	uint64_t rehearsed; /* 1 if it is known to end, which matters on a single CPU */
	struct pmc_pass pass;
};

struct pmc_status {
	uint64_t operations; /* done in the replay under way */
	uint64_t ready;	     /* bytes to collect before the next RUN */
	uint64_t finished;   /* 1 once no step is left, or after a fault */
};
