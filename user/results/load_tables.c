// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/base/text.h"
#include "user/results/database.h"
#include "user/results/json.h"
#include "user/results/load.h"

#include <string.h>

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
	data = json_loads(text, JSON_DECODE_ANY, NULL);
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
	return database_check(store, error) ? json_incref(array) : NULL;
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
	g_autofree char *field = NULL;

	if (sqlite3_column_type(rows, column) == SQLITE_TEXT)
		field = text_csv((const char *)sqlite3_column_text(rows, column));
	fputs(field ? field : exact(column_real(rows, column)).text, stream);
}

static void write_table(struct store *store, const char *name, FILE *stream)
{
	g_autofree char *everything = g_strconcat("SELECT * FROM ", name, NULL);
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

bool load_table_as_csv(struct store *store, const char *name, FILE *stream, GError **error)
{
	static const char *const names[] = { "summary",	    "runs",	"settings", "events",
					     "generations", "failures", "records",  NULL };
	g_autofree char *list = g_strjoinv(", ", (char **)names);

	if (!g_strv_contains(names, name))
		return reject(error, "there is no table '%s'; choose from %s", name, list);
	write_table(store, name, stream);
	return database_check(store, error);
}
