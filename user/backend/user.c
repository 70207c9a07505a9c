// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The user and PAPI backends, which give each step to a runner of its own. */
#include "common/sampler/sampler.h"
#include "user/backend/backend.h"
#include "user/backend/perf.h"
#include "user/backend/runner.h"
#include "user/base/resource.h"
#include "user/machine/machine.h"

/* Short replays run back to back up to this size, since each hand-over lets the CPU fall idle. */
#define BATCH_SIZE (256 << 10)

struct user_backend {
	struct backend backend;
	const char *program;
	double tsc_ghz;
	uint32_t core_type;
	const struct population *population; /* whose points ->points holds */
	struct shared *points;
	struct shared *report; /* kept between steps, since fresh pages cost more than samples */
};

static void user_forget(struct backend *backend)
{
	struct user_backend *user = (struct user_backend *)backend;

	g_clear_pointer(&user->points, shared_free);
	g_clear_pointer(&user->report, shared_free);
}

static bool share_points(struct user_backend *user, const struct population *population,
			 GError **error)
{
	if (user->points && user->population == population)
		return true;
	user_forget(&user->backend);
	user->population = population;
	user->points = shared_points(population, population ? population->count : 0, error);
	return user->points;
}

static bool clear_report(struct user_backend *user, const struct replay_order *order,
			 GError **error)
{
	size_t size = sizeof(struct runner_report) + order->batch * order->replay_size;

	if (user->report && user->report->size == size)
		return memset(user->report->memory, 0, sizeof(struct runner_report));
	g_clear_pointer(&user->report, shared_free);
	user->report = shared_new(size, "the samples", error);
	return user->report;
}

static bool plan_replays(const struct user_backend *user, const struct step *step,
			 struct replay_order *order, GError **error)
{
	struct script_totals totals;
	const char *fault = script_check((void *)step->script->data, step->script->len, &totals);
	uint64_t workload_size =
		step->stack_size + step->heap_size + step->image->file->memory_size;

	if (fault)
		return fail(error, "%s", fault);
	*order = (struct replay_order){
		.cpu = user->backend.cpu,
		.repeats = step->repeats,
		.replay_size = pmc_replay_size(step->pass->count, totals.samples),
		.needs_snapshot = totals.repeats,
		.tsc_ghz = user->tsc_ghz,
		.event_count = step->pass->count,
	};
	order->batch = MAX(1, MIN(BATCH_SIZE / order->replay_size, step->repeats));
	for (size_t i = 0; i < step->pass->count; i++)
		order->events[i] = perf_attributes(step->pass, i, user->core_type);
	return check_memory(order->replay_size + workload_size * (totals.repeats ? 2 : 1),
			    "the workload and its samples", error);
}

static bool pass_on_progress(void *data, uint64_t operations, GError **error)
{
	struct replay_sink *sink = data;

	return sink->progress(sink, operations, error);
}

static bool collect_replays(const struct runner_task *task, uint32_t step_number, GError **error)
{
	const struct replay_order *order = &task->order.replay;
	struct runner_report *report = task->report->memory;
	struct replay_sink *sink = task->data;
	OWNED(runner_process) process = runner_start(task, error);

	if (!process)
		return false;
	for (uint32_t repeat = 0; repeat < order->repeats; repeat++) {
		struct pmc_replay *replay = report_replay(report, order, repeat);

		if (repeat % order->batch == 0 && !runner_await(process, error)) {
			if (report->state == RUNNER_CRASHED)
				sink->culprit = task->step;
			return false;
		}
		replay->step = step_number;
		if (!sink->take(sink, replay, error))
			return false;
	}
	return true;
}

static bool run_step(struct user_backend *user, const struct step *step, uint32_t step_number,
		     struct replay_sink *sink, GError **error)
{
	struct runner_task task = { user->program, step, .progress = pass_on_progress,
				    .data = sink };
	struct replay_order *order = &task.order.replay;

	if (!plan_replays(user, step, order, error) ||
	    !share_points(user, step->population, error) || !clear_report(user, order, error))
		return false;
	task.points = user->points;
	task.report = user->report;
	return collect_replays(&task, step_number, error);
}

static bool user_run(struct backend *backend, const struct step *steps, size_t count,
		     struct replay_sink *sink, GError **error)
{
	for (size_t i = 0; i < count; i++)
		if (!run_step((struct user_backend *)backend, &steps[i], i, sink, error))
			return false;
	return true;
}

static void user_close(struct backend *backend)
{
	user_forget(backend);
	g_free(backend);
}

static struct backend *open_with(const char *name, const char *program, unsigned int cpu,
				 GError **error)
{
	struct counting_abilities abilities;
	struct user_backend *user;

	if (!perf_abilities(cpu, &abilities, error))
		return nullptr;
	user = g_new(struct user_backend, 1);
	*user = (struct user_backend){
		.backend = { .name = name,
			     .cpu = cpu,
			     .abilities = abilities,
			     .run = user_run,
			     .forget = user_forget,
			     .close = user_close },
		.program = program,
		.tsc_ghz = machine_tsc_ghz(),
		.core_type = perf_core_type(cpu),
	};
	return &user->backend;
}

struct backend *user_backend_open(unsigned int cpu, GError **error)
{
	return open_with("user", PLAIN_RUNNER, cpu, error);
}

struct backend *papi_backend_open(unsigned int cpu, GError **error)
{
	g_autofree char *program = resource_path(PAPI_RUNNER);

	if (g_file_test(program, G_FILE_TEST_IS_EXECUTABLE))
		return open_with("papi", PAPI_RUNNER, cpu, error);
	g_set_error(error, PMC_ERROR, ERROR_FAILED,
		    "this pmcctl was built without PAPI; install libpapi-dev and run make again, "
		    "or use --backend user");
	return nullptr;
}
