// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/sheet/sample.h"

#include "user/population/sheet/decimal.h"

#include <string.h>

#define SAMPLE_ROWS 100 /* that hold a number */

/* On a tie the earlier wins. */
static const char delimiters[] = { ',', ';', '\t', BLANKS };

static size_t count_digits(struct span cell)
{
	size_t digits = 0;

	for (size_t i = 0; i < cell.length; i++)
		digits += g_ascii_isdigit(cell.text[i]);
	return digits;
}

struct row row_from(const struct fields *record)
{
	struct row row = { record->line,
			   record->width,
			   g_new0(char *, record->width + 1),
			   g_malloc0(record->width + 1),
			   .starts_quoted = record->starts_quoted,
			   .indented = record->indented };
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

void row_clear(void *element)
{
	struct row *row = element;

	g_strfreev(row->cells);
	g_free(row->kinds);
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

void sample_clear(struct sample *sample)
{
	if (sample->rows)
		g_array_unref(sample->rows);
	g_clear_error(&sample->error);
}

/* Whether @row is data, though perhaps faulty: such a row must not be skipped as a title. */
static bool resembles_data(const struct row *row, const struct row *typical)
{
	size_t expected = 0, found = 0;

	if (row->digits && !strchr(row->kinds, TEXT))
		return true;
	for (size_t i = 0; i < typical->width; i++) {
		expected += typical->kinds[i] == NUMBER;
		found += typical->kinds[i] == NUMBER && i < row->width && row->kinds[i] == NUMBER;
	}
	return 2 * found >= expected && (row->width == typical->width || row->kinds[0] == NUMBER ||
					 row->kinds[0] == typical->kinds[0]);
}

size_t sample_first_data(const struct sample *sample)
{
	size_t first = 0;

	while (strcmp(row_at(sample, first)->kinds, sample->typical->kinds) != 0 &&
	       (strchr(row_at(sample, first)->kinds, TEXT) || row_at(sample, first)->width == 1))
		first++;
	while (first && resembles_data(row_at(sample, first - 1), sample->typical))
		first--;
	return first;
}

/* Several numbers in one cell are text, but no name. */
static bool holds_a_name(const struct row *row)
{
	for (char **cell = row->cells; *cell; cell++) {
		char *end;

		g_ascii_strtod(*cell, &end);
		if (**cell && end == *cell)
			return true;
	}
	return false;
}

/* Whether some row of names has a cell for each of several columns. */
static bool is_headed(const struct sample *sample)
{
	for (size_t i = sample->typical ? sample_first_data(sample) : 0; i--;)
		if (!row_at(sample, i)->digits && holds_a_name(row_at(sample, i)) &&
		    row_at(sample, i)->width > 1 &&
		    row_at(sample, i)->width == sample->typical->width)
			return true;
	return false;
}

static bool holds(const struct lines *lines, const char *text)
{
	return memmem(lines->next, lines->end - lines->next, text, strlen(text));
}

static bool is_better(const struct sample *sample, const struct sample *best,
		      const struct lines *lines)
{
	if (sample->delimiter != BLANKS || !sample->typical)
		return sample->score > best->score;
	/* MOEA Framework separates with blanks, and writes commas within a permutation. */
	if (sample->typical->width > 1 &&
	    (holds(lines, "# NumberOfVariables=") || holds(lines, "# Variables = ")))
		return true;
	/* Blanks also find the digits within labels, such as "run 2". */
	return sample->score > best->score && (is_headed(sample) || !is_headed(best));
}

struct sample sample_best(const struct lines *lines)
{
	struct sample best = {};

	for (size_t i = 0; i < G_N_ELEMENTS(delimiters); i++) {
		struct sample sample;

		if (delimiters[i] != BLANKS &&
		    !memchr(lines->next, delimiters[i], lines->end - lines->next))
			continue;
		sample = sample_take(lines, delimiters[i]);
		if (best.rows && !is_better(&sample, &best, lines)) {
			sample_clear(&sample);
			continue;
		}
		sample_clear(&best);
		best = sample;
	}
	return best;
}
