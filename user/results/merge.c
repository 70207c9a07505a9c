// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/base/output.h"
#include "user/results/database.h"

/* Each has the run as its first column. */
static const char *const tables_of_a_run[] = { "settings", "events", "generations", "arrays" };

static char *insertion(const char *table, int columns)
{
	GString *sql = g_string_new(nullptr);

	g_string_printf(sql, "INSERT INTO %s VALUES (?", table);
	for (int i = 1; i < columns; i++)
		g_string_append(sql, ", ?");
	return g_string_free(g_string_append_c(sql, ')'), false);
}

/* Executes @sql on the current row of @rows, with @first, if given, as its first column. */
static int64_t apply_to_row(struct store *store, const char *sql, sqlite3_stmt *rows,
			    const struct parameter *first)
{
	sqlite3_stmt *statement = first ? query(store, sql, *first) : query(store, sql);

	for (int i = first ? 1 : 0; i < sqlite3_bind_parameter_count(statement); i++)
		sqlite3_bind_value(statement, i + 1, sqlite3_column_value(rows, i));
	return database_finish(store, statement);
}

static void copy_rows(struct store *store, struct store *source, const char *table,
		      sqlite3_stmt *rows, const struct parameter *first)
{
	g_autofree char *sql = insertion(table, sqlite3_column_count(rows));

	while (!store->error && next_row(source, rows))
		apply_to_row(store, sql, rows, first);
}

static void copy_run(struct store *store, struct store *source, int64_t run)
{
	ROWS head = query(source, "SELECT * FROM runs WHERE run = ?", INTEGER(run));
	struct parameter unnumbered = TEXT(nullptr), number = INTEGER(0);

	copy_rows(store, source, "runs", head, &unnumbered);
	number.integer = sqlite3_last_insert_rowid(store->connection);
	for (size_t i = 0; i < G_N_ELEMENTS(tables_of_a_run); i++) {
		g_autofree char *sql =
			g_strdup_printf("SELECT * FROM %s WHERE run = ?", tables_of_a_run[i]);
		ROWS rows = query(source, sql, INTEGER(run));

		copy_rows(store, source, tables_of_a_run[i], rows, &number);
	}
}

/* Of two runs of one sweep point the later stays, as it does within a sweep. */
static size_t merge_runs(struct store *store, struct store *source)
{
	ROWS runs = query(
		source, "SELECT point, options, source, backend, cpu, emulated, created, uuid, run "
			"FROM runs ORDER BY run");
	size_t added = 0;

	while (!store->error && next_row(source, runs)) {
		if (apply_to_row(store, "SELECT 1 FROM runs WHERE uuid = ?8", runs, nullptr) ||
		    apply_to_row(store, "SELECT 1 FROM runs WHERE created >= ?7 AND " SAME_POINT,
				 runs, nullptr))
			continue;
		apply_to_row(store, "DELETE FROM runs WHERE " SAME_POINT, runs, nullptr);
		copy_run(store, source, sqlite3_column_int64(runs, sqlite3_column_count(runs) - 1));
		added++;
	}
	return added;
}

/* @known is a query over the leading columns of @table that finds a row not worth copying. */
static size_t merge_table(struct store *store, struct store *source, const char *table,
			  const char *known)
{
	g_autofree char *selection = g_strdup_printf("SELECT * FROM %s ORDER BY rowid", table);
	ROWS rows = query(source, selection);
	g_autofree char *sql = insertion(table, sqlite3_column_count(rows));
	size_t added = 0;

	while (!store->error && next_row(source, rows)) {
		if (apply_to_row(store, known, rows, nullptr))
			continue;
		apply_to_row(store, sql, rows, nullptr);
		added++;
	}
	return added;
}

static size_t merge_file(struct store *store, const char *path)
{
	OWNED(store) source = store_open(path, STORE_READ, &store->error);
	size_t added;

	if (!source)
		return 0;
	execute(source, "BEGIN");
	added = merge_runs(store, source);
	added += merge_table(store, source, "records", "SELECT 1 FROM records WHERE uuid = ?");
	merge_table(store, source, "failures",
		    "SELECT 1 FROM failures "
		    "WHERE created >= ?1 AND host = ?3 AND source = ?4 AND options = ?5");
	database_check(source, store->error ? nullptr : &store->error);
	return added;
}

bool store_merge(struct store *store, char *const *paths, size_t *added, GError **error)
{
	if (!store_begin(store, error))
		return false;
	*added = 0;
	for (; *paths && !store->error; paths++)
		if (!same_regular_file(store->path, *paths))
			*added += merge_file(store, *paths);
	execute(store, "DELETE FROM failures WHERE point IN (SELECT point FROM runs) OR EXISTS ("
		       "SELECT 1 FROM runs WHERE (options, source, host) = (failures.options, "
		       "failures.source, failures.host) AND created >= failures.created)");
	return store_commit(store, error);
}
