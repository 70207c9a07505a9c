/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* An output file that appears whole or not at all. */
#pragma once

#include "user/base/cleanup.h"
#include "user/base/error.h"

#include <stdio.h>

struct output {
	FILE *stream;
	char *path;	 /* as the user gave it */
	char *target;	 /* the file to replace, links followed; null for a pipe or a device */
	char *temporary; /* the stream's name until then; null while it has none */
};

/*
 * Open it before the work starts, so that a bad path costs nothing. "-" is standard output. Pipes
 * and devices are written directly. Write errors need no checking: output_commit() reports them.
 */
struct output *output_open(const char *path, GError **error);

/* Puts the file in place. */
bool output_commit(struct output *output, GError **error);

/* Discards what was not committed. */
void output_free(struct output *output);
DEFINE_OWNED(output)

bool same_regular_file(const char *a, const char *b);

/* Refuses an output @path that would replace the file @input. Either may be null. */
bool output_spares(const char *path, const char *input, GError **error);

/* Refuses two outputs that would go to one file. Either may be null. */
bool outputs_differ(const char *a, const char *b, GError **error);
