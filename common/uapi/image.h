/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* An image: a workload linked with the runtime, as the same flat bytes in both rings. */
#pragma once

#define PMC_IMAGE_MAGIC 0x31474d49434d50 /* "PMCIMG1" */
#define PMC_PAGE_SIZE 4096
#define PMC_MAX_COUNTERS 12

/* Offsets into struct pmc_control, for the probe. */
#define PMC_CONTROL_STATE 0
#define PMC_CONTROL_POINT 8
#define PMC_CONTROL_STRIDE 16
#define PMC_CONTROL_BATCH 24
#define PMC_CONTROL_STACK 32
#define PMC_CONTROL_HOST_STACK 40
#define PMC_CONTROL_STARTED 48
#define PMC_CONTROL_ENDED 56
#define PMC_CONTROL_RESULT 64
#define PMC_CONTROL_MXCSR 68
#define PMC_CONTROL_SELECTORS 72
#define PMC_CONTROL_BEFORE 120
#define PMC_CONTROL_AFTER 168
#define PMC_CONTROL_X87 216

#ifndef __ASSEMBLER__
#include "common/freestanding.h"

/* What a probe calls. A baseline does all that its counterpart does but the workload's own code. */
enum pmc_target {
	PMC_TARGET_OPERATION,
	PMC_TARGET_BASELINE,
	PMC_TARGET_BATCH,
	PMC_TARGET_BASELINE_BATCH,
	PMC_TARGETS
};

/* Offsets from the image's start, made from the probe's table pmc_entries. */
struct pmc_entries {
	uint32_t enter;	  /* void (void *entry): calls another entry on the image's stack */
	uint32_t start;	  /* runs the constructors and sets ->state */
	uint32_t inspect; /* sets ->size, ->bytes_held and ->costs */
	uint32_t finish;  /* sets ->size, ->front and ->digest */
	uint32_t probes[PMC_TARGETS][PMC_MAX_COUNTERS + 1]; /* by the number of counters read */
};

/*
 * An image file is this header, ->file_size bytes of content, and ->relocations uint32_t offsets
 * of 64-bit words to which the load address is added. In memory, code and constants come first,
 * then writable data, then zeros.
 */
struct pmc_image {
	uint64_t magic;
	uint32_t text_size;   /* whole pages; executable and read-only, so it has no relocations */
	uint32_t file_size;   /* a multiple of 8 */
	uint32_t memory_size; /* whole pages */
	uint32_t relocations;
	uint32_t control;	 /* offset of the struct pmc_control, pmc_control */
	uint32_t thread_pointer; /* offset that FS points at while the image runs */
	struct pmc_entries entries;
};

#define PMC_TRAP_LENGTH 256

/* How the sampler and the image speak to each other. */
struct pmc_control {
	uint64_t state;		/* the operation's first argument */
	uint64_t point, stride; /* its second, and the bytes to the next one in a batch */
	uint64_t batch;		/* operations left in a batch */
	uint64_t stack, host_stack;
	uint64_t started, ended; /* the TSC around the counter reads */
	uint32_t result;	 /* EAX after the operation; only probes of no counters keep it */
	uint32_t mxcsr;		 /* the workload's own, kept between calls */
	uint32_t selectors[PMC_MAX_COUNTERS]; /* for RDPMC */
	uint32_t before[PMC_MAX_COUNTERS], after[PMC_MAX_COUNTERS];
	uint16_t x87; /* its x87 control word, likewise: ring 0 resets the unit for each window */

	uint64_t heap, heap_size; /* zeroed and page-aligned when ->start runs */
	uint64_t heap_peak;	  /* no byte of the heap beyond this was touched; always current */
	uint64_t bytes_held;
	uint64_t costs[3]; /* a struct pmc_costs, in a build that counts them */
	uint64_t size;
	uint64_t front; /* address of the exported members, on the heap */
	uint64_t digest;
	uint64_t trap_site;	    /* an address in the call that led to ->trap */
	char trap[PMC_TRAP_LENGTH]; /* why the runtime is about to execute UD2 */
};

static_assert(offsetof(struct pmc_control, started) == PMC_CONTROL_STARTED, "probe offsets");
static_assert(offsetof(struct pmc_control, after) == PMC_CONTROL_AFTER, "probe offsets");
static_assert(offsetof(struct pmc_control, x87) == PMC_CONTROL_X87, "probe offsets");
#endif
