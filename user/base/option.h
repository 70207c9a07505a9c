/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Options as data, so that the command line, sweep files and help all read one table. */
#pragma once

#include "user/base/error.h"

#include <stddef.h>
#include <stdint.h>

struct option_spec;

/* Stores @text in @field. An error says what is wrong with the value; the caller adds where. */
typedef bool option_parser(const struct option_spec *option, const char *text, void *field,
			   GError **error);

/* A table of these ends with an empty entry. */
struct option_spec {
	const char *name;
	const char *value; /* as help shows it; null for a flag; "a|b" for option_choice */
	const char *help;
	option_parser *parse;
	size_t offset;	   /* of the field in the table's struct */
	uint64_t min, max; /* for option_count; a max of 0 is no limit */
	char letter;
};

/* An option as the user typed it. */
struct given_option {
	const struct option_spec *spec;
	const char *text; /* null for a bare flag */
};

option_parser option_flag;   /* bool */
option_parser option_text;   /* const char *, interned so that option structs copy freely */
option_parser option_list;   /* const char *, each use adding a line; interned */
option_parser option_count;  /* uint64_t */
option_parser option_size;   /* uint64_t bytes, with an optional K, M or G */
option_parser option_real;   /* double, finite and not negative */
option_parser option_choice; /* an enum: the word's position in ->value */

const struct option_spec *option_find(const struct option_spec *table, const char *name);

/* Sets @option in the struct at @target. @text is null for a bare flag. */
bool option_set(const struct option_spec *option, const char *text, void *target, GError **error);
