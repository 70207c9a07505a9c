// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/load.h"

#include "user/results/arrays.h"

#define MANY_GENERATIONS 10000
#define LARGEST_COUNT (UINT64_C(1) << 48)

/* Hands out the columns of a row from left to right. */
struct columns {
	struct store *store;
	sqlite3_stmt *rows;
	int next;
};

static const char *take_text(struct columns *row)
{
	return column_text(row->rows, row->next++);
}

static double take_real(struct columns *row)
{
	return column_real(row->rows, row->next++);
}

static uint64_t take_count(struct columns *row)
{
	uint64_t count = sqlite3_column_int64(row->rows, row->next++);

	if (count <= LARGEST_COUNT)
		return count;
	database_damaged(row->store, "a count is out of range");
	return 0;
}

static void take_outcomes(struct columns *row, uint64_t outcomes[OUTCOMES])
{
	for (int i = 0; i < OUTCOMES; i++)
		outcomes[i] = take_count(row);
}

static enum sampling take_sampling(struct columns *row)
{
	const char *name = take_text(row);
	enum sampling per = PER_RUN;

	while (per > PER_INSERT && g_strcmp0(name, sampling_names[per]))
		per--;
	return per;
}

static const char run_query[] =
	"SELECT run, workload, source, backend, conditions, host, kernel, cpu, cpu_number, "
	"emulated, compiler, flags, image_hash, input, input_hash, per, isolated, first_operation, "
	"operations, copies, repeats, samples, joules, objectives, rejected, inserted, replaced, "
	"size FROM runs ORDER BY run";

static struct digest *take_run(struct columns *row)
{
	struct digest *digest = g_new0(struct digest, 1);
	struct measurement *run = digest->run = g_new0(struct measurement, 1);

	digest->id = take_count(row);
	run->workload = take_text(row);
	run->source = take_text(row);
	run->backend = take_text(row);
	run->conditions = take_text(row);
	run->machine.host = take_text(row);
	run->machine.kernel = take_text(row);
	run->machine.cpu = take_text(row);
	run->machine.cpu_number = take_count(row);
	run->machine.emulated = take_count(row);
	run->compiler = take_text(row);
	run->flags = take_text(row);
	run->image_hash = take_text(row);
	run->input = take_text(row);
	run->input_hash = take_text(row);
	run->per = take_sampling(row);
	run->isolated = take_count(row);
	run->first_operation = take_count(row);
	run->operations = take_count(row);
	run->copies = take_count(row);
	run->repeats = take_count(row);
	run->sample_count = take_count(row);
	run->joules = take_real(row);
	run->objectives = take_count(row);
	take_outcomes(row, digest->outcomes);
	digest->size = take_count(row);
	return digest;
}

static void read_settings(struct store *store, struct digest *digest)
{
	ROWS rows = query(store, "SELECT name, value FROM settings WHERE run = ? ORDER BY name",
			  INTEGER(digest->id));
	struct measurement *run = digest->run;

	while (next_row(store, rows)) {
		run->settings = g_renew(struct setting, run->settings, run->setting_count + 1);
		run->settings[run->setting_count++] =
			(struct setting){ column_text(rows, 0), column_text(rows, 1) };
	}
}

static void take_event(struct columns *row, struct series *series, struct statistics *figures)
{
	double *const reals[] = { &series->scale,   &series->overhead, &figures->total,
				  &figures->mean,   &figures->min,     &figures->q1,
				  &figures->median, &figures->q3,      &figures->p99,
				  &figures->max };

	*series = (struct series){ .name = take_text(row) };
	series->canonical = take_text(row);
	series->unit = take_text(row);
	series->encoding = take_text(row);
	series->repeats = take_count(row);
	figures->gaps = take_count(row);
	for (size_t i = 0; i < G_N_ELEMENTS(reals); i++)
		*reals[i] = take_real(row);
}

static void read_events(struct store *store, struct digest *digest)
{
	ROWS rows = query(store,
			  "SELECT event, portable_name, ifnull(unit, ''), encoding, raw_repeats, "
			  "gaps, scale, overhead, total, mean, min, q1, median, q3, p99, max "
			  "FROM events WHERE run = ? ORDER BY position",
			  INTEGER(digest->id));
	struct measurement *run = digest->run;

	while (next_row(store, rows)) {
		size_t last = run->series_count++;
		struct series *series;

		run->series = g_renew(struct series, run->series, last + 1);
		digest->statistics = g_renew(struct statistics, digest->statistics, last + 1);
		series = &run->series[last];
		take_event(&(struct columns){ store, rows }, series, &digest->statistics[last]);
		series->repeat_totals = array_read(
			store,
			&(struct array){ digest->id, "repeat_totals", series->name, ELEMENT_REAL },
			0, series->repeats);
	}
}

static void read_runs(struct store *store, GPtrArray *digests)
{
	ROWS rows = query(store, run_query);

	while (next_row(store, rows)) {
		struct digest *digest = take_run(&(struct columns){ store, rows });

		g_ptr_array_add(digests, digest);
		read_settings(store, digest);
		read_events(store, digest);
	}
}

GPtrArray *load_digests(struct store *store, GError **error)
{
	g_autoptr(GPtrArray) digests = digest_array_new();

	read_runs(store, digests);
	return database_check(store, error) ? g_steal_pointer(&digests) : nullptr;
}

static void read_generations(struct store *store, int64_t id, struct measurement *run)
{
	ROWS rows = query(store,
			  "SELECT generation, rejected, inserted, replaced, size FROM generations "
			  "WHERE run = ? ORDER BY position",
			  INTEGER(id));
	size_t count =
		execute(store, "SELECT count(*) FROM generations WHERE run = ?", INTEGER(id));

	if (count)
		run->generations = allocate_array(count, sizeof(*run->generations), "generations",
						  &store->error);
	while (run->generation_count < count && next_row(store, rows)) {
		struct generation_outcome *generation = &run->generations[run->generation_count++];
		struct columns row = { store, rows };

		generation->number = take_count(&row);
		take_outcomes(&row, generation->outcomes);
		generation->size = take_count(&row);
	}
}

static struct measurement *load_generations(struct store *store, const struct digest *digest,
					    GError **error)
{
	OWNED(measurement) run = measurement_outline(digest->run);

	read_generations(store, digest->id, run);
	return database_check(store, error) ? g_steal_pointer(&run) : nullptr;
}

static void read_outcomes(struct store *store, int64_t id, struct measurement *run, size_t first)
{
	g_free(run->outcomes);
	g_free(run->sizes);
	run->outcomes = array_read(store, &(struct array){ id, "outcomes", "", ELEMENT_OUTCOME },
				   first, run->sample_count);
	run->sizes = array_read(store, &(struct array){ id, "sizes", "", ELEMENT_SIZE }, first,
				run->sample_count);
	for (size_t i = 0; run->outcomes && i < run->sample_count; i++)
		if (run->outcomes[i] >= OUTCOMES)
			database_damaged(store, "an outcome is unknown");
}

/* Fills the sample arrays of @run with ->sample_count samples, starting at @first. */
static void read_samples(struct store *store, int64_t id, const char *event,
			 struct measurement *run, size_t first)
{
	if (run->objectives && run->per == PER_INSERT)
		read_outcomes(store, id, run, first);
	for (size_t i = 0; i < run->series_count; i++) {
		struct series *series = &run->series[i];

		if (event && series != measurement_series(run, event))
			continue;
		g_free(series->values);
		series->values = array_read(
			store, &(struct array){ id, "values", series->name, ELEMENT_REAL }, first,
			run->sample_count);
	}
}

/* A report asks again for each event, and millions of rows take seconds to read. */
static void recall_generations(struct store *store, int64_t id, struct measurement *run)
{
	GBytes *kept = g_hash_table_lookup(store->generations, GSIZE_TO_POINTER(id));
	size_t size;

	if (kept) {
		run->generations = g_bytes_unref_to_data(g_bytes_ref(kept), &size);
		run->generation_count = size / sizeof(*run->generations);
		return;
	}
	read_generations(store, id, run);
	size = run->generation_count * sizeof(*run->generations);
	if (!store->error && run->generation_count > MANY_GENERATIONS)
		g_hash_table_insert(store->generations, GSIZE_TO_POINTER(id),
				    g_bytes_new(run->generations, size));
}

struct measurement *load_samples(struct store *store, const struct digest *digest,
				 const char *event, GError **error)
{
	OWNED(measurement) run = measurement_outline(digest->run);

	recall_generations(store, digest->id, run);
	read_samples(store, digest->id, event, run, 0);
	return database_check(store, error) ? g_steal_pointer(&run) : nullptr;
}

bool load_raw(struct store *store, const struct digest *digest, const struct series *series,
	      raw_visitor *visit, void *context, GError **error)
{
	const struct array array = { digest->id, "raw", series->name, ELEMENT_RAW };
	size_t count = series->repeats * digest->run->sample_count;

	for (size_t first = 0; first < count && !store->error; first += CHUNK_LENGTH) {
		size_t length = MIN(count - first, CHUNK_LENGTH);
		g_autofree uint64_t *raw = array_read(store, &array, first, length);

		if (raw)
			visit(raw, length, first, context);
	}
	return database_check(store, error);
}

bool load_slices(struct store *store, const struct digest *digest, const char *event,
		 slice_visitor *visit, void *context, GError **error)
{
	OWNED(measurement) slice = load_generations(store, digest, error);
	size_t count = digest->run->sample_count;

	for (size_t first = 0; slice && first < count; first += CHUNK_LENGTH) {
		slice->sample_count = MIN(count - first, CHUNK_LENGTH);
		read_samples(store, digest->id, event, slice, first);
		if (!database_check(store, error) || !visit(slice, first, context, error))
			return false;
	}
	return slice;
}
