/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/*
 * The SQLite connection behind a store. The first error sticks and makes later calls do nothing,
 * so a sequence of statements is checked once, with database_check().
 */
#pragma once

#include "user/results/store.h"

#include <sqlite3.h>

#define APPLICATION_ID 0x504d4342 /* "PMCB" */
#define FORMAT_VERSION 1

/* Of runs: those of one sweep point, given its point, options, source, backend, cpu and emulated.
 */
#define SAME_POINT                                                                                 \
	"(point = ?1 OR (?1 NOTNULL AND point NOTNULL AND options = ?2 AND source IS ?3 AND "      \
	"backend = ?4 AND cpu = ?5 AND emulated = ?6))"

extern const char results_schema[];

struct store {
	char *path;
	sqlite3 *connection;	 /* null until the file exists */
	GHashTable *statements;	 /* prepared, by their SQL */
	GHashTable *generations; /* GBytes by run, for the long runs that load_samples() read */
	GError *error;
	unsigned int depth; /* of store_begin() */
	bool created;	    /* by this store */
};

struct parameter {
	int type; /* SQLITE_INTEGER and so on; 0 ends a list */
	int64_t integer;
	double real;
	const void *bytes;
};

#define INTEGER(value) { SQLITE_INTEGER, .integer = (value) }
#define REAL(value) { SQLITE_FLOAT, .real = (value) }
#define TEXT(value) { SQLITE_TEXT, .bytes = (value) }
#define BLOB(value, size) { SQLITE_BLOB, .integer = (size), .bytes = (value) }

/* A running query. Declare it ROWS, so that it lets go of the file at the end of its scope. */
#define ROWS [[gnu::cleanup(rows_release)]] sqlite3_stmt *
void rows_release(sqlite3_stmt **rows);

sqlite3_stmt *database_query(struct store *store, const char *sql,
			     const struct parameter *parameters);
#define query(store, sql, ...)                                                                     \
	database_query(store, sql, (const struct parameter[]){ __VA_ARGS__ __VA_OPT__(, ){} })
bool next_row(struct store *store, sqlite3_stmt *rows);

/* Runs @rows to its first row and gives that row's first column; 0 if there is none. */
int64_t database_finish(struct store *store, sqlite3_stmt *rows);
#define execute(store, ...) database_finish(store, query(store, __VA_ARGS__))

/* Interned, or null. */
const char *column_text(sqlite3_stmt *rows, int column);
/* Null is NaN. */
double column_real(sqlite3_stmt *rows, int column);

/* Records that the file does not hold what its version promises. */
void database_damaged(struct store *store, const char *what);

/* Hands over the error, if there was one, and then also rolls back. */
bool database_check(struct store *store, GError **error);
