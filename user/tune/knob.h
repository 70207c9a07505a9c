/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A knob: something that the tuner may set, and the values that it may take. */
#pragma once

#include "user/base/cleanup.h"
#include "user/base/error.h"

#include <stdint.h>

#define MAX_LEVELS (1U << 20)

enum knob_kind {
	KNOB_VALUE, /* a macro, or a command's argument and variable */
	KNOB_FLAGS, /* compiler flags */
	KNOB_CORES,
	KNOB_FREQUENCY, /* in MHz */
	KNOB_TURBO,
};

struct level {
	double number;	  /* NaN for a word */
	const char *text; /* interned; null for a number that nobody typed */
};

struct knob {
	const char *name; /* interned */
	enum knob_kind kind;
	GArray *levels; /* of struct level */
	bool ordered;	/* all are numbers, in rising order */
};

struct knob *knob_new(const char *name, enum knob_kind kind);
void knob_free(struct knob *knob);
DEFINE_OWNED(knob)

/* From "NAME=VALUES", where a value may be a range: 1..600, 8..512+8 or 4..256x2. */
struct knob *knob_parse(const char *text, bool is_flags, GError **error);

/* After the last level was added: sorts them, words last, and drops the repeated ones. */
void knob_settle(struct knob *knob);
/* Where @level stands in a settled knob that has it. */
uint32_t knob_find(const struct knob *knob, const struct level *level);

static inline const struct level *knob_level(const struct knob *knob, uint32_t index)
{
	return &g_array_index(knob->levels, struct level, index);
}

/* Interned. */
const char *level_text(const struct level *level);
