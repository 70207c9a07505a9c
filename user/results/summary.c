// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/summary.h"

#include "user/base/text.h"
#include "user/results/json.h"
#include "user/results/summary_table.h"

#include <math.h>

struct summary {
	FILE *stream;
	enum summary_format format;
	size_t count;
	GPtrArray *digests; /* a table waits for them all */
	json_t *machine;    /* of the first result */
	json_t *attached;
};

struct summary *summary_new(FILE *stream, enum summary_format format)
{
	struct summary *summary = g_new(struct summary, 1);

	*summary = (struct summary){ stream, format, .digests = digest_array_new(),
				     .attached = json_object() };
	return summary;
}

void summary_free(struct summary *summary)
{
	g_ptr_array_unref(summary->digests);
	json_decref(summary->machine);
	json_decref(summary->attached);
	g_free(summary);
}

static json_t *machine_json(const struct measurement *run)
{
	return json_pack("{so so sb so so si so}", "backend", json_text(run->backend), "cpu",
			 json_text(run->machine.cpu), "emulated", run->machine.emulated, "host",
			 json_text(run->machine.host), "kernel", json_text(run->machine.kernel),
			 "cpu_number", run->machine.cpu_number, "conditions",
			 json_text(run->conditions));
}

static json_t *event_json(const struct measurement *run, const struct series *series,
			  const struct statistics *figures)
{
	json_t *event =
		json_pack("{so so so so so so so}", "overhead", json_figure(series->overhead),
			  "total", json_figure(figures->total), "mean", json_figure(figures->mean),
			  "min", json_figure(figures->min), "median", json_figure(figures->median),
			  "p99", json_figure(figures->p99), "max", json_figure(figures->max));

	if (run->copies)
		json_object_set_new(event, "per_copy", json_figure(figures->median / run->copies));
	if (figures->gaps)
		json_object_set_new(event, "gaps", json_integer(figures->gaps));
	if (series->unit && *series->unit)
		json_object_set_new(event, "unit", json_text(series->unit));
	return event;
}

static json_t *archive_json(const struct digest *digest)
{
	json_t *archive = json_pack("{si}", "objectives", digest->run->objectives);

	for (int i = 0; i < OUTCOMES; i++)
		json_object_set_new(archive, outcome_names[i], json_integer(digest->outcomes[i]));
	json_object_set_new(archive, "size", json_integer(digest->size));
	return archive;
}

static json_t *result_json(const struct digest *digest)
{
	const struct measurement *run = digest->run;
	json_t *events = json_object(), *settings = json_object();
	json_t *result =
		json_pack("{so sI sI}", "workload", json_text(run->workload), "operations",
			  (json_int_t)run->operations, "repeats", (json_int_t)run->repeats);

	for (size_t i = 0; i < run->series_count; i++)
		json_object_set_new(events, run->series[i].name,
				    event_json(run, &run->series[i], &digest->statistics[i]));
	for (size_t i = 0; i < run->setting_count; i++)
		json_object_set_new(settings, run->settings[i].name,
				    json_text(run->settings[i].value));
	if (run->objectives)
		json_object_set_new(result, "archive", archive_json(digest));
	json_object_set_new(result, "events", events);
	if (run->copies)
		json_object_set_new(result, "copies", json_integer(run->copies));
	if (!isnan(run->joules))
		json_object_set_new(result, "joules", json_figure(run->joules));
	if (run->input)
		json_object_set_new(result, "input", json_text(run->input));
	json_object_set_new(result, "compiler", json_text(run->compiler));
	json_object_set_new(result, "flags", json_text(run->flags));
	json_object_set_new(result, "settings", settings);
	return result;
}

static void write_json(struct summary *summary, const struct digest *digest)
{
	json_auto_t *machine = machine_json(digest->run);
	json_auto_t *result = result_json(digest);

	if (summary->machine) {
		fputs(",\n  ", summary->stream);
	} else {
		summary->machine = json_incref(machine);
		fputs("{\"machine\": ", summary->stream);
		json_print(machine, summary->stream);
		fputs(",\n \"results\": [\n  ", summary->stream);
	}
	if (!json_equal(machine, summary->machine))
		json_object_set(result, "machine", machine);
	json_print(result, summary->stream);
}

static const char csv_header[] =
	"workload,event,operations,repeats,overhead,total,mean,min,median,p99,max,per_copy,gaps,"
	"objectives,rejected,inserted,replaced,size,joules,"
	"unit,backend,cpu,emulated,input,compiler,flags,options\n";

static void write_csv_texts(FILE *stream, const char *const *texts, size_t count, char end)
{
	for (size_t i = 0; i < count; i++) {
		g_autofree char *field = text_csv(texts[i] ? texts[i] : "");

		fprintf(stream, "%s%c", field, i + 1 < count ? ',' : end);
	}
}

static void write_csv_row(FILE *stream, const struct digest *digest, size_t event)
{
	const struct measurement *run = digest->run;
	const struct series *series = &run->series[event];
	const struct statistics *figures = &digest->statistics[event];
	g_autofree char *options = measurement_options(run, nullptr);
	const char *names[] = { run->workload, series->name };
	const double counts[] = {
		run->operations,  run->repeats,
		series->overhead, figures->total,
		figures->mean,	  figures->min,
		figures->median,  figures->p99,
		figures->max,	  run->copies ? figures->median / run->copies : NAN,
		figures->gaps,
	};
	const double archive[] = { run->objectives, digest->outcomes[OUTCOME_REJECTED],
				   digest->outcomes[OUTCOME_INSERTED],
				   digest->outcomes[OUTCOME_REPLACED], digest->size };
	const char *origin[] = { series->unit,	   run->backend,
				 run->machine.cpu, run->machine.emulated ? "true" : "false",
				 run->input,	   run->compiler,
				 run->flags,	   options };

	write_csv_texts(stream, names, G_N_ELEMENTS(names), ',');
	for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
		fprintf(stream, "%s,", exact(counts[i]).text);
	for (size_t i = 0; i < G_N_ELEMENTS(archive); i++)
		fprintf(stream, "%s,", exact(run->objectives ? archive[i] : NAN).text);
	fprintf(stream, "%s,", exact(run->joules).text);
	write_csv_texts(stream, origin, G_N_ELEMENTS(origin), '\n');
}

void summary_add_digest(struct summary *summary, struct digest *digest)
{
	switch (summary->format) {
	case FORMAT_TABLE:
		g_ptr_array_add(summary->digests, digest);
		return;
	case FORMAT_CSV:
		if (!summary->count)
			fputs(csv_header, summary->stream);
		for (size_t i = 0; i < digest->run->series_count; i++)
			write_csv_row(summary->stream, digest, i);
		break;
	case FORMAT_JSON:
		write_json(summary, digest);
		break;
	}
	summary->count++;
	digest_free(digest);
}

bool summary_add(struct summary *summary, const struct measurement *measurement, GError **error)
{
	struct digest *digest = digest_new(measurement, error);

	if (digest)
		summary_add_digest(summary, digest);
	return digest;
}

void summary_attach(struct summary *summary, const char *name, json_t *value)
{
	json_object_set(summary->attached, name, value);
}

static void finish_json(const struct summary *summary)
{
	const char *name;
	json_t *value;

	fputs(summary->count ? "]" : "{\"machine\": null, \"results\": []", summary->stream);
	json_object_foreach(summary->attached, name, value) {
		fprintf(summary->stream, ",\n \"%s\": ", name);
		json_print(value, summary->stream);
	}
	fputs("}\n", summary->stream);
}

void summary_finish(struct summary *summary)
{
	switch (summary->format) {
	case FORMAT_TABLE:
		summary_print_table(summary->digests, summary->stream);
		break;
	case FORMAT_CSV:
		if (!summary->count)
			fputs(csv_header, summary->stream);
		break;
	case FORMAT_JSON:
		finish_json(summary);
		break;
	}
}
