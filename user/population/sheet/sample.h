/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* A file's first rows, cut by the delimiter that suits them best. */
#pragma once

#include "user/population/sheet/record.h"

/* The kinds of a row's cells are a string of these. */
enum cell_kind {
	EMPTY = '-',
	NUMBER = 'n',
	TEXT = 't'
};

struct row {
	size_t line, width;
	char **cells;
	char *kinds;
	size_t digits; /* in its numbers */
	bool starts_quoted, indented;
};

struct sample {
	char delimiter;
	GArray *rows;
	const struct row *typical; /* the first of the commonest kinds; null without numbers */
	size_t score;
	GError *error; /* what ended it early */
};

struct sample sample_best(const struct lines *lines);
void sample_clear(struct sample *sample);

/* The index of the first row below any titles and header. Needs ->typical. */
size_t sample_first_data(const struct sample *sample);

struct row row_from(const struct fields *record);
void row_clear(void *element);

static inline const struct row *row_at(const struct sample *sample, size_t index)
{
	return &g_array_index(sample->rows, struct row, index);
}
