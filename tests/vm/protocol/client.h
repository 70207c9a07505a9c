/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A bare client of the module, with a sound job that a test then spoils. */
#pragma once

#include "tests/unit/support/unit.h"
#include "user/backend/kernel_link.h"

#include <netlink/attr.h>

#define POINTS 8

enum {
	IMAGE_ID = 1,
	SCRIPT_ID,
	POINTS_ID,
	STEPS_ID
};

/* The image's entries all return at once. */
struct job {
	struct {
		struct pmc_image header;
		uint8_t text[PMC_PAGE_SIZE];
		uint32_t relocation;
	} __attribute__((packed)) image;
	struct pmc_stretch script[3];
	double points[POINTS];
	struct pmc_step step;
	uint32_t cpu;
};

void job_init(struct job *job);

/* Each gives null, or the module's refusal, interned. */
const char *exchange(struct kernel_link *link, struct nl_msg *request,
		     struct kernel_answer *answer);
const char *send_bare(struct kernel_link *link, enum pmc_command command,
		      struct kernel_answer *answer);
const char *send_piece(struct kernel_link *link, uint32_t id, uint64_t size, uint64_t offset,
		       size_t length);
const char *send_job(struct kernel_link *link,
		     const struct job *job); /* forgets, uploads and plans */

void assert_refused(const char *refusal, const char *words);
void assert_module_works(struct kernel_link *link);

void fuzzed_jobs_harm_nothing(void **link);
void fuzzed_messages_harm_nothing(void **link);
