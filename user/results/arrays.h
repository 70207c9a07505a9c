/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Arrays in the results file: cut into chunks, each in the narrowest type that holds it exactly. */
#pragma once

#include "user/results/database.h"

#define CHUNK_LENGTH 65536

/* What the array holds in memory. */
enum element {
	ELEMENT_OUTCOME, /* uint8_t */
	ELEMENT_SIZE,	 /* uint32_t */
	ELEMENT_RAW,	 /* uint64_t, with RAW_DISTURBED */
	ELEMENT_REAL,	 /* double */
};

struct array {
	int64_t run;
	const char *name;
	const char *event; /* "" where it belongs to none */
	enum element element;
};

void array_write(struct store *store, const struct array *array, const void *elements,
		 size_t count);

/* @count elements from @first, which is a multiple of CHUNK_LENGTH. Null after an error. */
void *array_read(struct store *store, const struct array *array, size_t first, size_t count);
