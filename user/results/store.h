/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* The results file, an SQLite database that docs/results.md describes: opening it and adding to it.
 */
#pragma once

#include "user/base/error.h"
#include "user/job/measurement.h"

#include <jansson.h>

enum store_access {
	STORE_READ,
	STORE_WRITE,
};

struct store;

/*
 * Refuses, untouched, a file that is not ours or is newer. For writing the file may be missing: it
 * appears with the first addition, so that a failed run leaves nothing behind.
 */
struct store *store_open(const char *path, enum store_access access, GError **error);
/* Drops an uncommitted batch. */
void store_free(struct store *store);
DEFINE_OWNED(store)

/*
 * Each addition is a transaction, unless it lies between these two. A batch keeps other writers
 * waiting, so measure first. After any error the whole batch is gone.
 */
bool store_begin(struct store *store, GError **error);
bool store_commit(struct store *store, GError **error);

/*
 * @point, if not null, is a sweep's key for the measurement. It then replaces the sweep point that
 * has the same workload, settings, backend and CPU model, and any failure to measure it.
 */
bool store_add(struct store *store, const struct measurement *measurement, const char *point,
	       GError **error);

/* Sets @found if @point was measured. A failure does not count. */
bool store_contains(struct store *store, const char *point, bool *found, GError **error);

struct failure {
	const char *point; /* may be null */
	const char *source;
	size_t setting_count;
	struct setting *settings;
	const char *message;
};

bool store_add_failure(struct store *store, const struct failure *failure, GError **error);

/* A result of any other shape. Export and merge carry it along, knowing nothing of ->data. */
struct record {
	const char *kind; /* the command that made it, such as "stat" */
	const char *name; /* of what was measured */
	const struct machine *machine;
	const json_t *data;
};

bool store_add_record(struct store *store, const struct record *record, GError **error);

/* Adds, all or nothing, what the files at @paths hold and @store lacks, and counts it in @added. */
bool store_merge(struct store *store, char *const *paths, size_t *added, GError **error);
