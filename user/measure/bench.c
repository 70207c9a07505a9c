// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/measure/bench.h"

#include "user/machine/sibling.h"
#include "user/measure/contender.h"

#include <math.h>

struct bench {
	enum bench_policy policy;
	struct observer *observer;
	struct workshop *workshop;
	double tsc_ghz;

	struct backend *backend;
	const char *backend_name, *cpu; /* as the job that opened it had them */

	struct population *population;
	struct population_source source;
	const char *input_hash;
};

void trial_clear(struct trial *trial)
{
	g_clear_pointer(&trial->measurement, measurement_free);
	g_clear_error(&trial->error);
}

struct bench *bench_new(enum bench_policy policy, struct observer *observer)
{
	struct bench *bench = g_new(struct bench, 1);

	*bench = (struct bench){ policy, observer, workshop_new(observer), machine_tsc_ghz() };
	return bench;
}

void bench_free(struct bench *bench)
{
	g_clear_pointer(&bench->backend, backend_free);
	g_clear_pointer(&bench->population, population_free);
	workshop_free(bench->workshop);
	g_free(bench);
}

struct workshop *bench_workshop(struct bench *bench)
{
	return bench->workshop;
}

static bool backend_suits(const struct bench *bench, const struct job *job)
{
	return bench->backend && bench->backend_name == job_backend(job) &&
	       !g_strcmp0(bench->cpu, job->cpu);
}

struct backend *bench_backend(struct bench *bench, const struct job *job, GError **error)
{
	static const struct option_spec kinds = { .value = JOB_BACKENDS };
	enum backend_kind kind;
	unsigned int cpu;

	if (backend_suits(bench, job))
		return bench->backend;
	g_clear_pointer(&bench->backend, backend_free);
	bench->backend_name = job_backend(job);
	bench->cpu = g_intern_string(job->cpu);
	if (!option_choice(&kinds, bench->backend_name, &kind, error))
		g_prefix_error(error, "PMCCTL_BACKEND: ");
	else if (machine_choose_cpu(job->cpu, &cpu, error))
		bench->backend = backend_open(kind, cpu, error);
	return bench->backend;
}

static bool holds_input(const struct bench *bench, const struct job *job)
{
	return bench->population && population_source_equal(&job->population, &bench->source);
}

bool bench_load(struct bench *bench, const struct job *job, GError **error)
{
	g_autofree char *hash = nullptr;

	if (holds_input(bench, job))
		return true;
	g_clear_pointer(&bench->population, population_free);
	bench->population = population_load(&job->population, bench->observer, error);
	if (!bench->population)
		return false;
	hash = population_hash(bench->population);
	bench->input_hash = g_intern_string(hash);
	bench->source = job->population;
	return true;
}

struct population *bench_population(struct bench *bench)
{
	return bench->population;
}

static bool check_job(struct bench *bench, const struct job *job, bool *is_archive, GError **error)
{
	return workshop_is_archive(bench->workshop, job, is_archive, error) &&
	       job_check(job, *is_archive, error);
}

bool bench_prepare(struct bench *bench, const struct job *job, GError **error)
{
	bool is_archive;

	if (!check_job(bench, job, &is_archive, error) ||
	    (is_archive && !bench_load(bench, job, error)))
		return false;
	return workshop_stock(bench->workshop, job, is_archive ? bench->population->objectives : 0,
			      error);
}

/* Decides whether the heat goes on after @trial has failed. */
static bool survive(const struct bench *bench, const struct trial *trial, GError **error)
{
	/* A failure may be only the echo of Ctrl-C, which is no fault of the job's. */
	if (!observer_progress(bench->observer, "", 0, error))
		return false;
	if (bench->policy == BENCH_CARRY_ON)
		return true;
	g_propagate_error(error, g_error_copy(trial->error));
	return false;
}

static bool run_stage(const struct bench *bench, const struct heat *heat, contender_stage *stage,
		      GError **error)
{
	for (size_t i = 0; i < heat->count; i++) {
		struct contender *contender = &heat->contenders[i];

		if (!contender_failed(contender) &&
		    !stage(contender, heat, &contender->trial->error) &&
		    !survive(bench, contender->trial, error))
			return false;
	}
	return true;
}

/* Totals compare only over equal work, so the slowest workload sets the number of steps. */
static void level_work(const struct heat *heat)
{
	uint64_t fewest = UINT64_MAX;

	for (size_t i = 0; i < heat->count; i++)
		if (!contender_failed(&heat->contenders[i]) &&
		    contender_has_default_work(&heat->contenders[i]))
			fewest = MIN(fewest, heat->contenders[i].operations);
	for (size_t i = 0; i < heat->count; i++)
		if (contender_has_default_work(&heat->contenders[i]))
			heat->contenders[i].operations = fewest;
}

static bool replay_and_watch(struct heat *heat, GError **error)
{
	struct sibling_mark mark = sibling_mark(heat->backend->cpu);

	if (!heat_replay(heat, error))
		return false;
	sibling_notice(&mark, heat->observer);
	return true;
}

static bool run_heat(const struct bench *bench, struct heat *heat, GError **error)
{
	if (!run_stage(bench, heat, contender_schedule, error) ||
	    !run_stage(bench, heat, contender_build, error) ||
	    !run_stage(bench, heat, contender_choose_work, error))
		return false;
	level_work(heat);
	return run_stage(bench, heat, contender_admit, error) &&
	       run_stage(bench, heat, contender_rehearse, error) &&
	       run_stage(bench, heat, contender_plan, error) && replay_and_watch(heat, error) &&
	       run_stage(bench, heat, contender_meter, error) &&
	       run_stage(bench, heat, contender_record, error);
}

/* Enters the first of @trials, and as many more as can share its backend and one population. */
static bool gather(struct bench *bench, struct heat *heat, struct trial *trials, size_t count,
		   GError **error)
{
	for (struct trial *trial = trials; trial < trials + count; trial++) {
		struct contender contender = { .trial = trial, .job = trial->job, .joules = NAN };
		bool is_archive = false;
		bool sound = check_job(bench, trial->job, &is_archive, &trial->error);

		if (!backend_suits(bench, trial->job) ||
		    (is_archive && heat->input_hash && !holds_input(bench, trial->job))) {
			g_clear_error(&trial->error);
			break;
		}
		if (sound && is_archive && bench_load(bench, trial->job, &trial->error)) {
			contender.population = bench->population;
			heat->input_hash = bench->input_hash;
		}
		heat->contenders[heat->count++] = contender;
		if (trial->error && !survive(bench, trial, error))
			return false;
	}
	return true;
}

/* Measures one heat from the start of @trials, and gives its size; 0 on failure. */
static size_t measure_heat(struct bench *bench, struct trial *trials, size_t count, GError **error)
{
	g_autofree struct contender *contenders = g_new(struct contender, count);
	struct heat heat = {
		.contenders = contenders,
		.backend = bench_backend(bench, trials->job, error),
		.tsc_ghz = bench->tsc_ghz,
		.workshop = bench->workshop,
		.policy = bench->policy,
		.observer = bench->observer,
	};
	bool done;

	if (!heat.backend)
		return 0;
	machine_describe(&heat.machine, heat.backend->cpu);
	done = gather(bench, &heat, trials, count, error) && run_heat(bench, &heat, error);
	heat.backend->forget(heat.backend);
	for (size_t i = 0; i < heat.count; i++)
		contender_clear(&contenders[i]);
	return done ? heat.count : 0;
}

bool bench_measure(struct bench *bench, struct trial *trials, size_t count, GError **error)
{
	bool is_archive;

	/* A mistyped name is reported before a missing module is. */
	for (size_t i = 0; bench->policy == BENCH_STOP && i < count; i++)
		if (!check_job(bench, trials[i].job, &is_archive, error))
			return false;
	for (size_t done = 0, size; done < count; done += size) {
		size = measure_heat(bench, trials + done, count - done, error);
		if (!size)
			return false;
	}
	return true;
}
