// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/jobs.h"

#include "user/base/output.h"

static void add_job(GArray *jobs, struct job *job, const char *workload)
{
	job->workload = workload;
	g_array_append_val(jobs, *job);
}

/* Tables may repeat an option of run's; a namesake that takes another value is not one. */
static void record_options(struct job *job, const GArray *given)
{
	for (size_t i = 0; i < given->len; i++) {
		const struct given_option *option = &g_array_index(given, struct given_option, i);
		const struct option_spec *own = job_find_option(option->spec->name, nullptr);

		if (own && !g_strcmp0(own->value, option->spec->value))
			job_record(job, own->name, option->text);
	}
}

GArray *jobs_named(const struct invocation *invocation, const struct job *shared)
{
	static const char *const usual[] = { "list", "quadtree1", nullptr };
	const char *const *names = (const char *const *)invocation->operands;
	GArray *jobs = g_array_new(false, false, sizeof(struct job));
	struct job job = *shared;

	record_options(&job, invocation->given);
	if (!*names && !job.build.snippet)
		names = usual;
	if (job.build.snippet && !g_strv_contains(names, SNIPPET_WORKLOAD))
		add_job(jobs, &job, SNIPPET_WORKLOAD);
	for (; *names; names++)
		add_job(jobs, &job, *names);
	return jobs;
}

bool jobs_spared(const GArray *jobs, const char *path, GError **error)
{
	for (size_t i = 0; i < jobs->len; i++) {
		const struct job *job = &g_array_index(jobs, struct job, i);

		if (!output_spares(path, job->workload, error) ||
		    !output_spares(path, job->population.file, error) ||
		    !output_spares(path, job->events_file, error))
			return false;
	}
	return true;
}
