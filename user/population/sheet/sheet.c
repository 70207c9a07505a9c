// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/sheet/sheet.h"

#include "user/population/sheet/decimal.h"
#include "user/population/sheet/layout.h"

#include <math.h>
#include <string.h>

#define QUOTED_BYTES 40 /* of a cell, in a message */
#define DIGITS_IN_GROUP 3

struct sheet *sheet_open(const char *path, struct sheet_hints hints, GError **error)
{
	static const char marks[] = { [DECIMAL_POINT] = '.', [DECIMAL_COMMA] = ',' };
	OWNED(sheet) sheet = g_new0(struct sheet, 1);

	sheet->comments = g_ptr_array_new_with_free_func(g_free);
	sheet->mark = marks[hints.decimal];
	sheet->mark_is_certain = sheet->mark;
	if (!lines_open(&sheet->lines, path, error))
		return nullptr;
	sheet->name = sheet->lines.name;
	return layout_detect(sheet, hints.header, error) ? g_steal_pointer(&sheet) : nullptr;
}

void sheet_free(struct sheet *sheet)
{
	for (size_t i = 0; i < sheet->column_count; i++)
		g_free(sheet->columns[i].name);
	g_free(sheet->columns);
	g_ptr_array_unref(sheet->comments);
	record_clear(&sheet->row);
	lines_close(&sheet->lines);
	g_free(sheet->first_marked);
	g_free(sheet);
}

static const char *mark_name(char mark)
{
	return mark == ',' ? "comma" : "point";
}

static bool reject_ragged(const struct sheet *sheet, GError **error)
{
	const struct fields *row = &sheet->row;

	return reject(error, "%s:%zu: the row has %zu cell%s, but %s %zu", sheet->name, row->line,
		      row->width, row->width == 1 ? "" : "s",
		      sheet->header_line ? "the header has" : "other rows have",
		      sheet->column_count);
}

static bool is_total(struct span label)
{
	static const char *const labels[] = { "total", "totals", "grand total",
					      "sum",   "mean",	 "average" };

	for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
		if (label.length == strlen(labels[i]) &&
		    !g_ascii_strncasecmp(label.text, labels[i], label.length))
			return true;
	return false;
}

static bool accept_row(struct sheet *sheet, GError **error)
{
	const struct fields *row = &sheet->row;

	if (row->count < sheet->column_count || row->width > sheet->column_count)
		return reject_ragged(sheet, error);
	sheet->total_line = 0;
	if (row->cells[0].length && g_ascii_isalpha(*row->cells[0].text) &&
	    is_total(row->cells[0])) {
		sheet->total_line = row->line;
		sheet->total_count++;
	}
	return true;
}

/* Reports what only the whole file shows. */
static void check_ending(const struct sheet *sheet, GError **error)
{
	if (sheet->total_line && sheet->total_count == 1)
		(void)reject(
			error,
			"%s:%zu: the last row sums up the others; remove it, or relabel it if it is data",
			sheet->name, sheet->total_line);
	else if (sheet->mark && !sheet->mark_is_certain)
		(void)reject(
			error,
			"%s may hold a decimal %s or a thousands separator; pass --decimal %s, or save the file without thousands separators",
			sheet->first_marked, mark_name(sheet->mark), mark_name(sheet->mark));
}

/* As where files were joined end to end. pandas' header of numbers could also be a point. */
static bool repeats_header(const struct sheet *sheet)
{
	const struct fields *row = &sheet->row;

	if (!sheet->header_line || row->count < sheet->column_count ||
	    row->width > sheet->column_count)
		return false;
	for (size_t i = 0; i < sheet->column_count; i++) {
		const char *name = sheet->columns[i].name;

		if (!cell_equals(row->cells[i], name ? name : ""))
			return false;
	}
	return !cell_equals(row->cells[0], "0");
}

bool sheet_next(struct sheet *sheet, GError **error)
{
	struct fields *row = &sheet->row;

	sheet->after_break = false;
	while (record_read(row, &sheet->lines, error)) {
		if (row->width && row->line >= sheet->first_line && !repeats_header(sheet))
			return accept_row(sheet, error);
		sheet->after_break = true;
	}
	if (!*error)
		check_ending(sheet, error);
	return false;
}

static char *describe_cell(const struct sheet *sheet, size_t column)
{
	struct span cell = sheet->row.cells[column];
	g_autofree char *text =
		cell_text((struct span){ cell.text, MIN(cell.length, QUOTED_BYTES) });
	g_autofree char *label = sheet_column_label(sheet, column);

	if (!cell.length)
		return g_strdup_printf("%s:%zu: the cell in column %s", sheet->name,
				       sheet->row.line, label);
	return g_strdup_printf("%s:%zu: '%s%s' in column %s", sheet->name, sheet->row.line, text,
			       cell.length > QUOTED_BYTES ? "..." : "", label);
}

static bool reject_cell(const struct sheet *sheet, size_t column, const char *fault, GError **error)
{
	g_autofree char *cell = describe_cell(sheet, column);

	return reject(error, "%s %s", cell, fault);
}

/* Whether @mark may group thousands: "1,234" from an English sheet, "1.234" from a German. */
static bool may_group_thousands(const struct sheet *sheet, struct span cell, const char *mark)
{
	const char *digits = cell.text + (*cell.text == '-');

	return (*mark == ',') != (sheet->row.delimiter == ';') && *digits != '0' && mark > digits &&
	       mark - digits <= DIGITS_IN_GROUP &&
	       cell.text + cell.length - (mark + 1) == DIGITS_IN_GROUP;
}

/* A file has one decimal mark, so that a thousands separator is never taken for one. */
static bool check_mark(struct sheet *sheet, size_t column, GError **error)
{
	struct span cell = sheet->row.cells[column];
	const char *mark = cell.text, *end = cell.text + cell.length;

	while (mark < end && *mark != '.' && *mark != ',')
		mark++;
	if (mark == end)
		return true;
	if (!sheet->mark) {
		sheet->mark = *mark;
		sheet->first_marked = describe_cell(sheet, column);
	}
	if (*mark != sheet->mark)
		return reject_cell(
			sheet, column,
			"mixes commas and points with the file's other numbers; use one decimal mark and no thousands separators",
			error);
	sheet->mark_is_certain |= !may_group_thousands(sheet, cell, mark);
	return true;
}

bool sheet_number(struct sheet *sheet, size_t column, double *value, GError **error)
{
	struct span cell = sheet->row.cells[column];

	if (sheet->mark == '.' && sheet->mark_is_certain &&
	    decimal_parse(cell.text, cell.length, '.', value) && !isnan(*value))
		return true;
	if (!cell.length)
		return reject_cell(sheet, column, "is empty; fill it in or remove the row", error);
	if (!decimal_parse(cell.text, cell.length, memchr(cell.text, ',', cell.length) ? ',' : '.',
			   value))
		return reject_cell(
			sheet, column,
			sheet->row.line == sheet->first_line && !sheet->header_line
				? "is not a number; write it plainly, or start the line with # if it is a title"
				: "is not a number; write it plainly, with no unit or thousands separator, or remove the row",
			error);
	if (isnan(*value))
		return reject_cell(sheet, column,
				   "is NaN, which cannot be compared; remove the row", error);
	return check_mark(sheet, column, error);
}
