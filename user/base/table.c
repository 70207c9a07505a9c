// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/base/table.h"

#include "user/base/text.h"

#include <math.h>

#define GUTTER 2

struct cell {
	char *text; /* null for a number */
	double number, high;
	bool is_range; /* from ->number to ->high */
};

struct table {
	GArray *numeric; /* of bool, one a column */
	GArray *cells;	 /* the headings first */
};

static void cell_clear(void *cell)
{
	g_free(((struct cell *)cell)->text);
}

struct table *table_new(const char *headings)
{
	g_auto(GStrv) names = g_strsplit(headings, "|", -1);
	struct table *table = g_new(struct table, 1);

	table->numeric = g_array_new(false, false, sizeof(bool));
	table->cells = g_array_new(false, false, sizeof(struct cell));
	g_array_set_clear_func(table->cells, cell_clear);
	for (char **name = names; *name; name++)
		table_column(table, *name + (**name == '>'), **name == '>');
	return table;
}

void table_free(struct table *table)
{
	g_array_unref(table->numeric);
	g_array_unref(table->cells);
	g_free(table);
}

void table_column(struct table *table, const char *heading, bool numeric)
{
	g_array_append_val(table->numeric, numeric);
	table_cell(table, "%s", heading);
}

void table_cell(struct table *table, const char *format, ...)
{
	struct cell cell = {};
	va_list arguments;

	va_start(arguments, format);
	cell.text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_array_append_val(table->cells, cell);
}

void table_number(struct table *table, double value)
{
	struct cell cell = { .number = value };

	g_array_append_val(table->cells, cell);
}

void table_range(struct table *table, double low, double high)
{
	struct cell cell = { low < high ? g_strdup_printf("%s to %s", readable(low).text,
							  readable(high).text)
					: g_strdup(""),
			     low, high, true };

	g_array_append_val(table->cells, cell);
}

size_t table_rows(const struct table *table)
{
	return table->cells->len / table->numeric->len - 1;
}

static bool is_numeric(const struct table *table, size_t index)
{
	return g_array_index(table->numeric, bool, index % table->numeric->len);
}

static bool ends_row(const struct table *table, size_t index)
{
	return (index + 1) % table->numeric->len == 0;
}

static char *readable_cell(const struct table *table, size_t index)
{
	const struct cell *cell = &g_array_index(table->cells, struct cell, index);

	if (!cell->text)
		return g_strdup(readable(cell->number).text);
	return text_printable(cell->text);
}

void table_print(const struct table *table, FILE *stream)
{
	size_t columns = table->numeric->len;
	g_autofree long *widths = g_new0(long, columns);
	int owed = 0; /* spaces, which the end of a row does without */

	for (size_t i = 0; i < table->cells->len; i++) {
		g_autofree char *text = readable_cell(table, i);

		widths[i % columns] = MAX(widths[i % columns], g_utf8_strlen(text, -1));
	}
	for (size_t i = 0; i < table->cells->len; i++) {
		g_autofree char *text = readable_cell(table, i);
		int slack = widths[i % columns] - g_utf8_strlen(text, -1);

		owed += is_numeric(table, i) ? slack : 0;
		if (*text) {
			fprintf(stream, "%*s%s", owed, "", text);
			owed = 0;
		}
		owed += GUTTER + (is_numeric(table, i) ? 0 : slack);
		if (ends_row(table, i)) {
			fputc('\n', stream);
			owed = 0;
		}
	}
}

static void print_field(const struct table *table, size_t index, FILE *stream)
{
	const struct cell *cell = &g_array_index(table->cells, struct cell, index);
	size_t columns = table->numeric->len;
	g_autofree char *text = cell->text ? text_csv(cell->text) : nullptr;

	if (cell->is_range)
		fprintf(stream, "%s,%s", exact(cell->number).text, exact(cell->high).text);
	else if (index < columns && table_rows(table) && cell[columns].is_range)
		fprintf(stream, "%s low,%s high", cell[-1].text, cell[-1].text);
	else
		fputs(text ? text : exact(cell->number).text, stream);
}

void table_print_csv(const struct table *table, FILE *stream)
{
	for (size_t i = 0; i < table->cells->len; i++) {
		print_field(table, i, stream);
		fputc(ends_row(table, i) ? '\n' : ',', stream);
	}
}

void table_print_html(const struct table *table, FILE *stream)
{
	fputs("<table>\n<tr>", stream);
	for (size_t i = 0; i < table->cells->len; i++) {
		g_autofree char *text = readable_cell(table, i);
		g_autofree char *escaped = g_markup_escape_text(text, -1);
		const char *tag = i < table->numeric->len ? "th" : "td";

		fprintf(stream, "<%s%s>%s</%s>", tag, is_numeric(table, i) ? " class=number" : "",
			escaped, tag);
		if (ends_row(table, i) && i + 1 < table->cells->len)
			fputs("\n<tr>", stream);
	}
	fputs("\n</table>\n", stream);
}

void table_print_latex(const struct table *table, FILE *stream)
{
	fputs("\\begin{tabular}{", stream);
	for (size_t i = 0; i < table->numeric->len; i++)
		fputc(is_numeric(table, i) ? 'r' : 'l', stream);
	fputs("}\n\\hline\n", stream);
	for (size_t i = 0; i < table->cells->len; i++) {
		g_autofree char *text = readable_cell(table, i);
		g_autofree char *escaped = text_latex(text);

		fprintf(stream, "%s%s", escaped, ends_row(table, i) ? " \\\\\n" : " & ");
		if (i + 1 == table->numeric->len)
			fputs("\\hline\n", stream);
	}
	fputs("\\hline\n\\end{tabular}\n", stream);
}
