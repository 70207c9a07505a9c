/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Rows of text that print as aligned columns, as CSV, as HTML or as LaTeX. */
#pragma once

#include "user/base/cleanup.h"
#include "user/base/error.h"

#include <stdio.h>

struct table;

/*
 * @headings is separated by '|'. A heading that starts with '>' marks a column of numbers, which
 * aligns right. Cells are then added from left to right, row after row.
 */
struct table *table_new(const char *headings);
void table_free(struct table *table);
DEFINE_OWNED(table)

/* One more column, before any cell. */
void table_column(struct table *table, const char *heading, bool numeric);

void table_cell(struct table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Rounded for people, but in full in CSV. NaN is a gap. */
void table_number(struct table *table, double value);
/* "LOW to HIGH", for a whole column that follows a number. In CSV it is two columns. */
void table_range(struct table *table, double low, double high);
size_t table_rows(const struct table *table);

void table_print(const struct table *table, FILE *stream);
void table_print_csv(const struct table *table, FILE *stream);
void table_print_html(const struct table *table, FILE *stream);
void table_print_latex(const struct table *table, FILE *stream);
