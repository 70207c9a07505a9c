// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/store.h"

#include "user/results/arrays.h"
#include "user/results/digest.h"

#include <stdlib.h>

#define NOW "strftime('%Y-%m-%dT%H:%M:%fZ')"
#define NEW_UUID "lower(hex(randomblob(16)))"

static int64_t insert_run(struct store *store, const struct digest *digest, const char *point)
{
	const struct measurement *run = digest->run;
	g_autofree char *options = measurement_options(run, nullptr);

	if (point)
		execute(store, "DELETE FROM runs WHERE " SAME_POINT, TEXT(point), TEXT(options),
			TEXT(run->source), TEXT(run->backend), TEXT(run->machine.cpu),
			INTEGER(run->machine.emulated));
	return execute(store,
		       "INSERT INTO runs VALUES (NULL, " NEW_UUID ", " NOW
		       ", ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
		       "?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING run",
		       TEXT(PMCBENCH_VERSION), TEXT(point), TEXT(options), TEXT(run->workload),
		       TEXT(run->source), TEXT(run->backend), TEXT(run->conditions),
		       TEXT(run->machine.host), TEXT(run->machine.kernel), TEXT(run->machine.cpu),
		       INTEGER(run->machine.cpu_number), INTEGER(run->machine.emulated),
		       TEXT(run->compiler), TEXT(run->flags), TEXT(run->image_hash),
		       TEXT(run->input), TEXT(run->input_hash), TEXT(sampling_names[run->per]),
		       INTEGER(run->isolated), INTEGER(run->first_operation),
		       INTEGER(run->operations), INTEGER(run->copies), INTEGER(run->repeats),
		       INTEGER(run->sample_count), REAL(run->joules), INTEGER(run->objectives),
		       INTEGER(digest->outcomes[OUTCOME_REJECTED]),
		       INTEGER(digest->outcomes[OUTCOME_INSERTED]),
		       INTEGER(digest->outcomes[OUTCOME_REPLACED]), INTEGER(digest->size));
}

static void insert_event(struct store *store, const struct digest *digest,
			 const struct measurement *run, size_t position)
{
	const struct series *series = &run->series[position];
	const struct statistics *figures = &digest->statistics[position];
	int64_t id = digest->id;

	execute(store,
		"INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		INTEGER(id), INTEGER(position), TEXT(series->name), TEXT(series->canonical),
		TEXT(series->unit), TEXT(series->encoding), REAL(series->scale),
		REAL(series->overhead), INTEGER(series->repeats), INTEGER(figures->gaps),
		REAL(figures->total), REAL(figures->mean), REAL(figures->min), REAL(figures->q1),
		REAL(figures->median), REAL(figures->q3), REAL(figures->p99), REAL(figures->max));
	array_write(store, &(struct array){ id, "repeat_totals", series->name, ELEMENT_REAL },
		    series->repeat_totals, series->repeats);
	array_write(store, &(struct array){ id, "values", series->name, ELEMENT_REAL },
		    series->values, run->sample_count);
	array_write(store, &(struct array){ id, "raw", series->name, ELEMENT_RAW }, series->raw,
		    series->repeats * run->sample_count);
}

static void insert_generations(struct store *store, int64_t id, const struct measurement *run)
{
	for (size_t i = 0; i < run->generation_count; i++) {
		const struct generation_outcome *generation = &run->generations[i];

		execute(store, "INSERT INTO generations VALUES (?, ?, ?, ?, ?, ?, ?)", INTEGER(id),
			INTEGER(i), INTEGER(generation->number),
			INTEGER(generation->outcomes[OUTCOME_REJECTED]),
			INTEGER(generation->outcomes[OUTCOME_INSERTED]),
			INTEGER(generation->outcomes[OUTCOME_REPLACED]), INTEGER(generation->size));
	}
}

bool store_add(struct store *store, const struct measurement *measurement, const char *point,
	       GError **error)
{
	OWNED(digest) digest = digest_new(measurement, &store->error);
	int64_t id;

	if (!database_check(store, error) || !store_begin(store, error))
		return false;
	id = digest->id = insert_run(store, digest, point);
	for (size_t i = 0; i < measurement->setting_count; i++)
		execute(store, "INSERT INTO settings VALUES (?, ?, ?)", INTEGER(id),
			TEXT(measurement->settings[i].name), TEXT(measurement->settings[i].value));
	for (size_t i = 0; i < measurement->series_count; i++)
		insert_event(store, digest, measurement, i);
	insert_generations(store, id, measurement);
	array_write(store, &(struct array){ id, "outcomes", "", ELEMENT_OUTCOME },
		    measurement->outcomes, measurement->sample_count);
	array_write(store, &(struct array){ id, "sizes", "", ELEMENT_SIZE }, measurement->sizes,
		    measurement->sample_count);
	execute(store,
		"DELETE FROM failures WHERE point = ?1 OR (options, source, host) = "
		"(SELECT options, source, host FROM runs WHERE run = ?2)",
		TEXT(point), INTEGER(id));
	return store_commit(store, error);
}

bool store_add_failure(struct store *store, const struct failure *failure, GError **error)
{
	g_autofree char *options =
		settings_as_options(failure->settings, failure->setting_count, nullptr);

	if (!store_begin(store, error))
		return false;
	execute(store, "INSERT INTO failures VALUES (" NOW ", ?, ?, ?, ?, ?)", TEXT(failure->point),
		TEXT(g_get_host_name()), TEXT(failure->source), TEXT(options),
		TEXT(failure->message));
	return store_commit(store, error);
}

bool store_add_record(struct store *store, const struct record *record, GError **error)
{
	const struct machine *machine = record->machine;
	char *data;

	if (!store_begin(store, error))
		return false;
	data = json_dumps(record->data, JSON_COMPACT | JSON_ENCODE_ANY);
	execute(store, "INSERT INTO records VALUES (" NEW_UUID ", " NOW ", ?, ?, ?, ?, ?, ?, ?, ?)",
		TEXT(PMCBENCH_VERSION), TEXT(record->kind), TEXT(record->name), TEXT(machine->host),
		TEXT(machine->kernel), TEXT(machine->cpu), INTEGER(machine->emulated), TEXT(data));
	free(data);
	return store_commit(store, error);
}
