/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A checked list of steps, with all the memory that running them needs. */
#pragma once

#include "common/uapi/netlink.h"
#include "kernel/upload.h"
#include "kernel/window.h"

/* An image in memory, large enough for every step that uses it. */
struct stage {
	const struct pmc_image *image;
	u64 stack_size, heap_size;
	bool needs_snapshot;
	struct instance instance;
};

struct planned_step {
	struct pmc_step request;
	struct stage *stage;
	const struct upload *script;
	const void *points;
	size_t replay_size;
};

struct plan {
	struct venue venue;
	struct xarray stages; /* by the image's upload number */
	struct planned_step *steps;
	size_t step_count;
	void *snapshot_memory;
	char *buffer; /* for replays; holds at least the largest */
	size_t buffer_size;
};

/* @steps is an array of struct pmc_step. The plan refers to @uploads, which must outlive it. */
struct plan *plan_create(unsigned int cpu, const struct upload *steps, struct xarray *uploads,
			 const char **why);
void plan_destroy(struct plan *plan);
