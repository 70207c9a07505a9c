// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/sweep/survey.h"

#include "user/results/digest.h"

#include <string.h>

#define USUAL_GENERATIONS 100
/* pmcctl run goes by the clock, but a point must be the same work on every node and attempt. */
#define USUAL_STEPS "100"

/* What a preview tells of a population. Its strings are interned. */
struct input {
	const char *name, *hash;
	unsigned int objectives;
	size_t count; /* at most */
};

/* Where @message first names the option of @choice, or else quotes its value; or null. */
static const char *mention(const char *message, const struct choice *choice)
{
	g_autofree char *option = g_strconcat("--", choice->key, nullptr);
	g_autofree char *quoted = g_strconcat("'", choice->value, "'", nullptr);

	for (const char *at = strstr(message, option); at; at = strstr(at + 1, option)) {
		char next = at[strlen(option)];

		if (!g_ascii_isalnum(next) && next != '-')
			return at;
	}
	return strstr(message, quoted);
}

bool point_blame(const struct sweep *sweep, const struct point *point, const char *likely_key,
		 GError **error)
{
	const struct choice *culprit = point->choices->pdata[0];
	const char *earliest = nullptr;

	for (size_t i = 0; i < point->choices->len; i++) {
		const struct choice *choice = point->choices->pdata[i];
		const char *at = mention((*error)->message, choice);

		if (at && (!earliest || at < earliest)) {
			earliest = at;
			culprit = choice;
		} else if (!earliest && !strcmp(choice->key, likely_key)) {
			culprit = choice;
		}
	}
	g_prefix_error(error, "%s:%u: ", sweep->path, culprit->line);
	return false;
}

char *point_arguments(const struct point *point)
{
	g_autofree char *workload = shell_word(point->job.workload);
	g_autofree char *options =
		settings_as_options(point->job.settings, point->job.setting_count, nullptr);

	return g_strchomp(g_strconcat(workload, " ", options, nullptr));
}

/* An optimiser's first generation stands for its run, at a small part of the cost. */
static bool preview_input(struct input *input, const struct job *job, struct observer *observer,
			  GError **error)
{
	struct population_source source = job->population;
	uint64_t generations = source.evolution.generations;
	bool evolved = source.evolution.optimiser;
	OWNED(population) population = nullptr;
	g_autofree char *hash = nullptr;

	if (!population_source_check(&source, error))
		return false;
	if (evolved) {
		source.evolution.generations = 1;
		source.offer = OFFER_ALL;
	}
	population = population_load(&source, evolved ? nullptr : observer, error);
	if (!population)
		return false;
	hash = population_hash(population);
	*input = (struct input){ g_intern_string(population->name), g_intern_string(hash),
				 population->objectives, population->count };
	if (evolved)
		input->count *= generations ? generations : USUAL_GENERATIONS;
	return true;
}

/* @input is that of the point's group, and is empty until its first archive. */
static bool survey_point(const struct sweep *sweep, struct point *point, struct input *input,
			 struct bench *bench, struct observer *observer, GError **error)
{
	struct job *job = &point->job;
	bool is_archive;

	if (!workshop_is_archive(bench_workshop(bench), job, &is_archive, error) ||
	    !job_check(job, is_archive, error))
		return point_blame(sweep, point, WORKLOAD_KEY, error);
	if (!is_archive) {
		if (!job->operations && !job->at.given)
			job_set(job, "operations", USUAL_STEPS, nullptr);
		point->operations = MAX(job->operations, 1);
		return true;
	}
	if ((!input->count && !preview_input(input, job, observer, error)) ||
	    !job_check_input(job, input->name, input->count, error))
		return point_blame(sweep, point, job->population.file ? "population" : "evolve",
				   error);
	point->input_hash = input->hash;
	point->objectives = input->objectives;
	point->operations = job->operations ? job->operations : input->count;
	return true;
}

/* @point is the last of its group. */
static bool check_input_is_used(const struct sweep *sweep, const struct point *point,
				const struct input *input, GError **error)
{
	const char *option = job_population_option(&point->job);

	return input->count || !option ||
	       reject(error, "--%s needs an archive, and %s is none; see 'pmcctl workloads'",
		      option, point->job.workload) ||
	       point_blame(sweep, point, option, error);
}

bool sweep_survey(struct sweep *sweep, struct bench *bench, struct observer *observer,
		  GError **error)
{
	struct point **points = (struct point **)sweep->points->pdata;
	size_t count = sweep->points->len;
	struct input input = {};

	for (size_t i = 0; i < count; i++) {
		if (!observer_progress(observer, "Checking", (double)i / count, error) ||
		    !survey_point(sweep, points[i], &input, bench, observer, error))
			return false;
		if (i + 1 < count && points[i + 1]->group == points[i]->group)
			continue;
		if (!check_input_is_used(sweep, points[i], &input, error))
			return false;
		input = (struct input){};
	}
	return true;
}

static bool preview_apparatus(const struct sweep *sweep, struct point *point, struct bench *bench,
			      GError **error)
{
	const struct job *job = &point->job;
	const struct backend *backend = bench_backend(bench, job, error);
	g_autoptr(GString) apparatus = g_string_new(nullptr);
	OWNED(schedule) schedule = nullptr;
	struct machine machine;

	if (!backend)
		return (job->backend || job->cpu) && point_blame(sweep, point, "backend", error);
	schedule = schedule_new(job->events, job->events_file, &backend->abilities, nullptr, error);
	if (!schedule)
		return point_blame(sweep, point, "events", error);
	machine_describe(&machine, backend->cpu);
	g_string_printf(apparatus, "%s\n%s\n%d\n", backend->name, machine.cpu, machine.emulated);
	for (size_t i = 0; i < schedule->event_count; i++) {
		g_string_append_printf(apparatus, "%s\n", schedule->events[i].encoding);
		point->counts_costs |= schedule->events[i].kind == EVENT_COST;
	}
	point->apparatus = g_intern_string(apparatus->str);
	return true;
}

bool sweep_survey_machine(struct sweep *sweep, struct bench *bench, GError **error)
{
	g_autoptr(GHashTable) previews =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);

	for (size_t i = 0; i < sweep->points->len; i++) {
		struct point *point = sweep->points->pdata[i];
		const struct job *job = &point->job;
		/* Interned strings are equal where their addresses are. */
		g_autofree char *key = g_strdup_printf("%p %p %p %p", job->backend, job->cpu,
						       job->events, job->events_file);
		const struct point *previewed = g_hash_table_lookup(previews, key);

		if (previewed) {
			point->apparatus = previewed->apparatus;
			point->counts_costs = previewed->counts_costs;
		} else if (preview_apparatus(sweep, point, bench, error)) {
			g_hash_table_insert(previews, g_steal_pointer(&key), point);
		} else {
			return false;
		}
	}
	return true;
}

bool sweep_list(struct sweep *sweep, FILE *stream, struct observer *observer, GError **error)
{
	OWNED(bench) bench = bench_new(BENCH_STOP, observer);
	g_autoptr(GError) obstacle = nullptr;

	if (!sweep_survey(sweep, bench, observer, error))
		return false;
	/* The sweep may be meant for another machine, so only a plain mistake stops the listing. */
	if (!sweep_survey_machine(sweep, bench, &obstacle) && obstacle->code == ERROR_INPUT) {
		g_propagate_error(error, g_steal_pointer(&obstacle));
		return false;
	}
	for (size_t i = 0; i < sweep->points->len; i++) {
		g_autofree char *arguments = point_arguments(sweep->points->pdata[i]);

		fprintf(stream, "%s\n", arguments);
	}
	observer_notice(observer, "%u point%s", sweep->points->len,
			sweep->points->len == 1 ? "" : "s");
	if (obstacle)
		observer_notice(observer, "They cannot run here yet: %s", obstacle->message);
	return true;
}

bool sweep_prepare(struct sweep *sweep, struct observer *observer, GError **error)
{
	OWNED(bench) bench = bench_new(BENCH_STOP, observer);
	size_t failed = 0;

	if (!sweep_survey(sweep, bench, observer, error))
		return false;
	for (size_t i = 0; i < sweep->points->len; i++) {
		const struct point *point = sweep->points->pdata[i];
		g_autoptr(GError) fault = nullptr;

		if (!observer_progress(observer, "Building", (double)i / sweep->points->len, error))
			return false;
		/* As in the sweep itself, a workload that does not build stops no other. */
		if (!workshop_stock(bench_workshop(bench), &point->job, point->objectives,
				    &fault)) {
			point_blame(sweep, point, WORKLOAD_KEY, &fault);
			observer_notice(observer, "%s", fault->message);
			failed++;
		}
	}
	return !failed || fail(error, "the images of %zu of %u points did not build", failed,
			       sweep->points->len);
}
