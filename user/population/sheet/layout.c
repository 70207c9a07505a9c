// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/sheet/layout.h"

#include "user/population/sheet/sample.h"

#include <string.h>

static bool spells(const char *cell, size_t number)
{
	g_autofree char *text = g_strdup_printf("%zu", number);

	return !strcmp(cell, text);
}

static bool is_whole(const char *cell)
{
	return *cell && !cell[strspn(cell, "0123456789")];
}

enum verdict {
	NO,
	PERHAPS,
	YES
};

/* Many a sorted front starts at the point (0, 1). */
static bool is_sorted_front(const struct sample *sample, size_t first)
{
	for (size_t i = first + 1; i < sample->rows->len; i++) {
		const struct row *row = row_at(sample, i), *above = row - 1;

		if (row->width != 2 ||
		    g_ascii_strtod(row->cells[0], nullptr) <=
			    g_ascii_strtod(above->cells[0], nullptr) ||
		    g_ascii_strtod(row->cells[1], nullptr) >=
			    g_ascii_strtod(above->cells[1], nullptr))
			return false;
	}
	return true;
}

/* pandas writes a whole real as "1.0", so a bare "1" comes from elsewhere or from integers. */
static bool holds_whole_numbers(const struct sample *sample, size_t first)
{
	for (size_t i = first; i < sample->rows->len; i++)
		for (char **cell = row_at(sample, i)->cells; *cell; cell++)
			if (is_whole(*cell + (**cell == '-')))
				return true;
	return false;
}

/* Whether the row at @index is "0,1,2" or ",0,1", as pandas heads columns that have no names. */
static enum verdict numbers_the_columns(const struct sample *sample, size_t index)
{
	const struct row *row = row_at(sample, index), *next = row + 1;
	size_t margin = row->kinds[0] == EMPTY;

	if (index + 1 == sample->rows->len || row->width < 2 || next->width != row->width ||
	    (sample->delimiter == BLANKS && row->width == 2) || next->kinds[0] == EMPTY)
		return NO;
	for (size_t i = margin; i < row->width; i++)
		if (!spells(row->cells[i], i - margin))
			return NO;
	if (margin)
		return YES;
	if (sample->delimiter == BLANKS || holds_whole_numbers(sample, index + 1))
		return PERHAPS;
	return row->width == 2 && is_sorted_front(sample, index) ? PERHAPS : YES;
}

/* Whether the first column counts the rows, from 0 or 1. A filtered table's PERHAPS does. */
static enum verdict numbers_the_rows(const struct sample *sample, size_t first)
{
	size_t start = !spells(row_at(sample, first)->cells[0], 0);
	bool in_step = sample->rows->len - first > 1;

	for (size_t i = first; i < sample->rows->len; i++) {
		const char *cell = row_at(sample, i)->cells[0];

		if (!is_whole(cell))
			return NO;
		in_step &= spells(cell, i - first + start);
	}
	return in_step ? YES : PERHAPS;
}

/* R's write.table(), and pandas between blanks, give the index no cell in the header. */
static enum verdict lacks_index_cell(const struct sample *sample, const struct row *header,
				     size_t first, enum header_choice choice)
{
	const struct row *row = row_at(sample, first);
	enum verdict index = numbers_the_rows(sample, first);

	if (header->width + 1 != sample->typical->width)
		return NO;
	if (choice == HEADER_YES ||
	    (header->starts_quoted && row->starts_quoted && header->line == 1) ||
	    (index != NO && header->indented && !row->indented))
		return YES;
	return header->width > 1 && header->line + 1 == row->line ? index : NO;
}

/* Whether @row holds units or a rule, and so only annotates the names in the row above. */
static bool is_subheading(const struct row *row, const struct row *above)
{
	bool annotates = false;

	if (above->width != row->width || above->line + 1 != row->line ||
	    strspn(above->kinds + 1, "t") + 1 != above->width)
		return false;
	for (size_t i = 0; i < row->width; i++)
		annotates |= strchr("([-=", *row->cells[i]) && above->kinds[i] == TEXT;
	return annotates;
}

/* Between blanks, a line of another width is a title: its words cannot be told apart. */
static bool can_be_header(const struct sample *sample, const struct row *row)
{
	return row->width == sample->typical->width ||
	       (sample->delimiter != BLANKS && row->width > 1);
}

static bool column_holds(const struct sample *sample, size_t first, size_t column,
			 enum cell_kind kind)
{
	for (size_t i = first; i < sample->rows->len; i++)
		if (column < row_at(sample, i)->width &&
		    row_at(sample, i)->kinds[column] == (char)kind)
			return true;
	return false;
}

/* @header, which may be null, names the columns from @offset on. */
static void describe_columns(struct sheet *sheet, const struct sample *sample, size_t first,
			     const struct row *header, size_t offset)
{
	bool in_margin = true;

	sheet->column_count = header ? header->width + offset : sample->typical->width;
	sheet->columns = g_new0(struct sheet_column, sheet->column_count);
	for (size_t i = 0; i < sheet->column_count; i++) {
		struct sheet_column *column = &sheet->columns[i];
		const char *name = header && i >= offset ? header->cells[i - offset] : "";
		bool numeric = column_holds(sample, first, i, NUMBER);

		if (*name && !g_str_has_prefix(name, "Unnamed: "))
			column->name = cell_text((struct span){ name, strlen(name) });
		column->is_text = !numeric && column_holds(sample, first, i, TEXT);
		if (numeric || column->is_text)
			column->is_padding = header && in_margin && !column->name;
		else
			column->is_padding =
				!column->name && (header || in_margin || sample->delimiter == '\t');
		in_margin &= column->is_padding;
	}
}

static void collect_comments(struct sheet *sheet)
{
	struct lines preview = lines_preview(&sheet->lines);
	struct fields record = { sheet->row.delimiter };

	while (record_read(&record, &preview, nullptr) && record.line < sheet->first_line)
		if (record.comment.text)
			g_ptr_array_add(sheet->comments,
					g_strndup(record.comment.text, record.comment.length));
	record_clear(&record);
}

/* NumPy and gnuplot's users put the names in a comment. */
static void describe_from_comment(struct sheet *sheet, const struct sample *sample, size_t first)
{
	const char *last =
		sheet->comments->len ? sheet->comments->pdata[sheet->comments->len - 1] : "";
	struct fields record = { sample->delimiter };
	struct row names;
	bool fits;

	record_split(&record, (struct span){ last, strlen(last) });
	names = row_from(&record);
	fits = names.width == sample->typical->width && !names.digits && !strchr(last, '=') &&
	       (names.kinds[0] == TEXT || sample->delimiter != '\t');
	describe_columns(sheet, sample, first, fits ? &names : nullptr, 0);
	row_clear(&names);
	record_clear(&record);
}

/* @first is the first row of data, and some row stands above it. */
static bool describe_from_above(struct sheet *sheet, const struct sample *sample, size_t first,
				enum header_choice choice, GError **error)
{
	const struct row *header = row_at(sample, first - 1);
	enum verdict lacks_cell;

	if (first > 1 && is_subheading(header, header - 1))
		header--;
	lacks_cell = lacks_index_cell(sample, header, first, choice);
	if (lacks_cell == PERHAPS)
		return reject(
			error,
			"%s:%zu: the line has one cell fewer than the rows below; pass --header yes if it names all columns but an index, or start it with # if it is a title",
			sheet->name, header->line);
	if (lacks_cell == NO && choice != HEADER_YES && !can_be_header(sample, header)) {
		describe_from_comment(sheet, sample, first);
		return true;
	}
	sheet->header_line = header->line;
	sheet->title_count--;
	describe_columns(sheet, sample, first, header, lacks_cell == YES);
	return true;
}

static bool describe(struct sheet *sheet, const struct sample *sample, enum header_choice choice,
		     GError **error)
{
	size_t first = choice == HEADER_NO ? 0 : sample_first_data(sample);
	enum verdict numbered = NO;

	if (choice == HEADER_AUTO &&
	    (!first || row_at(sample, first - 1)->width != row_at(sample, first)->width))
		numbered = numbers_the_columns(sample, first);
	sheet->doubtful_header = numbered == PERHAPS;
	if (numbered == YES || (choice == HEADER_YES && !first))
		first++;
	if (first == sample->rows->len)
		return reject(error, "%s: has a header but no rows", sheet->name);
	sheet->row.delimiter = sample->delimiter;
	sheet->first_line = row_at(sample, first)->line;
	sheet->title_count = first;
	sheet->counts_rows =
		sample->rows->len - first > 2 && numbers_the_rows(sample, first) == YES;
	collect_comments(sheet);
	if (first)
		return describe_from_above(sheet, sample, first, choice, error);
	describe_from_comment(sheet, sample, first);
	return true;
}

bool layout_detect(struct sheet *sheet, enum header_choice header, GError **error)
{
	struct sample sample [[gnu::cleanup(sample_clear)]] = sample_best(&sheet->lines);

	if (sample.typical)
		return describe(sheet, &sample, header, error);
	if (sample.error)
		return reject(error, "%s", sample.error->message);
	if (!sample.rows->len)
		return reject(error, "%s: has no rows%s, only blank lines and comments",
			      sheet->name,
			      sheet->lines.drained ? "" : " within the limit of its first MiB");
	return reject(
		error,
		"%s:%zu: no row of numbers starts here or below; separate numbers with spaces, tabs, commas or semicolons",
		sheet->name, row_at(&sample, 0)->line);
}
