/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* One row of a delimited file, cut into cells. */
#pragma once

#include "user/population/sheet/lines.h"

#define BLANKS ' ' /* as a delimiter: any run of spaces and tabs */

/* Start with only ->delimiter set. The spans last until the next record is read. */
struct fields {
	char delimiter;
	size_t line;
	struct span comment; /* ->text is set for a comment line, and follows its marker */
	struct span *cells;  /* trimmed and unquoted */
	size_t count;
	size_t width; /* ->count without the empty cells at the end; 0 for a blank or comment */
	bool starts_quoted, indented;
	size_t capacity;
	GString *unquoted;
};

/* False at the end, or with @error set. */
bool record_read(struct fields *record, struct lines *lines, GError **error);
void record_split(struct fields *record, struct span line);
void record_clear(struct fields *record);

/* Whether @cell is how R, pandas or a spreadsheet writes a missing or failed value. */
bool cell_is_missing(struct span cell);
bool cell_equals(struct span cell, const char *text);
/* A copy as valid UTF-8 on one line. The caller frees it. */
char *cell_text(struct span cell);
