// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/database.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PATIENCE_MS (10 * 60 * 1000) /* for another writer */

/* https://sqlite.org/fileformat.html, "The Database Header". Numbers are big-endian. */
struct file_header {
	char magic[16];
	char before_version[44];
	uint32_t user_version, incremental_vacuum, application_id;
};

static void note_failure(struct store *store)
{
	int code = sqlite3_errcode(store->connection);
	int cause = code == SQLITE_IOERR ? sqlite3_system_errno(store->connection) : 0;
	bool bad_file = code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR;

	if (!store->error)
		g_set_error(&store->error, PMC_ERROR, bad_file ? ERROR_INPUT : ERROR_FAILED,
			    "cannot use the results file '%s': %s", store->path,
			    cause ? g_strerror(cause) : sqlite3_errmsg(store->connection));
}

void database_damaged(struct store *store, const char *what)
{
	if (!store->error)
		g_set_error(&store->error, PMC_ERROR, ERROR_INPUT,
			    "the results file '%s' is damaged, or changed while in use: %s",
			    store->path, what);
}

static void run_script(struct store *store, const char *sql)
{
	if (!store->error && sqlite3_exec(store->connection, sql, nullptr, nullptr, nullptr))
		note_failure(store);
}

static int bind(sqlite3_stmt *statement, int index, const struct parameter *value)
{
	switch (value->type) {
	case SQLITE_INTEGER:
		return sqlite3_bind_int64(statement, index, value->integer);
	case SQLITE_FLOAT:
		return sqlite3_bind_double(statement, index, value->real);
	case SQLITE_TEXT:
		return sqlite3_bind_text(statement, index, value->bytes, -1, SQLITE_STATIC);
	default:
		return sqlite3_bind_blob(statement, index, value->bytes, value->integer,
					 SQLITE_STATIC);
	}
}

sqlite3_stmt *database_query(struct store *store, const char *sql,
			     const struct parameter *parameters)
{
	sqlite3_stmt *statement = g_hash_table_lookup(store->statements, sql);

	if (store->error)
		return nullptr;
	if (!statement) {
		if (sqlite3_prepare_v2(store->connection, sql, -1, &statement, nullptr)) {
			note_failure(store);
			return nullptr;
		}
		g_hash_table_insert(store->statements, g_strdup(sql), statement);
	}
	for (int i = 0; parameters[i].type; i++)
		if (bind(statement, i + 1, &parameters[i]))
			note_failure(store);
	return statement;
}

bool next_row(struct store *store, sqlite3_stmt *rows)
{
	int status = store->error ? SQLITE_DONE : sqlite3_step(rows);

	if (status != SQLITE_ROW && status != SQLITE_DONE)
		note_failure(store);
	return status == SQLITE_ROW;
}

void rows_release(sqlite3_stmt **rows)
{
	if (!*rows)
		return;
	sqlite3_reset(*rows);
	/* They point into the caller's memory. */
	sqlite3_clear_bindings(*rows);
}

int64_t database_finish(struct store *store, sqlite3_stmt *rows)
{
	int64_t first = next_row(store, rows) ? sqlite3_column_int64(rows, 0) : 0;

	rows_release(&rows);
	return first;
}

const char *column_text(sqlite3_stmt *rows, int column)
{
	return g_intern_string((const char *)sqlite3_column_text(rows, column));
}

double column_real(sqlite3_stmt *rows, int column)
{
	if (sqlite3_column_type(rows, column) == SQLITE_NULL)
		return NAN;
	return sqlite3_column_double(rows, column);
}

static void disconnect(struct store *store)
{
	struct stat file;

	g_hash_table_remove_all(store->statements);
	sqlite3_close(g_steal_pointer(&store->connection));
	if (store->created && !lstat(store->path, &file) && !file.st_size)
		unlink(store->path);
	store->created = false;
	store->depth = 0;
}

bool database_check(struct store *store, GError **error)
{
	if (!store->error)
		return true;
	if (store->depth)
		sqlite3_exec(store->connection, "ROLLBACK", nullptr, nullptr, nullptr);
	store->depth = 0;
	g_propagate_error(error, g_steal_pointer(&store->error));
	return false;
}

static bool check_identity(const char *path, uint32_t application, uint32_t version, GError **error)
{
	if (application != APPLICATION_ID)
		return reject(error, "'%s' is not a pmcbench results file; choose another name",
			      path);
	if (version > FORMAT_VERSION)
		return reject(
			error,
			"'%s' is a version %u results file, newer than this pmcctl (version %d); update pmcbench",
			path, version, FORMAT_VERSION);
	return true;
}

/*
 * SQLite may repair or checkpoint what it opens, so others' files must not reach it. A first
 * transaction that was killed leaves a journal and no header, and SQLite undoes that.
 */
static bool check_header(const char *path, GError **error)
{
	g_autofree char *journal = g_strconcat(path, "-journal", nullptr);
	struct file_header header = {};
	FILE *file = fopen(path, "re");
	size_t length;

	if (!file)
		return reject(error, "cannot read '%s': %s", path, g_strerror(errno));
	length = fread(&header, 1, sizeof(header), file);
	fclose(file);
	if (!length || (!header.magic[0] && !access(journal, F_OK)))
		return true;
	return check_identity(path, GUINT32_FROM_BE(header.application_id),
			      GUINT32_FROM_BE(header.user_version), error);
}

/*
 * The rollback journal works on NFS, as a write-ahead log does not, and leaves a single file.
 * Readers also ask to write, to undo what a killed writer left.
 */
static void connect_to(struct store *store, const char *name)
{
	if (sqlite3_open_v2(name, &store->connection,
			    SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX,
			    nullptr))
		note_failure(store);
	sqlite3_busy_timeout(store->connection, PATIENCE_MS);
	run_script(store, "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL;"
			  "PRAGMA secure_delete = OFF; PRAGMA trusted_schema = OFF");
}

static void create_tables(struct store *store)
{
	g_autofree char *identity =
		g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
				APPLICATION_ID, FORMAT_VERSION);

	run_script(store, identity);
	run_script(store, results_schema);
}

static void connect_to_file(struct store *store)
{
	/* So that ":memory:" and "file:x" are files like any other. */
	g_autofree char *name = g_strconcat(*store->path == '/' ? "" : "./", store->path, nullptr);

	store->created = access(store->path, F_OK) != 0;
	if (store->created || check_header(store->path, &store->error))
		connect_to(store, name);
}

/* True for an empty file; else it checks whose file this is. */
static bool is_blank(struct store *store)
{
	bool blank = !execute(store, "SELECT count(*) FROM sqlite_schema");
	int64_t application = execute(store, "PRAGMA application_id");
	int64_t version = execute(store, "PRAGMA user_version");

	if (!blank && !store->error)
		check_identity(store->path, application, version, &store->error);
	return blank;
}

static bool check_path(const char *path, enum store_access mode, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	struct stat file;
	bool exists = !stat(path, &file);

	if (!*path || !strcmp(path, "-") || (exists && !S_ISREG(file.st_mode)))
		return reject(error, "a results file must be a regular file, and '%s' is not",
			      path);
	if (!exists && (mode == STORE_READ || errno != ENOENT))
		return reject(error, "cannot open '%s': %s", path, g_strerror(errno));
	if (mode == STORE_WRITE && (access(folder, W_OK) || (exists && access(path, W_OK))))
		return reject(error, "cannot write '%s': %s", path, g_strerror(errno));
	return true;
}

static void finalize(void *statement)
{
	sqlite3_finalize(statement);
}

static void unref_bytes(void *bytes)
{
	g_bytes_unref(bytes);
}

struct store *store_open(const char *path, enum store_access access, GError **error)
{
	OWNED(store) store = g_new0(struct store, 1);

	store->path = g_strdup(path);
	store->statements = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, finalize);
	store->generations = g_hash_table_new_full(nullptr, nullptr, nullptr, unref_bytes);
	if (!check_path(path, access, error))
		return nullptr;
	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return g_steal_pointer(&store);
	connect_to_file(store);
	if (is_blank(store) && access == STORE_READ && !store->error) {
		disconnect(store);
		connect_to(store, ":memory:");
		create_tables(store);
	}
	return database_check(store, error) ? g_steal_pointer(&store) : nullptr;
}

void store_free(struct store *store)
{
	disconnect(store);
	g_hash_table_unref(store->statements);
	g_hash_table_unref(store->generations);
	g_clear_error(&store->error);
	g_free(store->path);
	g_free(store);
}

bool store_begin(struct store *store, GError **error)
{
	if (store->depth++)
		return true;
	if (!store->connection)
		connect_to_file(store);
	run_script(store, "BEGIN IMMEDIATE");
	if (is_blank(store))
		create_tables(store);
	return database_check(store, error);
}

bool store_commit(struct store *store, GError **error)
{
	int moved = false;

	sqlite3_file_control(store->connection, nullptr, SQLITE_FCNTL_HAS_MOVED, &moved);
	if (moved)
		database_damaged(store, "it was moved or deleted");
	if (store->depth <= 1)
		run_script(store, "COMMIT");
	if (!database_check(store, error))
		return false;
	store->depth--;
	return true;
}

bool store_contains(struct store *store, const char *point, bool *found, GError **error)
{
	if (!store->connection && !access(store->path, F_OK))
		connect_to_file(store);
	*found = store->connection && !is_blank(store) &&
		 execute(store, "SELECT 1 FROM runs WHERE point = ?", TEXT(point));
	return database_check(store, error);
}
