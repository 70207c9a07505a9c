// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The kernel backend: uploads what the steps need, then has the module run them as one plan. */
#include "user/backend/backend.h"
#include "user/backend/fault.h"
#include "user/backend/kernel_link.h"
#include "user/machine/machine.h"

#include <math.h>
#include <netlink/attr.h>

struct kernel_backend {
	struct backend backend;
	struct kernel_link *link;
	GHashTable *uploads; /* from an address to its upload's number */
	uint32_t last_id;
};

/* One call of ->run. */
struct kernel_run {
	struct kernel_backend *kernel;
	const struct step *steps;
	size_t count;
	struct replay_sink *sink;
};

struct pinned_work {
	bool (*work)(void *argument, GError **error);
	void *argument;
	GError **error;
	bool done;
};

static void do_pinned_work(void *data)
{
	struct pinned_work *pinned = data;

	pinned->done = pinned->work(pinned->argument, pinned->error);
}

/* The module works in its caller's thread, and allocates on that thread's node. */
static bool run_pinned(unsigned int cpu, bool (*work)(void *, GError **), void *argument,
		       GError **error)
{
	struct pinned_work pinned = { work, argument, error };

	return machine_run_on(cpu, do_pinned_work, &pinned, error) && pinned.done;
}

static bool upload_once(struct kernel_backend *kernel, const void *data, size_t size, uint32_t *id,
			GError **error)
{
	*id = GPOINTER_TO_UINT(g_hash_table_lookup(kernel->uploads, data));
	if (*id)
		return true;
	*id = ++kernel->last_id;
	if (!kernel_link_upload(kernel->link, *id, data, size, error))
		return false;
	g_hash_table_insert(kernel->uploads, (void *)data, GUINT_TO_POINTER(*id));
	return true;
}

static bool translate_step(struct kernel_backend *kernel, const struct step *step,
			   struct pmc_step *request, GError **error)
{
	const struct population *population = step->population;

	*request = (struct pmc_step){
		.stride = population ? population->objectives * sizeof(double) : 0,
		.stack_size = step->stack_size,
		.heap_size = step->heap_size,
		.repeats = step->repeats,
		.timeout_ms = CLAMP(ceil(step->timeout * 1000), 1, PMC_MAX_TIMEOUT_MS),
		.rehearsed = step->rehearsed,
		.pass = step->pass->hardware,
	};
	return upload_once(kernel, step->image->file, step->image->file_size, &request->image,
			   error) &&
	       upload_once(kernel, step->script->data,
			   step->script->len * sizeof(struct pmc_stretch), &request->script,
			   error) &&
	       (!population ||
		upload_once(kernel, population->points, population->count * request->stride,
			    &request->points, error));
}

static bool send_plan(const struct kernel_run *run, GError **error)
{
	struct kernel_backend *kernel = run->kernel;
	g_autofree struct pmc_step *requests =
		allocate_array(run->count, sizeof(*requests), "the steps", error);
	struct nl_msg *plan;

	if (!requests)
		return false;
	for (size_t i = 0; i < run->count; i++)
		if (!translate_step(kernel, &run->steps[i], &requests[i], error) ||
		    !run->sink->progress(run->sink, 0, error))
			return false;
	if (!kernel_link_upload(kernel->link, ++kernel->last_id, requests,
				run->count * sizeof(*requests), error))
		return false;
	plan = kernel_link_request(kernel->link, PMC_COMMAND_PLAN);
	nla_put_u32(plan, PMC_ATTRIBUTE_CPU, kernel->backend.cpu);
	nla_put_u32(plan, PMC_ATTRIBUTE_ID, kernel->last_id);
	return kernel_link_exchange(kernel->link, plan, nullptr, error);
}

static bool ask(struct kernel_backend *kernel, enum pmc_command command,
		struct kernel_answer *answer, GError **error)
{
	return kernel_link_exchange(kernel->link, kernel_link_request(kernel->link, command),
				    answer, error);
}

static bool collect(const struct kernel_run *run, size_t size, GError **error)
{
	g_autofree char *data = allocate_array(size, 1, "the samples", error);
	struct kernel_answer answer = { .data = data, .data_room = size };

	if (!data || !ask(run->kernel, PMC_COMMAND_COLLECT, &answer, error))
		return false;
	if (answer.data_size != size)
		return fail(error, "the module sent %zu bytes of samples, not %zu",
			    answer.data_size, size);
	for (size_t offset = 0; offset < size;) {
		const struct pmc_replay *replay = (struct pmc_replay *)(data + offset);

		if (!run->sink->take(run->sink, replay, error))
			return false;
		offset += pmc_replay_size(replay->counters, replay->samples);
	}
	return true;
}

static bool blame(const struct kernel_run *run, const struct pmc_fault *fault, GError **error)
{
	const struct step *step = &run->steps[fault->step];
	g_autofree char *text = fault_describe(fault, step->image, step->population);

	run->sink->culprit = step;
	return fail(error, "in ring 0, %s", text);
}

static bool work_through_plan(void *argument, GError **error)
{
	const struct kernel_run *run = argument;
	struct kernel_answer answer;

	if (!send_plan(run, error))
		return false;
	do {
		answer = (struct kernel_answer){};
		if (!ask(run->kernel, PMC_COMMAND_RUN, &answer, error) ||
		    (answer.status.ready && !collect(run, answer.status.ready, error)) ||
		    !run->sink->progress(run->sink, answer.status.operations, error))
			return false;
	} while (!answer.status.finished);
	return !answer.faulted || blame(run, &answer.fault, error);
}

static bool kernel_run(struct backend *backend, const struct step *steps, size_t count,
		       struct replay_sink *sink, GError **error)
{
	struct kernel_run run = { (struct kernel_backend *)backend, steps, count, sink };

	return !count || run_pinned(backend->cpu, work_through_plan, &run, error);
}

static void kernel_forget(struct backend *backend)
{
	struct kernel_backend *kernel = (struct kernel_backend *)backend;

	/* This fails only where the module holds nothing of ours. */
	ask(kernel, PMC_COMMAND_FORGET, nullptr, nullptr);
	g_hash_table_remove_all(kernel->uploads);
	kernel->last_id = 0;
}

static void kernel_close(struct backend *backend)
{
	struct kernel_backend *kernel = (struct kernel_backend *)backend;

	if (kernel->link)
		kernel_link_free(kernel->link);
	g_hash_table_unref(kernel->uploads);
	g_free(kernel);
}

static bool describe(void *argument, GError **error)
{
	struct kernel_backend *kernel = argument;
	struct backend *backend = &kernel->backend;
	struct nl_msg *request = kernel_link_request(kernel->link, PMC_COMMAND_DESCRIBE);
	struct kernel_answer answer = {};
	g_autofree char *conditions = nullptr;

	nla_put_u32(request, PMC_ATTRIBUTE_CPU, backend->cpu);
	if (!kernel_link_exchange(kernel->link, request, &answer, error))
		return false;
	conditions = g_strdup_printf("SPEC_CTRL=%#x", answer.spec_ctrl);
	backend->conditions = g_intern_string(conditions);
	backend->abilities.pmu = answer.pmu;
	backend->abilities.no_pmu_cause = *answer.no_pmu_cause ? answer.no_pmu_cause : nullptr;
	return true;
}

struct backend *kernel_backend_open(unsigned int cpu, GError **error)
{
	struct kernel_backend *kernel = g_new(struct kernel_backend, 1);

	*kernel = (struct kernel_backend){
		.backend = { .name = "kernel",
			     .cpu = cpu,
			     .run = kernel_run,
			     .forget = kernel_forget,
			     .close = kernel_close },
		.link = kernel_link_open(error),
		.uploads = g_hash_table_new(nullptr, nullptr),
	};
	if (kernel->link && run_pinned(cpu, describe, kernel, error))
		return &kernel->backend;
	kernel_close(&kernel->backend);
	return nullptr;
}
