// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/model/reuse/reuse.h"

#include "user/base/output.h"
#include "user/cli/jobs.h"
#include "user/cli/terminal.h"
#include "user/model/reuse/tables.h"
#include "user/results/json.h"
#include "user/results/store.h"
#include "user/results/summary.h"

struct reuse_settings {
	struct job job;
	struct reuse_request request;
	bool describe;
	enum summary_format format;
	const char *samples, *results;
};

#define FIELD(name) offsetof(struct reuse_settings, name)

static const struct option_spec machine_options[] = {
	{ "machine", "FILE", "Simulate a described machine (this one)", option_text,
	  FIELD(request.machine) },
	{ "what-if", "CHANGES|FILE", "Also simulate another, such as L2.size=50%,L1.ways=4",
	  option_list, FIELD(request.what_ifs) },
	{ "line-size", "BYTES", "The size of a cache line (the machine's)", option_size,
	  FIELD(request.line) },
	{ "describe", nullptr, "Only print the machine's description", option_flag,
	  FIELD(describe) },
	{},
};

static const struct option_spec source_options[] = {
	{ "trace", "FILE", "Analyse hexadecimal addresses, one a line; - is standard input",
	  option_text, FIELD(request.trace) },
	{ "estimate", nullptr, "Also estimate distances from misses that perf record samples",
	  option_flag, FIELD(request.estimate) },
	{ "sample-event", "EVENT", "What it samples, in perf's syntax (L1 misses, by PEBS or IBS)",
	  option_text, FIELD(request.event) },
	{ "perf-data", "FILE", "Estimate distances from this recording", option_text,
	  FIELD(request.perf_data) },
	{},
};

static const struct option_spec output_options[] = {
	{ "lines", "LIST", "Fully associative sizes for the miss curve (each bin's)", option_list,
	  FIELD(request.sizes) },
	{ "bins", BIN_CHOICES, "Bins grow by 2, or by its fourth root (coarse)", option_choice,
	  FIELD(request.bins) },
	{ "level", "NAME", "Whose misses make an instruction critical (L1)", option_text,
	  FIELD(request.level) },
	{ "format", SUMMARY_FORMATS, "How to print the findings", option_choice, FIELD(format) },
	{ "samples", "FILE", "Also write each operation's misses as CSV; - prints them alone",
	  option_text, FIELD(samples) },
	{ "output", "FILE", "Add the findings to this results file", option_text, FIELD(results),
	  .letter = 'o' },
	{},
};

/* Decides what is analysed, and refuses options that would go unheeded. */
static bool choose_source(struct reuse_settings *settings, const GArray *jobs, bool named,
			  GError **error)
{
	struct reuse_request *request = &settings->request;
	bool has_jobs = named || (!request->trace && !request->perf_data);

	request->jobs = (const struct job *)jobs->data;
	request->job_count = has_jobs ? jobs->len : 0;
	request->cpu = settings->job.cpu;
	request->estimate |= request->event != nullptr;
	request->distances_only = request->trace && request->sizes && !request->machine &&
				  !request->what_ifs && !settings->results;
	if (request->trace && (named || request->perf_data))
		return reject(error,
			      "--trace is analysed alone; leave out the workloads and --perf-data");
	if (request->perf_data && (request->job_count > 1 || request->estimate))
		return reject(
			error,
			"--perf-data is of one workload; name at most that, and leave out --estimate");
	if (!has_jobs && (settings->samples || request->estimate || request->level))
		return reject(error, "--samples, --estimate and --level need a workload");
	if (!has_jobs && job_population_option(request->jobs))
		return reject(error, "--%s needs an archive; name one",
			      job_population_option(request->jobs));
	if (!has_jobs && !request->trace &&
	    (request->machine || request->what_ifs || request->sizes))
		return reject(error, "a recording cannot be simulated; name its workload too");
	if (request->estimate && !g_strcmp0(settings->job.population.file, "-"))
		return reject(error, "--estimate reads the population again, so give it as a file");
	return true;
}

static bool spares_inputs(const char *path, const struct reuse_request *request, const GArray *jobs,
			  GError **error)
{
	g_auto(GStrv) what_ifs = g_strsplit(request->what_ifs ? request->what_ifs : "", "\n", -1);

	for (char **what_if = what_ifs; *what_if; what_if++)
		if (!output_spares(path, *what_if, error))
			return false;
	return jobs_spared(jobs, path, error) && output_spares(path, request->trace, error) &&
	       output_spares(path, request->perf_data, error) &&
	       output_spares(path, request->machine, error);
}

static void print_findings(const json_t *document, enum summary_format format)
{
	OWNED(table) table = format == FORMAT_CSV ? tables_main(document) : nullptr;
	bool started = false;

	if (format == FORMAT_JSON) {
		json_print(document, stdout);
		putchar('\n');
	} else if (format == FORMAT_CSV) {
		table_print_csv(table, stdout);
	} else {
		tables_show_findings(document, print_table, &started);
		tables_show_curves(document, print_table, &started);
	}
}

static bool store_findings(struct store *store, const struct reuse_request *request,
			   const json_t *document, GError **error)
{
	g_autofree char *name = document_name(document);
	struct machine machine;
	unsigned int cpu;

	if (!machine_choose_cpu(request->cpu, &cpu, error))
		return false;
	machine_describe(&machine, cpu);
	return store_add_record(store, &(struct record){ "reuse", name, &machine, document },
				error);
}

static bool describe(const struct reuse_request *request, GError **error)
{
	struct description machine;

	if (request->what_ifs)
		return reject(error, "--describe prints one machine; save it, and edit the file");
	if (!reuse_machine(request, &machine, error))
		return false;
	description_write(&machine, stdout);
	return true;
}

static bool analyse(struct invocation *invocation, GError **error)
{
	struct reuse_settings *settings = invocation->settings;
	struct reuse_request *request = &settings->request;
	g_autoptr(GArray) jobs = jobs_named(invocation, &settings->job);
	OWNED(output) samples = nullptr;
	OWNED(store) store = nullptr;
	json_auto_t *document = nullptr;

	if (!choose_source(settings, jobs, invocation->operand_count || settings->job.build.snippet,
			   error))
		return false;
	if (settings->describe)
		return describe(request, error);
	if (!spares_inputs(settings->samples, request, jobs, error) ||
	    !spares_inputs(settings->results, request, jobs, error) ||
	    !outputs_differ(settings->samples, settings->results, error) ||
	    (settings->samples && !(samples = output_open(settings->samples, error))) ||
	    (settings->results && !(store = store_open(settings->results, STORE_WRITE, error))))
		return false;
	request->samples = samples ? samples->stream : nullptr;
	document = reuse_analyse(request, invocation->observer, error);
	if (!document)
		return false;
	if (request->samples != stdout)
		print_findings(document, settings->format);
	return (!samples || output_commit(samples, error)) &&
	       (!store || store_findings(store, request, document, error));
}

static const struct option_group groups[] = {
	{ "Machines", machine_options },
	{ "Tracing", specimen_options, FIELD(job) },
	{ "Other sources", source_options },
	{ "Points for an archive", population_options, FIELD(job.population) },
	{ "Compiling", build_options, FIELD(job.build) },
	{ "Output", output_options },
	{},
};

static const struct command reuse_definition = {
	.name = "reuse",
	.operands = "[WORKLOAD...]",
	.summary = "Trace reuse distances, and simulate this machine's caches or another's",
	.examples = "pmcctl reuse list quadtree1 --population points.csv --what-if L2.size=50%\n"
		    "pmcctl reuse matmul -D N=128 --machine laptop.ini\n"
		    "pmcctl reuse --trace addresses.txt --lines 512,16384 --format json\n"
		    "pmcctl reuse --perf-data perf.data",
	.groups = groups,
	.settings_size = sizeof(struct reuse_settings),
	.run = analyse,
};
REGISTER_COMMAND(reuse_definition);
