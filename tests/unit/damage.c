// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Whatever is edited into a results file, reading it gives a result or an error. */
#include "tests/unit/support/unit.h"
#include "user/report/report.h"
#include "user/results/database.h"
#include "user/results/export.h"

#include <unistd.h>

static const char *const values[] = { "NULL", "0", "-1", "1", "100000", "1e300", "''", "x'ff00'" };

static bool read_all(struct store *store, GError **error)
{
	FILE *nowhere = fopen("/dev/null", "we");
	OWNED(page) page = report_compose(store, "", &(struct report_options){}, nullptr, error);
	bool read = export_samples(store, nowhere, nullptr, nullptr);

	for (enum summary_format format = FORMAT_TABLE; format <= FORMAT_JSON; format++)
		read &= export_summary(store, format, nowhere, nullptr, nullptr);
	fclose(nowhere);
	return page && read;
}

/* Of the first run, so that it also differs from the second. */
static bool survives(struct store *store, const char *table, const char *column, const char *value)
{
	bool has_runs = !g_str_equal(table, "failures") && !g_str_equal(table, "records");
	g_autofree char *edit =
		g_strdup_printf("BEGIN; UPDATE OR IGNORE %s SET %s = %s WHERE %s", table, column,
				value, has_runs ? "run = 1" : "true");
	g_autoptr(GError) error = nullptr;
	bool read;

	sqlite3_exec(store->connection, edit, nullptr, nullptr, nullptr);
	read = read_all(store, &error);
	sqlite3_exec(store->connection, "ROLLBACK", nullptr, nullptr, nullptr);
	assert_true(!error || *error->message);
	return read;
}

static struct store *open_version_one(const char *path)
{
	g_autofree char *script = nullptr;
	sqlite3 *connection;

	assert_true(g_file_get_contents("tests/data/results-v1.sql", &script, nullptr, nullptr));
	assert_int_equal(sqlite3_open(path, &connection), SQLITE_OK);
	assert_int_equal(sqlite3_exec(connection, script, nullptr, nullptr, nullptr), SQLITE_OK);
	sqlite3_close(connection);
	return store_open(path, STORE_READ, nullptr);
}

static void no_edited_column_crashes_a_reader(void **state)
{
	g_autofree char *path = nullptr;
	int file = g_file_open_tmp(nullptr, &path, nullptr), rows, refused = 0;
	OWNED(store) store = open_version_one(path);
	char **cells;

	assert_true(read_all(store, nullptr));
	sqlite3_get_table(store->connection,
			  "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c "
			  "WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'",
			  &cells, &rows, nullptr, nullptr);
	for (int row = 1; row <= rows; row++)
		for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
			refused += !survives(store, cells[2 * row], cells[2 * row + 1], values[i]);
	assert_in_range(refused, 1, rows * G_N_ELEMENTS(values) / 2);
	sqlite3_free_table(cells);
	close(file);
	unlink(path);
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(no_edited_column_crashes_a_reader) };

	g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
	return cmocka_run_group_tests(tests, nullptr, nullptr);
}
