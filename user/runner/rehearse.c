// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Runs the script one call at a time, and looks at the workload after each. */
#include "user/runner/confine.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <x86intrin.h>

#define PAGES_A_QUERY 512

struct notes {
	uint32_t *ticks, *sizes;
	uint8_t *results;
	uint64_t *costs[COUNTED_COSTS], *bytes_held;
	size_t *next_front_size;
	char *next_member;
	uint64_t archive_start; /* its first operation */
	uint64_t costs_so_far[COUNTED_COSTS];
};

static struct notes open_notes(const struct runner *runner)
{
	const struct rehearsal_order *order = &runner->order->rehearsal;
	struct notes notes = {
		.ticks = report_array(runner->report, order->ticks),
		.sizes = report_array(runner->report, order->sizes),
		.results = report_array(runner->report, order->results),
		.bytes_held = report_array(runner->report, order->bytes_held),
		.next_front_size = report_array(runner->report, order->front_sizes),
		.next_member = report_array(runner->report, order->fronts),
	};

	for (int cost = 0; cost < COUNTED_COSTS; cost++)
		notes.costs[cost] = report_array(runner->report, order->costs[cost]);
	return notes;
}

static uint32_t saturate(uint64_t value)
{
	return value < UINT32_MAX ? value : UINT32_MAX;
}

static void note_start(const struct runner *runner, struct notes *notes)
{
	notes->archive_start = runner->sampler.operations;
	if (!notes->bytes_held)
		return;
	instance_call(&runner->instance, runner->instance.image->entries.inspect);
	memcpy(notes->costs_so_far, runner->instance.control->costs, sizeof(notes->costs_so_far));
}

static void note_operation(struct runner *runner, struct notes *notes,
			   const struct pmc_sample *sample)
{
	const struct pmc_control *control = runner->instance.control;
	uint64_t operation = runner->sampler.operations - 1;

	notes->ticks[operation] = saturate(sample->ticks);
	if (!notes->sizes && !notes->bytes_held)
		return;
	runner->inspecting = true;
	instance_call(&runner->instance, runner->instance.image->entries.inspect);
	runner->inspecting = false;
	if (notes->sizes) {
		notes->results[operation] = sample->result;
		notes->sizes[operation] = saturate(control->size);
	}
	if (!notes->bytes_held)
		return;
	notes->bytes_held[operation] = control->bytes_held;
	for (int cost = 0; cost < COUNTED_COSTS; cost++) {
		notes->costs[cost][operation] = control->costs[cost] - notes->costs_so_far[cost];
		notes->costs_so_far[cost] = control->costs[cost];
	}
}

static void note_front(const struct runner *runner, struct notes *notes)
{
	const struct pmc_control *control = runner->instance.control;
	size_t bytes = control->size * runner->sampler.stride;

	*notes->next_front_size++ = control->size;
	/* There is no room for more members than were offered; pmcctl reports such a size. */
	if (control->size > runner->sampler.operations - notes->archive_start)
		return;
	memcpy(notes->next_member, (const void *)control->front, bytes);
	notes->next_member += bytes;
}

/* From the top of the stack to the lowest page that was ever touched. */
static size_t stack_used(const struct instance *instance)
{
	size_t left = instance_part_size(instance, INSTANCE_STACK);
	const char *page = instance_part(instance, INSTANCE_STACK);
	unsigned char resident[PAGES_A_QUERY];

	while (left >= sizeof(resident) * PMC_PAGE_SIZE &&
	       !own_call(SYS_mincore, (long)page, sizeof(resident) * PMC_PAGE_SIZE,
			 (long)resident)) {
		for (size_t i = 0; i < sizeof(resident); i++) {
			if (resident[i] & 1)
				return left;
			page += PMC_PAGE_SIZE;
			left -= PMC_PAGE_SIZE;
		}
	}
	return left;
}

static void raise_to(uint64_t *greatest, uint64_t value)
{
	if (value > *greatest)
		*greatest = value;
}

static void make_call(struct runner *runner, struct notes *notes)
{
	struct sampler *sampler = &runner->sampler;
	struct runner_report *report = runner->report;
	enum pmc_action action = sampler->script[sampler->stretch].action;
	uint64_t started = __rdtsc();

	sampler->replay->samples = 0;
	sampler_run_window(sampler);
	raise_to(&report->longest_ticks, __rdtsc() - started);
	if (action == PMC_START)
		note_start(runner, notes);
	else if (action == PMC_FINISH)
		note_front(runner, notes);
	else
		note_operation(runner, notes, pmc_replay_sample(sampler->replay, 0));
	raise_to(&report->heap_used, instance_heap_used(&runner->instance));
}

void rehearse_image(struct runner *runner)
{
	uint64_t replay[(sizeof(struct pmc_replay) + sizeof(struct pmc_sample)) / sizeof(uint64_t)];
	const struct instance *instance = &runner->instance;
	struct sampler *sampler = &runner->sampler;
	struct runner_report *report = runner->report;
	struct notes notes = open_notes(runner);

	/* A huge page would hide how deep the stack goes. */
	madvise(instance_part(instance, INSTANCE_STACK),
		instance_part_size(instance, INSTANCE_STACK), MADV_NOHUGEPAGE);
	sampler->replay = memset(replay, 0, sizeof(replay));
	sampler->budget = 0; /* so that each window is one call */
	confine(runner, false);
	sampler_begin(sampler);
	while (sampler_prepare(sampler)) {
		report->crossings++;
		make_call(runner, &notes);
		report->crossings++;
		report->operations = sampler->operations;
	}
	report->digest = sampler->replay->digest;
	report->stack_used = stack_used(instance);
	sampler->replay = nullptr;
	hand_over();
}
