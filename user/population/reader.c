// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/population/reader.h"

#include "user/population/arrange.h"
#include "user/population/roles.h"

#include <string.h>

#define ROWS_BETWEEN_PROGRESS 16384
#define FIRST_CAPACITY 1024

/* The rows that share their --group-by values, wherever they stand in the file. */
struct group {
	size_t number;
	size_t block;	  /* of its latest row; 0 before the first */
	char *generation; /* that row's --generation-column value */
};

/* Consecutive rows of one group and one generation. */
struct stretch {
	size_t first, count, group;
	bool starts_generation, starts_archive;
};

struct reader {
	const struct population_source *source;
	struct population *population;
	struct sheet *sheet;
	struct roles roles;
	size_t capacity, block_count;
	struct stretch *stretches;
	size_t stretch_count, stretch_capacity;
	GHashTable *groups;
	struct group *group; /* of the previous row */
	GString *key;
};

static void group_free(void *group)
{
	g_free(((struct group *)group)->generation);
	g_free(group);
}

static void reader_clear(struct reader *reader)
{
	roles_clear(&reader->roles);
	g_clear_pointer(&reader->sheet, sheet_free);
	g_free(reader->stretches);
	g_hash_table_unref(reader->groups);
	g_string_free(reader->key, true);
}

/* @array is the address of the pointer, which stays valid after a failure. */
static bool resize(const struct reader *reader, void *array, size_t count, size_t size,
		   GError **error)
{
	void *resized = g_try_realloc_n(*(void **)array, count, size);

	if (!resized)
		return fail(
			error,
			"%s:%zu: not enough memory for the points; free some or use a smaller input",
			reader->sheet->name, reader->sheet->row.line);
	*(void **)array = resized;
	return true;
}

static bool add_point(struct reader *reader, GError **error)
{
	struct population *population = reader->population;
	struct sheet *sheet = reader->sheet;
	size_t point_size = population->objectives * sizeof(double);
	double *point;

	if (sheet->row.line > MAX_POINTS)
		return reject(error, "%s: has more than the limit of %d lines", sheet->name,
			      MAX_POINTS);
	if (population->count == reader->capacity) {
		reader->capacity += reader->capacity / 2 + FIRST_CAPACITY;
		if (!resize(reader, &population->points, reader->capacity, point_size, error) ||
		    !resize(reader, &population->lines, reader->capacity, sizeof(uint32_t), error))
			return false;
	}
	point = population->points + population->count * population->objectives;
	for (unsigned int i = 0; i < population->objectives; i++) {
		if (!sheet_number(sheet, g_array_index(reader->roles.objectives, size_t, i),
				  &point[i], error))
			return false;
		if (population->maximised >> i & 1)
			point[i] = -point[i];
	}
	population->lines[population->count++] = sheet->row.line;
	return true;
}

/* Joins the current row's cells in @columns into ->key. */
static bool read_key(struct reader *reader, const GArray *columns, GError **error)
{
	const struct sheet *sheet = reader->sheet;

	g_string_truncate(reader->key, 0);
	for (unsigned int i = 0; i < columns->len; i++) {
		size_t column = g_array_index(columns, size_t, i);
		struct span cell = sheet->row.cells[column];

		if (!cell.length)
			return reject(
				error,
				"%s:%zu: the cell in column %zu is empty, so the row's run or generation is unknown; fill it in",
				sheet->name, sheet->row.line, column + 1);
		g_string_append_len(reader->key, cell.text, cell.length);
		g_string_append_c(reader->key, '\n');
	}
	return true;
}

static struct group *find_group(struct reader *reader, GError **error)
{
	struct group *group;

	if (reader->group && !reader->roles.group->len)
		return reader->group;
	if (!read_key(reader, reader->roles.group, error))
		return nullptr;
	group = g_hash_table_lookup(reader->groups, reader->key->str);
	if (!group) {
		group = g_new0(struct group, 1);
		group->number = g_hash_table_size(reader->groups);
		g_hash_table_insert(reader->groups, g_strdup(reader->key->str), group);
	}
	return group;
}

static bool add_stretch(struct reader *reader, const struct stretch *stretch, GError **error)
{
	if (reader->stretch_count == reader->stretch_capacity) {
		reader->stretch_capacity += reader->stretch_capacity / 2 + FIRST_CAPACITY;
		if (!resize(reader, &reader->stretches, reader->stretch_capacity, sizeof(*stretch),
			    error))
			return false;
	}
	reader->stretches[reader->stretch_count++] = *stretch;
	return true;
}

/* Puts the newest point in its generation and its archive. */
static bool place_point(struct reader *reader, GError **error)
{
	enum block_choice blocks = reader->source->blocks;
	struct group *group = find_group(reader, error);
	struct stretch stretch = { reader->population->count - 1, 1 };
	bool new_block;

	if (!group)
		return false;
	reader->block_count += reader->sheet->after_break || !reader->block_count;
	new_block = group->block != reader->block_count;
	stretch.group = group->number;
	stretch.starts_archive =
		(new_block && blocks == BLOCKS_RUNS) ||
		(!group->block && (!group->number || blocks != BLOCKS_GENERATIONS));
	stretch.starts_generation = stretch.starts_archive || (new_block && !group->generation);
	group->block = reader->block_count;
	if (reader->roles.generation->len) {
		if (!read_key(reader, reader->roles.generation, error))
			return false;
		if (g_strcmp0(group->generation, reader->key->str)) {
			g_free(group->generation);
			group->generation = g_strdup(reader->key->str);
			stretch.starts_generation = true;
		}
	}
	if (group == reader->group && !stretch.starts_generation) {
		reader->stretches[reader->stretch_count - 1].count++;
		return true;
	}
	reader->group = group;
	return add_stretch(reader, &stretch, error);
}

static bool read_rows(struct reader *reader, struct observer *observer, GError **error)
{
	GError *fault = nullptr;

	while (sheet_next(reader->sheet, &fault)) {
		if (!add_point(reader, error) || !place_point(reader, error))
			return false;
		if (reader->population->count % ROWS_BETWEEN_PROGRESS == 0 &&
		    !observer_progress(observer, "reading", lines_progress(&reader->sheet->lines),
				       error))
			return false;
	}
	if (fault)
		g_propagate_error(error, fault);
	return !fault;
}

static int by_group(const void *left, const void *right)
{
	const struct stretch *a = left, *b = right;

	if (a->group != b->group)
		return a->group < b->group ? -1 : 1;
	return a->first < b->first ? -1 : 1;
}

/* Brings each group's rows together, keeping their order. */
static bool gather_groups(struct reader *reader, GError **error)
{
	g_autofree uint32_t *order =
		allocate_array(reader->population->count, sizeof(*order), "the groups", error);
	size_t next = 0;

	if (!order)
		return false;
	qsort(reader->stretches, reader->stretch_count, sizeof(struct stretch), by_group);
	for (size_t i = 0; i < reader->stretch_count; i++)
		for (size_t row = 0; row < reader->stretches[i].count; row++)
			order[next++] = reader->stretches[i].first + row;
	return arrange_in_order(reader->population, order, error);
}

static bool join_stretches(struct reader *reader, GError **error)
{
	struct population *population = reader->population;

	population->generations = allocate_array(reader->stretch_count, sizeof(struct generation),
						 "the generations", error);
	if (!population->generations)
		return false;
	for (size_t i = 0; i < reader->stretch_count; i++) {
		const struct stretch *stretch = &reader->stretches[i];

		if (stretch->starts_generation)
			arrange_add_generation(population, stretch->count, stretch->starts_archive);
		else
			population->generations[population->generation_count - 1].count +=
				stretch->count;
	}
	return true;
}

/* MOEA Framework's reference fronts negate such objectives, but not all its writers do. */
static bool declares_maximised(const struct sheet *sheet)
{
	for (unsigned int i = 0; i < sheet->comments->len; i++)
		if (strstr(sheet->comments->pdata[i], ".Definition=Maximize"))
			return true;
	return false;
}

static void describe_columns(const struct reader *reader, GString *note)
{
	const struct sheet *sheet = reader->sheet;

	g_string_append(note, reader->roles.objectives->len == 1 ? "column " : "columns ");
	roles_describe(sheet, reader->roles.objectives, reader->roles.maximised, note);
	if (reader->roles.objectives->len < sheet->column_count)
		g_string_append_printf(note, " out of %zu", sheet->column_count);
	if (sheet->header_line)
		g_string_append_printf(note, "; header on line %zu", sheet->header_line);
	if (sheet->header_line && !g_strcmp0(sheet->columns[0].name, "0"))
		g_string_append(note, " (pass --header no if it is a point)");
	if (sheet->title_count)
		g_string_append_printf(note, "; %zu title line%s skipped", sheet->title_count,
				       sheet->title_count == 1 ? "" : "s");
	if (sheet->mark == ',')
		g_string_append(note, "; decimal commas");
	if (!reader->roles.maximised && declares_maximised(sheet))
		g_string_append(
			note,
			"; maximised objectives taken as already negated (pass --maximise if they are not)");
	if (sheet->doubtful_header)
		g_string_append(
			note,
			"; the first row, which counts from 0, taken as a point (pass --header yes if pandas wrote it)");
	if (sheet->counts_rows && !reader->source->columns &&
	    !g_array_index(reader->roles.objectives, size_t, 0))
		g_string_append(
			note,
			"; column 1 counts the rows (leave it out with --columns if it is an index)");
}

static void describe_cuts(const struct reader *reader, GString *note)
{
	const struct population_source *source = reader->source;

	if (reader->block_count == 1)
		g_string_append(note, "; 1 block");
	else if (source->blocks == BLOCKS_RUNS)
		g_string_append_printf(note, "; %zu blocks taken as separate runs",
				       reader->block_count);
	else if (source->generation_column || source->generation_size)
		g_string_append_printf(note, "; %zu blocks joined", reader->block_count);
	else
		g_string_append_printf(
			note, "; %zu blocks taken as generations%s", reader->block_count,
			source->blocks ? "" : " (--blocks runs gives each its own archive)");
	if (source->group_by) {
		g_string_append_printf(note, "; %u groups by ", g_hash_table_size(reader->groups));
		roles_describe(reader->sheet, reader->roles.group, 0, note);
		g_string_append(note, source->blocks == BLOCKS_GENERATIONS
					      ? " taken as generations"
					      : " taken as separate runs");
	}
	if (source->generation_column) {
		g_string_append_printf(note, "; %zu generations by ",
				       reader->population->generation_count);
		roles_describe(reader->sheet, reader->roles.generation, 0, note);
	}
}

bool reader_load(struct population *population, const struct population_source *source,
		 GString *note, struct observer *observer, GError **error)
{
	struct reader reader [[gnu::cleanup(reader_clear)]] = {
		.source = source,
		.population = population,
		.sheet = sheet_open(source->file, source->hints, error),
		.groups = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, group_free),
		.key = g_string_new(nullptr),
	};

	if (!reader.sheet || !roles_assign(&reader.roles, reader.sheet, source, error))
		return false;
	population->name = g_strdup(reader.sheet->name);
	population->objectives = reader.roles.objectives->len;
	population->maximised = reader.roles.maximised;
	if (!read_rows(&reader, observer, error) ||
	    (source->group_by && !gather_groups(&reader, error)) || !join_stretches(&reader, error))
		return false;
	describe_columns(&reader, note);
	describe_cuts(&reader, note);
	return true;
}
