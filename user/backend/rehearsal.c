// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/backend/rehearsal.h"

#include "user/backend/referee.h"
#include "user/backend/runner.h"
#include "user/job/segment.h"

#define STACK_LIMIT (8 << 20) /* as for an ordinary program */
#define STACK_MARGIN (64 << 10)
#define HEAP_MARGIN (64 << 10)
#define BASE_HEAP_LIMIT ((uint64_t)1 << 30)
#define HEAP_PER_INPUT_BYTE 32

struct rehearser {
	const struct rehearsal_request *request;
	struct observer *observer;
	const char *activity;
};

/* Ample for any sound workload, yet one that allocates without end stops soon and harms nothing. */
static uint64_t heap_limit(const struct rehearsal_request *request)
{
	const struct population *population = request->population;
	uint64_t input =
		population ? population->count * population->objectives * sizeof(double) : 0;

	if (request->heap_limit)
		return request->heap_limit;
	return MIN(BASE_HEAP_LIMIT + HEAP_PER_INPUT_BYTE * input, physical_memory() / 4);
}

static void append_archive(GArray *script, uint64_t operations, bool finish)
{
	const struct pmc_stretch stretches[] = { { PMC_START },
						 { PMC_MEASURE, 1, operations },
						 { PMC_FINISH } };

	g_array_append_vals(script, stretches, G_N_ELEMENTS(stretches) - !finish);
}

/* Also counts the archives. */
static GArray *write_script(const struct rehearsal_request *request, size_t *archive_count)
{
	GArray *script = g_array_new(false, false, sizeof(struct pmc_stretch));
	bool is_archive = request->image->is_archive;
	struct segment run = {};

	while (segment_advance(&run, request->population, request->operations, PER_RUN)) {
		append_archive(script, run.end - run.first, is_archive);
		*archive_count += is_archive;
	}
	return script;
}

/* Gives the offset of a new array at the report's end. */
static size_t add_array(size_t *report_size, size_t count, size_t item_size)
{
	size_t offset = *report_size;

	*report_size += (count * item_size + sizeof(uint64_t) - 1) & -sizeof(uint64_t);
	return offset;
}

static struct shared *make_report(const struct rehearsal_request *request, size_t archive_count,
				  struct rehearsal_order *order, GError **error)
{
	size_t size = sizeof(struct runner_report), count = request->operations;

	if (!check_memory(count, "the rehearsal", error))
		return nullptr;
	order->ticks = add_array(&size, count, sizeof(uint32_t));
	if (request->costs) {
		for (int cost = 0; cost < COUNTED_COSTS; cost++)
			order->costs[cost] = add_array(&size, count, sizeof(uint64_t));
		order->bytes_held = add_array(&size, count, sizeof(uint64_t));
	}
	if (request->image->is_archive) {
		order->results = add_array(&size, count, sizeof(uint8_t));
		order->sizes = add_array(&size, count, sizeof(uint32_t));
		order->front_sizes = add_array(&size, archive_count, sizeof(size_t));
	}
	if (!check_memory(size + request->heap_limit, "the rehearsal", error))
		return nullptr;
	if (request->image->is_archive)
		order->fronts =
			add_array(&size, count, request->population->objectives * sizeof(double));
	return shared_new(size, "the rehearsal", error);
}

/* A replay makes only the calls that the rehearsal did, but from deeper in the probe. */
static void read_report(struct rehearsal *rehearsal, const struct rehearsal_order *order)
{
	struct runner_report *report = rehearsal->memory->memory;

	rehearsal->ticks = report_array(report, order->ticks);
	rehearsal->outcomes = report_array(report, order->results);
	rehearsal->sizes = report_array(report, order->sizes);
	rehearsal->front_sizes = report_array(report, order->front_sizes);
	rehearsal->fronts = report_array(report, order->fronts);
	for (int cost = 0; cost < COUNTED_COSTS; cost++)
		rehearsal->costs[cost] = report_array(report, order->costs[cost]);
	rehearsal->costs[COST_BYTES] = report_array(report, order->bytes_held);
	rehearsal->longest_ticks = report->longest_ticks;
	rehearsal->stack_size = report->stack_used + report->stack_used / 4 + STACK_MARGIN;
	rehearsal->heap_size = report->heap_used + HEAP_MARGIN;
	rehearsal->digest = report->digest;
}

/* Turns each insert's return value into its outcome, in place. */
static void classify_results(struct rehearsal *rehearsal, const struct population *population)
{
	struct segment run = {};

	while (segment_advance(&run, population, rehearsal->operations, PER_RUN)) {
		for (uint64_t i = run.first, size = 0; i < run.end; size = rehearsal->sizes[i++]) {
			bool grew = rehearsal->sizes[i] > size;

			if (rehearsal->outcomes[i] != OUTCOME_REJECTED)
				rehearsal->outcomes[i] = grew ? OUTCOME_INSERTED : OUTCOME_REPLACED;
		}
	}
}

static bool show_progress(void *data, uint64_t operations, GError **error)
{
	const struct rehearser *rehearser = data;

	return observer_progress(rehearser->observer, rehearser->activity,
				 (double)operations / MAX(rehearser->request->operations, 1),
				 error);
}

static bool run_in_runner(struct rehearser *rehearser, struct rehearsal *rehearsal, GError **error)
{
	const struct rehearsal_request *request = rehearser->request;
	g_autoptr(GArray) script = write_script(request, &rehearsal->archive_count);
	const struct step step = { request->image,
				   request->population,
				   script,
				   .stack_size = STACK_LIMIT,
				   .heap_size = heap_limit(request),
				   .timeout = request->timeout };
	OWNED(shared) points = shared_points(request->population, request->operations, error);
	struct runner_task task = {
		PLAIN_RUNNER,	  &step, { .rehearse = true }, points, .progress = show_progress,
		.data = rehearser
	};
	OWNED(runner_process) process = nullptr;

	if (!points)
		return false;
	rehearsal->memory =
		make_report(request, rehearsal->archive_count, &task.order.rehearsal, error);
	task.report = rehearsal->memory;
	process = task.report ? runner_start(&task, error) : nullptr;
	if (!process || !runner_await(process, error))
		return false;
	read_report(rehearsal, &task.order.rehearsal);
	return true;
}

struct rehearsal *rehearse(const struct rehearsal_request *request, struct observer *observer,
			   GError **error)
{
	g_autofree char *activity = g_strconcat("rehearsing ", request->image->name, nullptr);
	struct rehearser rehearser = { request, observer, activity };
	OWNED(rehearsal) rehearsal = g_new0(struct rehearsal, 1);

	rehearsal->operations = request->operations;
	if (!run_in_runner(&rehearser, rehearsal, error))
		return nullptr;
	if (request->image->is_archive) {
		classify_results(rehearsal, request->population);
		if (!request->image->built_in &&
		    !referee_check(request->image->name, request->population, rehearsal, observer,
				   error))
			return nullptr;
	}
	return g_steal_pointer(&rehearsal);
}

void rehearsal_free(struct rehearsal *rehearsal)
{
	if (rehearsal->memory)
		shared_free(rehearsal->memory);
	g_free(rehearsal);
}
