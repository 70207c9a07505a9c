// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/database.h"

/* Every later version must read this layout whole; tests/data/results-v1.sql pins it. */
const char results_schema[] =
	"CREATE TABLE runs (run INTEGER PRIMARY KEY AUTOINCREMENT, uuid TEXT NOT NULL UNIQUE,\n"
	" created TEXT NOT NULL, pmcctl TEXT NOT NULL, point TEXT, options TEXT NOT NULL,\n"
	" workload TEXT NOT NULL, source TEXT, backend TEXT NOT NULL, conditions TEXT,\n"
	" host TEXT, kernel TEXT, cpu TEXT NOT NULL, cpu_number INTEGER, emulated INTEGER,\n"
	" compiler TEXT, flags TEXT, image_hash TEXT, input TEXT, input_hash TEXT,\n"
	" per TEXT NOT NULL, isolated INTEGER, first_operation INTEGER, operations INTEGER,\n"
	" copies INTEGER, repeats INTEGER, samples INTEGER, joules REAL, objectives INTEGER,\n"
	" rejected INTEGER, inserted INTEGER, replaced INTEGER, size INTEGER);"
	"CREATE INDEX runs_by_point ON runs (point);"
	"CREATE INDEX runs_by_options ON runs (options, source);"

	"CREATE TABLE settings (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,\n"
	" name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (run, name)) WITHOUT ROWID;"

	"CREATE TABLE events (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,\n"
	" position INTEGER NOT NULL, event TEXT NOT NULL, portable_name TEXT, unit TEXT,\n"
	" encoding TEXT, scale REAL, overhead REAL, raw_repeats INTEGER, gaps INTEGER,\n"
	" total REAL, mean REAL, min REAL, q1 REAL, median REAL, q3 REAL, p99 REAL, max REAL,\n"
	" PRIMARY KEY (run, position)) WITHOUT ROWID;"

	"CREATE TABLE generations (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,\n"
	" position INTEGER NOT NULL, generation INTEGER, rejected INTEGER, inserted INTEGER,\n"
	" replaced INTEGER, size INTEGER, PRIMARY KEY (run, position)) WITHOUT ROWID;"

	"CREATE TABLE arrays (run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,\n"
	" name TEXT NOT NULL, event TEXT NOT NULL, first INTEGER NOT NULL, type TEXT NOT NULL,\n"
	" data BLOB NOT NULL, UNIQUE (run, name, event, first));"

	"CREATE TABLE failures (created TEXT NOT NULL, point TEXT, host TEXT NOT NULL,\n"
	" source TEXT NOT NULL, options TEXT NOT NULL, message TEXT NOT NULL,\n"
	" UNIQUE (options, source, host) ON CONFLICT REPLACE);"

	"CREATE TABLE records (uuid TEXT NOT NULL UNIQUE, created TEXT NOT NULL,\n"
	" pmcctl TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL, host TEXT, kernel TEXT,\n"
	" cpu TEXT, emulated INTEGER, data TEXT NOT NULL);"

	"CREATE VIEW summary AS SELECT run, workload, event, unit, operations, repeats, overhead,\n"
	" gaps, total, mean, min, q1, median, q3, p99, max, objectives, rejected, inserted,\n"
	" replaced, size, backend, cpu, emulated, input, options\n"
	" FROM runs JOIN events USING (run);";
