// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/base/table.h"
#include "user/base/text.h"
#include "user/results/database.h"
#include "user/results/json.h"
#include "user/results/load.h"

#include <math.h>
#include <string.h>

static const char *const plain_tables[] = { "summary",	   "runs",     "settings", "events",
					    "generations", "failures", "records",  nullptr };

/* Each value within a record's data is a row. */
static const char record_values[] =
	"SELECT records.rowid AS record, kind, name, created, cpu, emulated, fullkey AS path, "
	"atom AS value FROM records, json_tree(data) WHERE atom NOTNULL";

static json_t *column_json(struct store *store, sqlite3_stmt *rows, int column)
{
	const char *name = sqlite3_column_name(rows, column);
	const char *text = (const char *)sqlite3_column_text(rows, column);
	json_t *data;

	if (!strcmp(name, "emulated"))
		return json_boolean(sqlite3_column_int(rows, column));
	if (strcmp(name, "data") != 0)
		return json_text(text);
	data = json_loads(text, JSON_DECODE_ANY, nullptr);
	if (!data)
		database_damaged(store, "a record is not JSON");
	return data;
}

static json_t *rows_as_json(struct store *store, sqlite3_stmt *rows, GError **error)
{
	json_auto_t *array = json_array();

	while (next_row(store, rows)) {
		json_t *object = json_object();

		for (int i = 0; i < sqlite3_column_count(rows); i++)
			json_object_set_new(object, sqlite3_column_name(rows, i),
					    column_json(store, rows, i));
		json_array_append_new(array, object);
	}
	return database_check(store, error) ? json_incref(array) : nullptr;
}

json_t *load_records(struct store *store, const char *kind, GError **error)
{
	ROWS rows = query(store,
			  "SELECT kind, name, created, host, cpu, emulated, data FROM records "
			  "WHERE kind = ifnull(?, kind) ORDER BY rowid",
			  TEXT(kind));

	return rows_as_json(store, rows, error);
}

json_t *load_failures(struct store *store, GError **error)
{
	ROWS rows = query(store, "SELECT source, options, host, created, message FROM failures "
				 "ORDER BY rowid");

	return rows_as_json(store, rows, error);
}

static void write_field(sqlite3_stmt *rows, int column, FILE *stream)
{
	g_autofree char *field = nullptr;

	if (sqlite3_column_type(rows, column) == SQLITE_TEXT)
		field = text_csv((const char *)sqlite3_column_text(rows, column));
	fputs(field ? field : exact(column_real(rows, column)).text, stream);
}

static void write_table(struct store *store, const char *name, FILE *stream)
{
	g_autofree char *everything = g_strconcat("SELECT * FROM ", name, nullptr);
	ROWS rows = query(store, strcmp(name, "records") ? everything : record_values);
	int columns = sqlite3_column_count(rows);

	for (int i = 0; i < columns; i++)
		fprintf(stream, "%s%c", sqlite3_column_name(rows, i), i + 1 < columns ? ',' : '\n');
	while (next_row(store, rows)) {
		for (int i = 0; i < columns; i++) {
			write_field(rows, i, stream);
			fputc(i + 1 < columns ? ',' : '\n', stream);
		}
	}
}

static void add_members(json_t *names, const json_t *rows)
{
	const char *name;
	json_t *row, *value;
	size_t i;

	json_array_foreach(rows, i, row)
		json_object_foreach(row, name, value)
			json_object_set(names, name, value);
}

static void add_value(struct table *table, const json_t *value)
{
	if (json_is_string(value)) {
		table_cell(table, "%s", json_string_value(value));
	} else if (!value || json_is_null(value) || json_is_number(value)) {
		table_number(table, json_is_number(value) ? json_number_value(value) : NAN);
	} else {
		char *nested = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);

		table_cell(table, "%s", nested);
		free(nested);
	}
}

static const json_t *rows_of(const json_t *record, const char *key)
{
	return json_object_get(json_object_get(record, "data"), key);
}

static void add_rows(struct table *table, const json_t *record, size_t number, const char *key,
		     json_t *names)
{
	const json_t *row, *first;
	const char *name;
	size_t i;

	json_array_foreach(rows_of(record, key), i, row) {
		table_number(table, number);
		add_value(table, json_object_get(record, "name"));
		add_value(table, json_object_get(record, "cpu"));
		add_value(table, json_object_get(record, "emulated"));
		json_object_foreach(names, name, first)
			add_value(table, json_object_get(row, name));
	}
}

/* Each member of any row is a column. */
static bool write_record_table(const json_t *records, const char *key, FILE *stream)
{
	OWNED(table) table = table_new(">record|subject|cpu|emulated");
	json_auto_t *names = json_object();
	const json_t *record, *first;
	const char *name;
	size_t i;

	json_array_foreach(records, i, record)
		add_members(names, rows_of(record, key));
	if (!json_object_size(names))
		return false;
	json_object_foreach(names, name, first)
		table_column(table, name, json_is_number(first));
	json_array_foreach(records, i, record)
		add_rows(table, record, i + 1, key, names);
	table_print_csv(table, stream);
	return true;
}

static bool reject_table(struct store *store, const char *name, GError **error)
{
	ROWS rows = query(store, "SELECT DISTINCT kind || '.' || key FROM records, json_each(data) "
				 "WHERE type = 'array' AND json_type(value, '$[0]') = 'object'");
	g_autofree char *plain = g_strjoinv(", ", (char **)plain_tables);
	g_autoptr(GString) list = g_string_new(plain);

	while (next_row(store, rows))
		g_string_append_printf(list, ", %s", column_text(rows, 0));
	return database_check(store, error) &&
	       reject(error, "there is no table '%s'; choose from %s", name, list->str);
}

bool load_table_as_csv(struct store *store, const char *name, FILE *stream, GError **error)
{
	g_auto(GStrv) parts = g_strsplit(name, ".", 2);
	json_auto_t *records = nullptr;

	if (g_strv_contains(plain_tables, name)) {
		write_table(store, name, stream);
		return database_check(store, error);
	}
	if (g_strv_length(parts) != 2)
		return reject_table(store, name, error);
	records = load_records(store, parts[0], error);
	return records &&
	       (write_record_table(records, parts[1], stream) || reject_table(store, name, error));
}
