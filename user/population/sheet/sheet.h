/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * A text file as people and programs save it, read as rows of cells under named columns.
 * The delimiter, the header and the decimal mark are found from the file itself.
 */
#pragma once

#include "user/base/cleanup.h"
#include "user/population/sheet/record.h"

enum header_choice {
	HEADER_AUTO,
	HEADER_YES,
	HEADER_NO
};
enum decimal_choice {
	DECIMAL_AUTO,
	DECIMAL_POINT,
	DECIMAL_COMMA
};

/* Settles what a file leaves ambiguous. All zeros suits nearly every file. */
struct sheet_hints {
	enum header_choice header;
	enum decimal_choice decimal;
};

struct sheet_column {
	char *name;	 /* null when it has none */
	bool is_text;	 /* none of its first cells is a number */
	bool is_padding; /* a row index or an empty margin, not data */
};

struct sheet {
	const char *name;
	size_t column_count;
	struct sheet_column *columns;
	GPtrArray *comments;  /* those above the first row, without their markers */
	size_t header_line;   /* 0 for none */
	size_t title_count;   /* lines of text skipped above the header */
	bool doubtful_header; /* the first row, "0,1", was read as data but may be from pandas */
	bool counts_rows;     /* the first column runs 0, 1, 2 or 1, 2, 3 */
	char mark;	      /* the decimal mark; 0 until one has been seen */

	struct fields row; /* after sheet_next(), a cell a column */
	bool after_break;  /* blank or comment lines came before ->row */

	struct lines lines;
	size_t first_line;
	size_t total_count, total_line; /* rows labelled as totals; ->row's line if it is one */
	bool mark_is_certain;
	char *first_marked; /* the place and text of the number that set ->mark */
};

/* @path "-" is standard input; it must outlive the sheet. */
struct sheet *sheet_open(const char *path, struct sheet_hints hints, GError **error);
void sheet_free(struct sheet *sheet);
DEFINE_OWNED(sheet)

/* Moves to the next row. False at the end, or with @error set; @error must not be null. */
bool sheet_next(struct sheet *sheet, GError **error);

/* The current row's cell in @column. Text, NaN and an empty cell are errors. */
bool sheet_number(struct sheet *sheet, size_t column, double *value, GError **error);

/* The size_t indices of the columns in @list: names, 1-based numbers and ranges of either. */
GArray *sheet_select(const struct sheet *sheet, const char *list, GError **error);

/* The column's name, or else its number. The caller frees it. */
char *sheet_column_label(const struct sheet *sheet, size_t column);
/* Every column by number and name, for a message. The caller frees it. */
char *sheet_list_columns(const struct sheet *sheet);
