/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A memory trace, as it streams from its source to whatever studies it. */
#pragma once

#include "user/base/error.h"

#include <stdint.h>

#define ACCESS_BATCH 1024 /* the most that a sink gets at once */

enum access_kind {
	ACCESS_LOAD = 1,
	ACCESS_STORE = 2,
	ACCESS_MODIFY = ACCESS_LOAD | ACCESS_STORE,
	ACCESS_PREFETCH = 4,
	ACCESS_FLUSH = 8,
	ACCESS_STREAM = 16, /* a non-temporal store */
};

struct access {
	uint64_t address;
	uint32_t instruction; /* a small number that stands for it */
	uint16_t size;
	uint8_t kind;
};

struct trace_sink {
	/* What is not @counted, such as the setup, only leaves its mark on the caches. */
	bool (*take)(struct trace_sink *self, const struct access *accesses, size_t count,
		     bool counted, GError **error);
	/* After the last access of each counted operation; may be null. */
	void (*end_operation)(struct trace_sink *self, uint64_t operation);
};
