// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Counts with PAPI_read(), as a program that uses PAPI would. */
#include "user/runner/confine.h"
#include "user/runner/counters.h"

#include <asm/hwcap2.h>
#include <errno.h>
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

struct counters {
	struct sampler_reader reader;
	struct runner *runner;
	int set;
	uint32_t count;
	bool may_write_fs;
	const void *own_thread, *image_thread; /* PAPI has thread-local variables */
	long long before[PMC_MAX_COUNTERS], after[PMC_MAX_COUNTERS];
};

static void switch_thread(const struct counters *counters, const void *pointer)
{
	if (counters->may_write_fs)
		__asm__ volatile("wrfsbase %0" : : "r"(pointer) : "memory");
	else
		set_thread_pointer(pointer);
}

static void check(const struct counters *counters, int status, const char *attempt)
{
	if (status < 0)
		give_up_because(counters->runner, attempt, PAPI_strerror(status));
}

static void read_into(const struct counters *counters, long long *values)
{
	switch_thread(counters, counters->own_thread);
	check(counters, PAPI_read(counters->set, values), "read PAPI's counters");
	switch_thread(counters, counters->image_thread);
}

static void read_before(struct sampler_reader *reader)
{
	struct counters *counters = (struct counters *)reader;

	read_into(counters, counters->before);
}

static void read_after(struct sampler_reader *reader, struct pmc_sample *sample)
{
	struct counters *counters = (struct counters *)reader;

	read_into(counters, counters->after);
	for (uint32_t i = 0; i < counters->count; i++)
		sample->counts[i] = counters->after[i] - counters->before[i];
}

/* Hardware events go by their raw encodings, so that all backends count the very same ones. */
static void add_event(const struct counters *counters, const struct perf_event_attr *event)
{
	static const char *const software[] = {
		[PERF_COUNT_SW_CPU_CLOCK] = "CPU-CLOCK",
		[PERF_COUNT_SW_TASK_CLOCK] = "TASK-CLOCK",
		[PERF_COUNT_SW_PAGE_FAULTS] = "PAGE-FAULTS",
		[PERF_COUNT_SW_CONTEXT_SWITCHES] = "CONTEXT-SWITCHES",
		[PERF_COUNT_SW_CPU_MIGRATIONS] = "CPU-MIGRATIONS",
		[PERF_COUNT_SW_PAGE_FAULTS_MIN] = "MINOR-FAULTS",
		[PERF_COUNT_SW_PAGE_FAULTS_MAJ] = "MAJOR-FAULTS",
	};
	char name[PAPI_MAX_STR_LEN];

	if (event->type == PERF_TYPE_SOFTWARE &&
	    event->config < sizeof(software) / sizeof(*software))
		snprintf(name, sizeof(name), "perf::%s:u=1:k=%d", software[event->config],
			 !event->exclude_kernel);
	else if (event->type == PERF_TYPE_RAW && !event->config1)
		snprintf(name, sizeof(name), "perf_raw::r%llx:u=1:k=0", event->config);
	else
		give_up_because(counters->runner, "add an event",
				"PAPI takes no raw event that needs an extra register or an "
				"efficiency core; use --backend user");
	check(counters, PAPI_add_named_event(counters->set, name), "add an event");
}

static void start_papi(struct counters *counters)
{
	struct runner *runner = counters->runner;
	const PAPI_component_info_t *processor;

	check(counters, PAPI_library_init(PAPI_VER_CURRENT), "start PAPI");
	processor = PAPI_get_component_info(0);
	if (processor->disabled)
		give_up_because(runner, "use PAPI here", processor->disabled_reason);
	check(counters, PAPI_create_eventset(&counters->set), "start PAPI");
	for (uint32_t i = 0; i < counters->count; i++) {
		runner->report->failure.event = i;
		add_event(counters, &runner->order->replay.events[i]);
	}
	runner->report->failure.event = -1;
	check(counters, PAPI_start(counters->set), "start PAPI's counters");
	/* The first read loads PAPI's code and binds its symbols. */
	check(counters, PAPI_read(counters->set, counters->before), "read PAPI's counters");
	runner->sampler.reader = &counters->reader;
}

struct counters *counters_open(struct runner *runner)
{
	const struct instance *instance = &runner->instance;
	struct counters *counters = malloc(sizeof(*counters));

	if (!counters)
		give_up(runner, "open its counters", errno);
	*counters = (struct counters){
		.reader = { read_before, read_after },
		.runner = runner,
		.set = PAPI_NULL,
		.count = runner->order->replay.event_count,
		.may_write_fs = getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE,
		.own_thread = __builtin_thread_pointer(),
		.image_thread = instance_address(instance, instance->image->thread_pointer),
	};
	if (counters->count)
		start_papi(counters);
	confine(runner, true);
	return counters;
}

/* PAPI's counts are 64 bits wide and follow the counters, so windows are nothing to it. */
void counters_prepare(struct counters *counters [[maybe_unused]])
{
}

void counters_begin_window(struct counters *counters [[maybe_unused]])
{
}

enum counters_fate counters_end_window(struct counters *counters [[maybe_unused]])
{
	return COUNTERS_STEADY;
}
