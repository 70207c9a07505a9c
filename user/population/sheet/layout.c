// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/sheet/layout.h"

#include "user/population/sheet/decimal.h"

#include <string.h>

#define SAMPLE_ROWS 100 /* that hold a number */

/* On a tie the earlier wins. */
static const char delimiters[] = { ',', ';', '\t', BLANKS };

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
	bool starts_quoted;
};

/* The first rows as one delimiter cuts them. */
struct sample {
	char delimiter;
	GArray *rows;
	const struct row *typical; /* the first of the commonest kinds; NULL without numbers */
	size_t score;
	GError *error; /* what ended it early */
};

static size_t count_digits(struct span cell)
{
	size_t digits = 0;

	for (size_t i = 0; i < cell.length; i++)
		digits += g_ascii_isdigit(cell.text[i]);
	return digits;
}

static struct row row_from(const struct fields *record)
{
	struct row row = { record->line, record->width, g_new0(char *, record->width + 1),
			   g_malloc0(record->width + 1), .starts_quoted = record->starts_quoted };
	double value;

	for (size_t i = 0; i < record->width; i++) {
		struct span cell = record->cells[i];

		row.cells[i] = g_strndup(cell.text, cell.length);
		row.kinds[i] = cell.length ? TEXT : EMPTY;
		if (decimal_parse(cell.text, cell.length, ',', &value) || cell_is_missing(cell)) {
			row.kinds[i] = NUMBER;
			row.digits += MAX(1, count_digits(cell));
		}
	}
	return row;
}

static void row_clear(void *element)
{
	struct row *row = element;

	g_strfreev(row->cells);
	g_free(row->kinds);
}

static const struct row *row_at(const struct sample *sample, size_t index)
{
	return &g_array_index(sample->rows, struct row, index);
}

/* The right delimiter leaves the most digits in numbers, in rows of one width. */
static void sample_score(struct sample *sample)
{
	g_autoptr(GHashTable) tally = g_hash_table_new(g_str_hash, g_str_equal);
	size_t most = 0;

	for (size_t i = sample->rows->len; i--;) {
		const struct row *row = row_at(sample, i);
		size_t alike = GPOINTER_TO_SIZE(g_hash_table_lookup(tally, row->kinds)) + 1;

		g_hash_table_insert(tally, row->kinds, GSIZE_TO_POINTER(alike));
		if (row->digits && (alike > most || (alike == most && !strchr(row->kinds, TEXT) &&
						     row->kinds[0] != EMPTY))) {
			most = alike;
			sample->typical = row;
		}
	}
	for (size_t i = 0; sample->typical && i < sample->rows->len; i++)
		if (row_at(sample, i)->width == sample->typical->width)
			sample->score += row_at(sample, i)->digits;
}

static struct sample sample_take(const struct lines *lines, char delimiter)
{
	struct sample sample = { delimiter, g_array_new(false, false, sizeof(struct row)) };
	struct lines preview = lines_preview(lines);
	struct fields record = { delimiter };
	size_t numeric = 0;

	g_array_set_clear_func(sample.rows, row_clear);
	while (numeric < SAMPLE_ROWS && sample.rows->len < 10 * SAMPLE_ROWS &&
	       record_read(&record, &preview, &sample.error)) {
		struct row row;

		if (!record.width)
			continue;
		row = row_from(&record);
		numeric += row.digits > 0;
		g_array_append_val(sample.rows, row);
	}
	record_clear(&record);
	sample_score(&sample);
	return sample;
}

static void sample_clear(struct sample *sample)
{
	if (sample->rows)
		g_array_unref(sample->rows);
	g_clear_error(&sample->error);
}

static struct sample best_sample(const struct lines *lines)
{
	struct lines preview = lines_preview(lines);
	struct sample best = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(delimiters); i++) {
		struct sample sample;

		if (delimiters[i] != BLANKS &&
		    !memchr(preview.next, delimiters[i], preview.end - preview.next))
			continue;
		sample = sample_take(lines, delimiters[i]);
		if (best.rows && sample.score <= best.score) {
			sample_clear(&sample);
			continue;
		}
		sample_clear(&best);
		best = sample;
	}
	return best;
}

/* Whether @row is data, though perhaps faulty: such a row must not be skipped as a title. */
static bool resembles_data(const struct row *row, const struct row *typical)
{
	size_t expected = 0, found = 0;

	for (size_t i = 0; i < typical->width; i++) {
		expected += typical->kinds[i] == NUMBER;
		found += typical->kinds[i] == NUMBER && i < row->width && row->kinds[i] == NUMBER;
	}
	return 2 * found >= expected && (row->width == typical->width || row->kinds[0] == NUMBER ||
					 row->kinds[0] == typical->kinds[0]);
}

static size_t find_first_data(const struct sample *sample)
{
	size_t first = 0;

	while (strcmp(row_at(sample, first)->kinds, sample->typical->kinds) != 0 &&
	       (strchr(row_at(sample, first)->kinds, TEXT) || row_at(sample, first)->width == 1))
		first++;
	while (first && resembles_data(row_at(sample, first - 1), sample->typical))
		first--;
	return first;
}

static bool spells(const char *cell, size_t number)
{
	g_autofree char *text = g_strdup_printf("%zu", number);

	return !strcmp(cell, text);
}

/* Whether the row at @index is "0,1,2" or ",0,1", as pandas heads columns that have no names. */
static bool numbers_the_columns(const struct sample *sample, size_t index)
{
	const struct row *row = row_at(sample, index), *next = row + 1;
	size_t margin = row->kinds[0] == EMPTY;

	if (index + 1 == sample->rows->len || row->width < 2 || next->width != row->width ||
	    sample->delimiter == BLANKS || next->kinds[0] == EMPTY)
		return false;
	for (size_t i = margin; i < row->width; i++)
		if (!spells(row->cells[i], i - margin) ||
		    (!margin && !strpbrk(next->cells[i], ".,e")))
			return false;
	return true;
}

/* R's write.table() gives its column of row names no cell in the header. */
static bool lacks_index_cell(const struct sample *sample, const struct row *header, size_t first)
{
	const struct row *row = row_at(sample, first);

	if (header->width + 1 != sample->typical->width)
		return false;
	if (header->starts_quoted && row->starts_quoted && header->line == 1)
		return true;
	for (size_t i = first; i < sample->rows->len; i++)
		if (!spells(row_at(sample, i)->cells[0], i - first + 1))
			return false;
	return header->width > 1 && sample->rows->len - first > 1;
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

/* @header, which may be NULL, names the columns from @offset on. */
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

	while (record_read(&record, &preview, NULL) && record.line < sheet->first_line)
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
	describe_columns(sheet, sample, first, fits ? &names : NULL, 0);
	row_clear(&names);
	record_clear(&record);
}

static bool describe(struct sheet *sheet, const struct sample *sample, enum header_choice choice,
		     GError **error)
{
	size_t first = choice == HEADER_NO ? 0 : find_first_data(sample);
	const struct row *above;
	bool lacks_cell;

	if (choice == HEADER_AUTO && numbers_the_columns(sample, first)) {
		/* Many a front starts at the point (0, 1). */
		sheet->doubtful_header = !strcmp(row_at(sample, first)->kinds, "nn");
		first += !sheet->doubtful_header;
	}
	if (choice == HEADER_YES && !first)
		first++;
	if (first == sample->rows->len)
		return reject(error, "%s: has a header but no rows", sheet->name);
	sheet->row.delimiter = sample->delimiter;
	sheet->first_line = row_at(sample, first)->line;
	sheet->title_count = first;
	collect_comments(sheet);

	above = first ? row_at(sample, first - 1) : NULL;
	lacks_cell = above && lacks_index_cell(sample, above, first);
	if (above && (lacks_cell || choice == HEADER_YES || can_be_header(sample, above))) {
		sheet->header_line = above->line;
		sheet->title_count--;
		describe_columns(sheet, sample, first, above, lacks_cell);
	} else {
		describe_from_comment(sheet, sample, first);
	}
	return true;
}

bool layout_detect(struct sheet *sheet, enum header_choice header, GError **error)
{
	struct sample sample __attribute__((cleanup(sample_clear))) = best_sample(&sheet->lines);

	if (sample.typical)
		return describe(sheet, &sample, header, error);
	if (sample.error)
		return reject(error, "%s", sample.error->message);
	if (!sample.rows->len)
		return reject(error, "%s: has no rows, only blank lines and comments", sheet->name);
	return reject(
		error,
		"%s:%zu: no row of numbers starts here or below; separate numbers with spaces, tabs, commas or semicolons",
		sheet->name, row_at(&sample, 0)->line);
}
