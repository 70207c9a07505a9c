// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/base/output.h"
#include "user/cli/jobs.h"
#include "user/measure/bench.h"
#include "user/results/samples.h"
#include "user/results/store.h"
#include "user/results/summary.h"

#include <string.h>

struct run_settings {
	struct job job;
	enum summary_format format;
	const char *samples, *front, *results;
	bool prepare;
};

#define FIELD(name) offsetof(struct run_settings, name)

static const struct option_spec output_options[] = {
	{ "format", SUMMARY_FORMATS, "How to print the summary", option_choice, FIELD(format) },
	{ "samples", "FILE", "Also write every sample as CSV; - prints them alone", option_text,
	  FIELD(samples) },
	{ "front", "FILE", "Also write the final archive; - prints it alone", option_text,
	  FIELD(front) },
	{ "output", "FILE", "Add the run to this results file", option_text, FIELD(results),
	  .letter = 'o' },
	{ "prepare", nullptr, "Only compile the workloads, into the cache", option_flag,
	  FIELD(prepare) },
	{},
};

/* A job and a trial for each workload, and where their results go. */
struct run {
	size_t count;
	GArray *jobs;
	struct trial *trials;
	struct output *samples, *front;
	struct store *store;
};

static void run_clear(struct run *run)
{
	for (size_t i = 0; i < run->count; i++)
		trial_clear(&run->trials[i]);
	g_free(run->trials);
	g_array_unref(run->jobs);
	g_clear_pointer(&run->samples, output_free);
	g_clear_pointer(&run->front, output_free);
	g_clear_pointer(&run->store, store_free);
}

static void add_trials(struct run *run, const struct invocation *invocation,
		       const struct job *shared)
{
	run->jobs = jobs_named(invocation, shared);
	run->count = run->jobs->len;
	run->trials = g_new0(struct trial, run->count);
	for (size_t i = 0; i < run->count; i++)
		run->trials[i].job = &g_array_index(run->jobs, struct job, i);
}

/* Every archive ends with the same front, so the first one prints it. */
static bool assign_front(struct run *run, struct bench *bench, const struct run_settings *settings,
			 GError **error)
{
	const char *option = settings->front ? "front" : job_population_option(run->trials->job);

	for (size_t i = 0; i < run->count; i++) {
		bool is_archive;

		if (!workshop_is_archive(bench_workshop(bench), run->trials[i].job, &is_archive,
					 error))
			return false;
		if (is_archive) {
			run->trials[i].front = run->front ? run->front->stream : nullptr;
			return true;
		}
	}
	return !option ||
	       reject(error, "--%s needs an archive, and %s is none; see 'pmcctl workloads'",
		      option, run->trials->job->workload);
}

static bool open_outputs(struct run *run, const struct run_settings *settings, GError **error)
{
	const char *paths[] = { settings->samples, settings->front, settings->results };

	for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
		if (!jobs_spared(run->jobs, paths[i], error))
			return false;
		for (size_t j = 0; j < i; j++)
			if (!outputs_differ(paths[i], paths[j], error))
				return false;
	}
	if (settings->samples)
		run->samples = output_open(settings->samples, error);
	if (settings->front && !*error)
		run->front = output_open(settings->front, error);
	if (settings->results && !*error)
		run->store = store_open(settings->results, STORE_WRITE, error);
	return !*error;
}

static bool takes_stdout(const struct output *output)
{
	return output && output->stream == stdout;
}

static bool print_summary(const struct run *run, enum summary_format format, GError **error)
{
	OWNED(summary) summary = summary_new(stdout, format);

	if (takes_stdout(run->samples) || takes_stdout(run->front))
		return true;
	for (size_t i = 0; i < run->count; i++)
		if (!summary_add(summary, run->trials[i].measurement, error))
			return false;
	summary_finish(summary);
	return true;
}

static bool write_samples(const struct run *run, struct observer *observer, GError **error)
{
	OWNED(samples_csv) csv = samples_csv_new(run->samples->stream, nullptr, nullptr);

	for (size_t i = 0; i < run->count; i++) {
		samples_csv_add(csv, run->trials[i].measurement);
		if (!observer_progress(observer, "Writing", (i + 1.0) / run->count, error))
			return false;
	}
	g_clear_pointer(&csv, samples_csv_free);
	return output_commit(run->samples, error);
}

static bool store_results(const struct run *run, GError **error)
{
	if (!store_begin(run->store, error))
		return false;
	for (size_t i = 0; i < run->count; i++)
		if (!store_add(run->store, run->trials[i].measurement, nullptr, error))
			return false;
	return store_commit(run->store, error);
}

static bool prepare(const struct run *run, struct bench *bench, GError **error)
{
	for (size_t i = 0; i < run->count; i++)
		if (!bench_prepare(bench, run->trials[i].job, error))
			return false;
	return true;
}

/* The summary comes first, so that a full disk does not cost the user the figures too. */
static bool run_workloads(struct invocation *invocation, GError **error)
{
	struct run_settings *settings = invocation->settings;
	struct run run [[gnu::cleanup(run_clear)]] = {};
	OWNED(bench) bench = bench_new(BENCH_STOP, invocation->observer);

	add_trials(&run, invocation, &settings->job);
	if (settings->prepare)
		return prepare(&run, bench, error);
	return open_outputs(&run, settings, error) && assign_front(&run, bench, settings, error) &&
	       bench_measure(bench, run.trials, run.count, error) &&
	       observer_progress(invocation->observer, "", 1, error) &&
	       print_summary(&run, settings->format, error) &&
	       (!run.samples || write_samples(&run, invocation->observer, error)) &&
	       (!run.front || output_commit(run.front, error)) &&
	       (!run.store || store_results(&run, error));
}

static const struct option_group groups[] = {
	{ "Measuring", job_options, FIELD(job) },
	{ "Points for an archive", population_options, FIELD(job.population) },
	{ "Compiling", build_options, FIELD(job.build) },
	{ "Output", output_options },
	{},
};

static const struct command run_definition = {
	.name = "run",
	.operands = "[WORKLOAD...]",
	.summary = "Measure every operation of built-in workloads or your own",
	.examples = "pmcctl run list quadtree1 --population points.csv\n"
		    "pmcctl run mine.c list --evolve nsga2 --objectives 5 -e instructions,cycles\n"
		    "pmcctl run list --at 500 --cache cold\n"
		    "pmcctl run --asm 'imul rax, rax' --backend user",
	.groups = groups,
	.settings_size = sizeof(struct run_settings),
	.run = run_workloads,
};
REGISTER_COMMAND(run_definition);
