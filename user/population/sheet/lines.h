/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A file, compressed or not, as a stream of lines in a buffer of fixed size. */
#pragma once

#include "user/base/error.h"

#include <stdint.h>

#define MAX_LINE_BYTES (1 << 20)

/* A piece of a line; not terminated. */
struct span {
	const char *text;
	size_t length;
};

struct lines {
	const char *name;
	size_t number; /* of the line last given, from 1 */
	void *library;
	struct archive *archive;
	int descriptor;
	int64_t file_size; /* 0 for a pipe */
	GIConv from_utf16; /* null unless the byte-order mark asks for it */
	GByteArray *utf16; /* read but not yet converted */
	char *buffer;
	char *next, *end; /* the part of ->buffer not yet given */
	char terminator;
	bool drained; /* nothing follows ->end */
};

/* @path "-" is standard input. Call lines_close() even after a failure. */
bool lines_open(struct lines *lines, const char *path, GError **error);
void lines_close(struct lines *lines);

/* False at the end, or with @error set. @line lasts until the next call. */
bool lines_next(struct lines *lines, struct span *line, GError **error);

/* A stream of the whole lines that are buffered, for looking ahead. It needs no closing. */
struct lines lines_preview(const struct lines *lines);

/* The share of the file that has been read; 0 for a pipe. */
double lines_progress(const struct lines *lines);
