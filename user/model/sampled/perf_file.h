/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The frame of a perf.data file, as Linux's tools/perf/Documentation/perf.data-file-format.txt has
 * it. */
#pragma once

#include "user/base/error.h"
#include "user/model/sampled/cursor.h"

#include <linux/perf_event.h>

struct perf_file_event {
	struct perf_event_attr attributes;
	const char *name; /* interned */
};

struct perf_file {
	struct cursor whole, records;
	GArray *events;
	GHashTable *event_by_id; /* from a uint64_t to an index in ->events */
	GHashTable *build_ids;	 /* GBytes, by interned path */
};

/* @bytes must outlive it. Clear it even after a failure. */
bool perf_file_open(struct perf_file *file, const void *bytes, size_t size, GError **error);
void perf_file_clear(struct perf_file *file);

/* Null if there is none. */
const struct perf_file_event *perf_file_event(const struct perf_file *file, uint64_t id);

/* All of @field, up to any NUL, made printable. Interned. */
const char *perf_file_text(struct cursor field);

#define perf_file_damaged(error, format, ...)                                                      \
	reject(error, "it is damaged: " format "; record it again", ##__VA_ARGS__)
