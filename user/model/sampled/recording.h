/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The memory samples of a perf.data file, and what was mapped where they were taken. */
#pragma once

#include "user/base/cleanup.h"
#include "user/base/error.h"

#include <stdint.h>

struct memory_sample {
	uint64_t time, instruction, address;
	uint64_t ticks; /* of the clock since the sample before */
	uint32_t process;
	bool hit; /* in L1, by the sample's own account */
};

/* Of code. */
struct mapping {
	uint64_t start, size, file_offset;
	const char *path; /* interned */
};

struct process {
	uint32_t parent;
	GArray *mappings; /* the latest last */
};

/* Its strings are interned. */
struct recording {
	const char *name, *event;
	const char *counter; /* read with each sample; if null, ticks are the samples' periods */
	GArray *samples;     /* in order of time */
	uint64_t without_address, lost;
	GHashTable *processes; /* by their number */
	GHashTable *build_ids; /* GBytes, by path */
};

/* Any damage is an error that gives its place. */
struct recording *recording_parse(const void *bytes, size_t size, const char *name, GError **error);
struct recording *recording_read(const char *path, GError **error);
void recording_free(struct recording *recording);
DEFINE_OWNED(recording)

/* What holds the instruction of @sample, or null. */
const struct mapping *recording_mapping(const struct recording *recording,
					const struct memory_sample *sample);
