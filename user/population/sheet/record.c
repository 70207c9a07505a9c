// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/sheet/record.h"

#include "user/base/text.h"

#include <csv.h>
#include <string.h>

#define NO_BREAK_SPACE "\u00a0"
#define END_OF_FILE_MARK '\x1a' /* from DOS */

static const char *const missing_values[] = { "NA",	 "N/A",	    "null",  "None",  "#N/A",
					      "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?" };

static bool is_blank(char c)
{
	return (unsigned char)c <= ' ' &&
	       (c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == END_OF_FILE_MARK);
}

/* The length of the blank that @text starts with, or 0. */
static size_t blank_at(const char *text, size_t length)
{
	if (length >= 2 && !memcmp(text, NO_BREAK_SPACE, 2))
		return 2;
	return length && is_blank(*text);
}

static inline struct span trim(const char *start, const char *end)
{
	size_t blank;

	while ((blank = blank_at(start, end - start)))
		start += blank;
	while (end > start) {
		if (is_blank(end[-1]))
			end--;
		else if (end - start >= 2 && !memcmp(end - 2, NO_BREAK_SPACE, 2))
			end -= 2;
		else
			break;
	}
	return (struct span){ start, end - start };
}

static inline void add_cell(struct fields *record, struct span cell)
{
	if (record->count == record->capacity) {
		record->capacity = 2 * record->capacity + 8;
		record->cells = g_renew(struct span, record->cells, record->capacity);
	}
	record->cells[record->count++] = cell;
	if (cell.length)
		record->width = record->count;
}

static void split_at_blanks(struct fields *record, const char *next, const char *end)
{
	while (next < end) {
		const char *start = next;
		size_t blank = 0;

		while (next < end &&
		       ((signed char)*next > ' ' || !(blank = blank_at(next, end - next))))
			next++;
		if (next > start)
			add_cell(record, (struct span){ start, next - start });
		next += blank;
	}
}

void record_split(struct fields *record, struct span line)
{
	const char *next = line.text, *end = line.text + line.length, *stop;

	record->count = record->width = 0;
	if (record->delimiter == BLANKS) {
		split_at_blanks(record, next, end);
		return;
	}
	for (; (stop = memchr(next, record->delimiter, end - next)); next = stop + 1)
		add_cell(record, trim(next, stop));
	add_cell(record, trim(next, end));
}

struct quoted_row {
	struct fields *record;
	bool complete;
};

/* The cell's text is pointed at later, once ->unquoted has stopped moving. */
static void take_field(void *text, size_t length, void *context)
{
	struct fields *record = ((struct quoted_row *)context)->record;
	struct span cell;

	if (!text && record->delimiter == BLANKS)
		return;
	cell = text ? trim(text, (char *)text + length) : (struct span){ "", 0 };
	g_string_append_len(record->unquoted, cell.text, cell.length);
	add_cell(record, cell);
}

static void end_row(int terminator [[maybe_unused]], void *context)
{
	((struct quoted_row *)context)->complete = true;
}

static void parse_line(struct csv_parser *parser, struct span line, struct quoted_row *row)
{
	g_autofree char *spaced = nullptr;

	if (row->record->delimiter == BLANKS) {
		spaced = g_strndup(line.text, line.length);
		line.text = g_strdelimit(spaced, "\t", ' ');
	}
	csv_parse(parser, line.text, line.length, take_field, end_row, row);
	csv_parse(parser, "\n", 1, take_field, end_row, row);
}

/* A quoted cell may go on over further lines. */
static bool split_quoted(struct fields *record, struct span line, struct lines *lines,
			 GError **error)
{
	struct quoted_row row = { record };
	struct csv_parser parser;
	size_t bytes = 0;
	const char *text;

	if (!record->unquoted)
		record->unquoted = g_string_new(nullptr);
	g_string_truncate(record->unquoted, 0);
	csv_init(&parser, CSV_EMPTY_IS_NULL);
	csv_set_delim(&parser, record->delimiter);
	do {
		parse_line(&parser, line, &row);
		bytes += line.length + 1;
	} while (!row.complete && bytes <= MAX_LINE_BYTES && lines_next(lines, &line, nullptr));
	csv_free(&parser);
	if (!row.complete)
		return reject(error, "%s:%zu: a quotation mark is never closed", lines->name,
			      record->line);
	text = record->unquoted->str;
	for (size_t i = 0; i < record->count; text += record->cells[i++].length)
		record->cells[i].text = text;
	return true;
}

static bool starts_with_missing_value(struct span line)
{
	for (size_t i = 0; i < G_N_ELEMENTS(missing_values); i++)
		if (line.length >= strlen(missing_values[i]) &&
		    !memcmp(line.text, missing_values[i], strlen(missing_values[i])))
			return true;
	return false;
}

/* The length of the marker that makes @line a comment, or 0. */
static size_t comment_marker(struct span line)
{
	if (line.length >= 2 && !memcmp(line.text, "//", 2))
		return 2;
	return line.length && (line.text[0] == '#' || line.text[0] == '%') &&
	       !starts_with_missing_value(line);
}

/* Cuts off a comment that follows a number, as in "1 2 # the knee" but not "run #2". */
static struct span without_remark(struct span line)
{
	const char *mark = memchr(line.text, '#', line.length), *end = line.text + line.length;
	struct span before;

	if (!mark || (mark + 1 < end && !is_blank(mark[1])))
		return line;
	before = trim(line.text, mark);
	if (!before.length || !is_blank(mark[-1]) ||
	    !g_ascii_isdigit(before.text[before.length - 1]))
		return line;
	return (struct span){ line.text, before.text + before.length - line.text };
}

static bool holds_only_separators(struct span line)
{
	for (size_t i = 0; i < line.length; i++)
		if (line.text[i] != ',' && line.text[i] != ';' && !is_blank(line.text[i]))
			return false;
	return true;
}

bool record_read(struct fields *record, struct lines *lines, GError **error)
{
	struct span line, content;
	size_t marker;

	if (!lines_next(lines, &line, error))
		return false;
	content = trim(line.text, line.text + line.length);
	marker = comment_marker(content);
	record->line = lines->number;
	record->count = record->width = 0;
	record->comment.text = nullptr;
	record->starts_quoted = content.length && content.text[0] == '"';
	record->indented = content.text > line.text;
	if (marker)
		record->comment = (struct span){ content.text + marker, content.length - marker };
	else if (memchr(content.text, '"', content.length))
		return split_quoted(record, line, lines, error);
	else if (!holds_only_separators(content))
		record_split(record, without_remark(line));
	return true;
}

void record_clear(struct fields *record)
{
	g_free(record->cells);
	if (record->unquoted)
		g_string_free(record->unquoted, true);
}

bool cell_is_missing(struct span cell)
{
	for (size_t i = 0; i < G_N_ELEMENTS(missing_values); i++)
		if (cell_equals(cell, missing_values[i]))
			return true;
	return false;
}

bool cell_equals(struct span cell, const char *text)
{
	return cell.length == strlen(text) && !memcmp(cell.text, text, cell.length);
}

char *cell_text(struct span cell)
{
	g_autofree char *text = g_strndup(cell.text, cell.length);

	return text_printable(text);
}
