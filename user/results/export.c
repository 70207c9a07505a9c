// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/export.h"

#include "user/base/text.h"
#include "user/results/load.h"
#include "user/results/samples.h"
#include "user/results/study.h"

#include <string.h>

struct samples_export {
	struct samples_csv *csv;
	GPtrArray *labels; /* of the current run */
	struct observer *observer;
	double done, total;
};

static bool count_slice(const struct measurement *slice, size_t first [[maybe_unused]],
			void *histogram, GError **error [[maybe_unused]])
{
	struct spread spread = series_spread(slice, deciding_series(slice));

	histogram_add(histogram, spread.values, spread.count);
	return true;
}

static bool load_histograms(struct store *store, const GPtrArray *digests, GError **error)
{
	for_each(struct digest, digest, digests) {
		const struct series *series = deciding_series(digest->run);

		if (series && !load_slices(store, digest, series->name, count_slice,
					   &digest->histogram, error))
			return false;
	}
	return true;
}

static bool attach(struct summary *summary, const char *name, json_t *list,
		   struct observer *observer)
{
	if (json_array_size(list)) {
		summary_attach(summary, name, list);
		observer_notice(observer, "The file also holds %s (%zu); --table %s lists them",
				name, json_array_size(list), name);
	}
	json_decref(list);
	return list;
}

bool export_summary(struct store *store, enum summary_format format, FILE *stream,
		    struct observer *observer, GError **error)
{
	g_autoptr(GPtrArray) digests = load_digests(store, error);
	OWNED(summary) summary = summary_new(stream, format);

	if (format == FORMAT_JSON)
		observer = nullptr;
	if (!digests || !attach(summary, "failures", load_failures(store, error), observer) ||
	    !attach(summary, "records", load_records(store, nullptr, error), observer) ||
	    (format == FORMAT_TABLE && !load_histograms(store, digests, error)))
		return false;
	g_ptr_array_set_free_func(digests, nullptr);
	for_each(struct digest, digest, digests)
		summary_add_digest(summary, digest);
	summary_finish(summary);
	return true;
}

static GPtrArray *event_columns(const GPtrArray *digests)
{
	GPtrArray *names = g_ptr_array_new();

	for_each(const struct digest, digest, digests)
		for (size_t i = 0; i < digest->run->series_count; i++)
			if (!g_ptr_array_find(names, digest->run->series[i].name, nullptr))
				g_ptr_array_add(names, (void *)digest->run->series[i].name);
	g_ptr_array_add(names, nullptr);
	return names;
}

static GPtrArray *label_columns(const GPtrArray *digests)
{
	g_autoptr(GHashTable) workloads = g_hash_table_new(nullptr, nullptr);
	GPtrArray *names = varying_settings(digests);

	for_each(const struct digest, digest, digests)
		g_hash_table_add(workloads, (void *)digest->run->workload);
	if (g_hash_table_size(workloads) < digests->len)
		g_ptr_array_add(names, "run");
	g_ptr_array_add(names, nullptr);
	return names;
}

static void fill_labels(GPtrArray *labels, const GPtrArray *columns, const struct digest *digest)
{
	g_ptr_array_set_size(labels, 0);
	for (const char **name = (const char **)columns->pdata; *name; name++) {
		const char *value = measurement_setting(digest->run, *name);

		if (!strcmp(*name, "run"))
			value = interned("%" G_GINT64_FORMAT, digest->id);
		g_ptr_array_add(labels, (void *)(value ? value : ""));
	}
	g_ptr_array_add(labels, nullptr);
}

static bool write_slice(const struct measurement *slice, size_t first, void *context,
			GError **error)
{
	struct samples_export *export = context;

	samples_csv_add_slice(export->csv, slice, first,
			      (const char *const *)export->labels->pdata);
	export->done += slice->sample_count;
	return observer_progress(export->observer, "exporting", export->done / export->total,
				 error);
}

bool export_samples(struct store *store, FILE *stream, struct observer *observer, GError **error)
{
	g_autoptr(GPtrArray) digests = load_digests(store, error);
	g_autoptr(GPtrArray) events = digests ? event_columns(digests) : nullptr;
	g_autoptr(GPtrArray) columns = digests ? label_columns(digests) : nullptr;
	g_autoptr(GPtrArray) labels = g_ptr_array_new();
	struct samples_export export = { .labels = labels, .observer = observer };
	OWNED(samples_csv) csv = nullptr;

	if (!digests)
		return false;
	export.csv = csv = samples_csv_new(stream, (const char *const *)events->pdata,
					   (const char *const *)columns->pdata);
	for_each(const struct digest, digest, digests)
		export.total += digest->run->sample_count;
	for_each(const struct digest, digest, digests) {
		fill_labels(labels, columns, digest);
		if (!load_slices(store, digest, nullptr, write_slice, &export, error))
			return false;
	}
	return true;
}
