// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/modelling.h"

#include "user/base/output.h"
#include "user/cli/jobs.h"
#include "user/cli/terminal.h"
#include "user/model/reuse/document.h"
#include "user/results/json.h"
#include "user/results/store.h"

#define MOST_REPEATS 1000

const struct option_spec modelling_machine_options[] = {
	{ "machine", "FILE", "Use a described machine (measure this one)", option_text,
	  MODELLING(request.machine) },
	{ "cores", "N", "The most cores to measure on (all)", option_count,
	  MODELLING(request.cores), 1 },
	{ "duration", "SECONDS", "How long to measure one core, and then all (2.5)", option_real,
	  MODELLING(request.seconds) },
	{ "save", "FILE", "Write the machine's description", option_text, MODELLING(description) },
	{},
};

const struct option_spec modelling_timing_options[] = {
	{ "backend", JOB_BACKENDS, "Where workloads are timed (PMCCTL_BACKEND, else user)",
	  job_parse_backend, MODELLING(job.backend) },
	{ "repeat", "N", "Replays, of which the fastest counts (3 to 50)", option_count,
	  MODELLING(job.repeats), 1, MOST_REPEATS },
	{},
};

const struct option_spec modelling_output_options[] = {
	{ "format", SUMMARY_FORMATS, "How to print the findings", option_choice,
	  MODELLING(format) },
	{ "output", "FILE", "Add the findings to this results file", option_text,
	  MODELLING(results), .letter = 'o' },
	{},
};

static GArray *choose_jobs(const struct invocation *invocation, const char *const *usual)
{
	struct job *shared = &((struct modelling_settings *)invocation->settings)->job;
	const char *backend = g_getenv("PMCCTL_BACKEND");
	GArray *jobs;
	struct job job;

	if (!shared->backend && !(backend && *backend))
		shared->backend = "user";
	jobs = jobs_named(invocation, shared);
	job = g_array_index(jobs, struct job, 0);
	if (invocation->operand_count || job.build.snippet || job_population_option(&job))
		return jobs;
	g_array_set_size(jobs, 0);
	for (; *usual; usual++) {
		job.workload = *usual;
		g_array_append_val(jobs, job);
	}
	return jobs;
}

static bool spares_inputs(const char *path, const struct model_request *request, const GArray *jobs,
			  GError **error)
{
	return jobs_spared(jobs, path, error) && output_spares(path, request->machine, error);
}

static void print_findings(const struct model *model, const json_t *document,
			   enum summary_format format)
{
	OWNED(table) table = model_main_table(model, document);
	bool started = false;

	if (format == FORMAT_JSON) {
		json_print(document, stdout);
		putchar('\n');
	} else if (format == FORMAT_CSV) {
		table_print_csv(table, stdout);
	} else {
		model_show(model, document, print_table, &started);
	}
}

static bool store_findings(struct store *store, const struct model *model,
			   const struct target *target, GError **error)
{
	g_autofree char *workloads = document_name(target->document);
	const char *name = *workloads ? workloads : "Ceilings";
	struct machine machine;

	machine_describe(&machine, g_array_index(target->cpus, unsigned int, 0));
	if (!target->here)
		machine = (struct machine){ machine.host, machine.kernel, target->machine.name };
	return store_add_record(
		store, &(struct record){ model->name, name, &machine, target->document }, error);
}

bool modelling_run(const struct model *model, const char *const *usual,
		   struct invocation *invocation, GError **error)
{
	struct modelling_settings *settings = invocation->settings;
	struct model_request *request = &settings->request;
	g_autoptr(GArray) jobs = choose_jobs(invocation, usual);
	OWNED(output) description = nullptr;
	OWNED(target) target = nullptr;
	OWNED(store) store = nullptr;

	request->jobs = (const struct job *)jobs->data;
	request->job_count = jobs->len;
	request->cpu = settings->job.cpu;
	if (request->counters && !jobs->len)
		return reject(error, "--counters needs a workload");
	if (!spares_inputs(settings->description, request, jobs, error) ||
	    !spares_inputs(settings->results, request, jobs, error) ||
	    !outputs_differ(settings->description, settings->results, error) ||
	    (settings->description && !(description = output_open(settings->description, error))) ||
	    (settings->results && !(store = store_open(settings->results, STORE_WRITE, error))))
		return false;
	target = target_new(request, invocation->observer, error);
	if (!target || !model->apply(target, error))
		return false;
	if (description)
		description_write(&target->machine, description->stream);
	if (!description || description->stream != stdout)
		print_findings(model, target->document, settings->format);
	return (!description || output_commit(description, error)) &&
	       (!store || store_findings(store, model, target, error));
}
