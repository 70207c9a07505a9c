// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/subject/table.h"

#include "user/base/text.h"
#include "user/population/sheet/decimal.h"
#include "user/results/statistics.h"

#include <math.h>

struct table_subject {
	struct tunable subject;
	GHashTable *rows; /* from a config to a GArray: the objectives of each row that has it */
};

/* Which column holds each objective and each knob, and the cells read so far. */
struct reader {
	struct sheet *sheet;
	size_t goal_columns[MAX_GOALS], knob_columns[MAX_KNOBS + 1];
	bool *taken;
	GArray *values; /* of double, row after row */
	GArray *cells;	/* of struct level, likewise */
};

static void reader_clear(struct reader *reader)
{
	g_clear_pointer(&reader->sheet, sheet_free);
	g_free(reader->taken);
	g_array_unref(reader->values);
	g_array_unref(reader->cells);
}

/* Marks the columns in @lines as taken, and as objectives unless @goals is null. */
static bool take_columns(struct reader *reader, const char *lines, struct goals *goals,
			 bool maximised, GError **error)
{
	g_autofree char *list =
		lines && *lines ? g_strdelimit(g_strdup(lines), "\n", ',') : nullptr;
	g_autoptr(GArray) columns = list ? sheet_select(reader->sheet, list, error) : nullptr;

	for (size_t i = 0; columns && i < columns->len; i++) {
		size_t column = g_array_index(columns, size_t, i);
		g_autofree char *label = sheet_column_label(reader->sheet, column);

		reader->taken[column] = true;
		if (!goals)
			continue;
		if (!goals_add(goals, label, maximised, error))
			return false;
		reader->goal_columns[goals->count - 1] = column;
	}
	return !list || columns;
}

static bool assign_columns(struct reader *reader, const struct table_request *request,
			   struct tunable *subject, GError **error)
{
	const struct sheet *sheet = reader->sheet;
	g_autofree char *all = sheet_list_columns(sheet);

	reader->taken = g_new0(bool, sheet->column_count);
	if (!take_columns(reader, request->minimise, &subject->goals, false, error) ||
	    !take_columns(reader, request->maximise, &subject->goals, true, error) ||
	    !take_columns(reader, request->ignore, nullptr, false, error))
		return false;
	if (!subject->goals.count)
		return reject(error, "name the objectives with --minimise or --maximise; %s has %s",
			      sheet->name, all);
	for (size_t column = 0; column < sheet->column_count; column++) {
		g_autofree char *label = sheet_column_label(sheet, column);

		if (reader->taken[column] || sheet->columns[column].is_padding)
			continue;
		reader->knob_columns[subject->space->knobs->len] = column;
		if (!space_add_knob(subject->space, knob_new(label, KNOB_VALUE), error))
			return false;
	}
	return subject->space->knobs->len ||
	       reject(error, "%s has no column left to be a knob; it has %s", sheet->name, all);
}

static bool read_level(struct sheet *sheet, size_t column, struct level *level, GError **error)
{
	struct span cell = sheet->row.cells[column];
	char mark = memchr(cell.text, ',', cell.length) ? ',' : '.';
	g_autofree char *text = nullptr;

	if (decimal_parse(cell.text, cell.length, mark, &level->number) && isfinite(level->number))
		return sheet_number(sheet, column, &level->number, error);
	text = cell_text(cell);
	*level = (struct level){ NAN, g_intern_string(text) };
	return true;
}

static bool read_rows(struct reader *reader, const struct tunable *subject, GError **error)
{
	while (sheet_next(reader->sheet, error)) {
		for (size_t i = 0; i < subject->space->knobs->len; i++) {
			struct level level = {};

			if (!read_level(reader->sheet, reader->knob_columns[i], &level, error))
				return false;
			g_array_append_val(reader->cells, level);
			g_array_append_val(space_knob(subject->space, i)->levels, level);
		}
		for (size_t i = 0; i < subject->goals.count; i++) {
			double value;

			if (!sheet_number(reader->sheet, reader->goal_columns[i], &value, error))
				return false;
			g_array_append_val(reader->values, value);
		}
	}
	return !*error &&
	       (reader->values->len || reject(error, "%s has no rows", reader->sheet->name));
}

static void index_rows(struct table_subject *table, const struct reader *reader)
{
	struct space *space = table->subject.space;
	size_t knobs = space->knobs->len, goals = table->subject.goals.count;
	const struct level *cell = (struct level *)reader->cells->data;

	for (size_t i = 0; i < knobs; i++)
		knob_settle(space_knob(space, i));
	for (size_t first = 0; first < reader->values->len; first += goals) {
		g_autofree struct config *config = config_new(knobs);
		GArray *rows;

		for (size_t i = 0; i < knobs; i++)
			config->level[i] = knob_find(space_knob(space, i), cell++);
		rows = g_hash_table_lookup(table->rows, config);
		if (!rows) {
			rows = g_array_new(false, false, sizeof(double));
			g_hash_table_insert(table->rows, config, rows);
			space_list(space, g_steal_pointer(&config));
		}
		g_array_append_vals(rows, &g_array_index(reader->values, double, first), goals);
	}
}

/* Of several measurements of a setting, the one nearest their medians: not the luckiest. */
static const double *typical_row(const double *rows, size_t count, size_t goals)
{
	g_autofree double *column = g_new(double, count);
	g_autofree double *misfit = g_new0(double, count);
	size_t best = 0;

	for (size_t goal = 0; goal < goals; goal++) {
		double median;

		for (size_t row = 0; row < count; row++)
			column[row] = rows[row * goals + goal];
		median = quantile(column, count, 0.5);
		for (size_t row = 0; row < count; row++) {
			double value = rows[row * goals + goal];

			/* fmin() makes 1 of the NaN that an infinity gives. */
			if (value != median)
				misfit[row] += fmin(
					fabs(value - median) / (fabs(value) + fabs(median)), 1);
		}
	}
	for (size_t row = 1; row < count; row++)
		if (misfit[row] < misfit[best])
			best = row;
	return rows + best * goals;
}

static bool look_up(struct tunable *subject, const struct config *config, struct reading *reading,
		    GError **error [[maybe_unused]])
{
	const GArray *rows = g_hash_table_lookup(((struct table_subject *)subject)->rows, config);
	size_t goals = subject->goals.count;

	memcpy(reading->values, typical_row((double *)rows->data, rows->len / goals, goals),
	       goals * sizeof(double));
	return true;
}

/* What the user may not have meant. */
static void explain(const struct tunable *subject, const struct reader *reader,
		    struct observer *observer)
{
	size_t rows = reader->values->len / subject->goals.count;
	const struct space *space = subject->space;

	if (rows > space->listed->len)
		observer_notice(
			observer,
			"%s has %zu rows for %u settings; each setting takes its row that is nearest the median",
			reader->sheet->name, rows, space->listed->len);
	for (size_t i = 0; i < space->knobs->len; i++) {
		const struct knob *knob = space_knob(space, i);

		if (!knob->ordered && !isnan(knob_level(knob, 0)->number))
			observer_notice(observer,
					"%s: column %s holds numbers, but '%s' is taken as a word",
					reader->sheet->name, knob->name,
					knob_level(knob, knob->levels->len - 1)->text);
	}
}

static void close_table(struct tunable *subject)
{
	g_hash_table_unref(((struct table_subject *)subject)->rows);
}

struct tunable *table_subject_open(const struct table_request *request, struct observer *observer,
				   GError **error)
{
	struct table_subject *table = g_new0(struct table_subject, 1);
	OWNED(tunable) subject = &table->subject;
	struct reader reader [[gnu::cleanup(reader_clear)]] = {
		.sheet = sheet_open(request->path, request->hints, error),
		.values = g_array_new(false, false, sizeof(double)),
		.cells = g_array_new(false, false, sizeof(struct level)),
	};

	*subject = (struct tunable){ g_intern_string(request->path), space_new(),
				     .measure = look_up, .close = close_table };
	table->rows = config_table_new((GDestroyNotify)g_array_unref);
	if (!reader.sheet || !assign_columns(&reader, request, subject, error) ||
	    !read_rows(&reader, subject, error))
		return nullptr;
	index_rows(table, &reader);
	explain(subject, &reader, observer);
	return g_steal_pointer(&subject);
}
