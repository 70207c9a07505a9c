// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "kernel/run.h"

#include "common/pmu/pmu.h"
#include "kernel/guard.h"
#include "kernel/refusal.h"
#include "kernel/watchdog.h"

#include <asm/tsc.h>
#include <linux/cpu.h>
#include <linux/ktime.h>
#include <linux/moduleparam.h>
#include <linux/sched/signal.h>

#define SLICE_MS 100

static unsigned int window_us = 1000;
module_param(window_us, uint, 0644);
MODULE_PARM_DESC(window_us, "Microseconds after which a window starts no further operation");

static void relax(void)
{
	cond_resched();
}

static bool run_finished(const struct run *run)
{
	return run->faulted || run->step == run->plan->step_count;
}

static void begin_replay(struct run *run, const struct planned_step *step)
{
	const struct pmc_pass *pass = &step->request.pass;
	struct pmc_replay *replay = (struct pmc_replay *)(run->plan->buffer + run->filled);

	*replay = (struct pmc_replay){ .step = run->step, .counters = pass->count };
	run->sampler = (struct sampler){
		.instance = &step->stage->instance,
		.script = step->script->data,
		.script_length = step->script->size / sizeof(struct pmc_stretch),
		.points = step->points,
		.stride = step->request.stride,
		.replay = replay,
		.snapshot_memory = run->plan->snapshot_memory,
		.budget =
			min_t(u64, (u64)tsc_khz * READ_ONCE(window_us) / 1000, SAMPLER_LONG_TICKS),
		.relax = relax,
		.interruptions = guard_nmi_count(),
	};
	for (unsigned int i = 0; i < pass->count; i++)
		run->sampler.selectors[i] = pmu_selector(&pass->counters[i]);
	sampler_begin(&run->sampler);
	watchdog_set_timeout(step->request.timeout_ms);
	if (!run->filled)
		run->collect_by = ktime_add_ms(ktime_get(), SLICE_MS);
	run->in_replay = true;
}

static void end_replay(struct run *run, const struct planned_step *step)
{
	const struct plan *plan = run->plan;

	run->in_replay = false;
	run->filled += step->replay_size;
	if (++run->repeat == step->request.repeats) {
		run->repeat = 0;
		run->step++;
	}
	run->collection_due = run_finished(run) || ktime_after(ktime_get(), run->collect_by) ||
			      plan->steps[run->step].replay_size > plan->buffer_size - run->filled;
}

static void end_with_fault(struct run *run)
{
	run->fault.step = run->step;
	run->faulted = true;
	run->in_replay = false;
	run->collection_due = run->filled;
}

static int run_window(struct run *run, const char **why)
{
	const struct planned_step *step = &run->plan->steps[run->step];
	int status;

	if (!step->request.rehearsed && !watchdog_possible())
		return refuse(
			why, -EDEADLK,
			"unrehearsed code needs a second CPU online, to stop an endless loop");
	if (!run->in_replay)
		begin_replay(run, step);
	if (!sampler_prepare(&run->sampler)) {
		end_replay(run, step);
		return 0;
	}
	status =
		window_run(&run->plan->venue, &step->request.pass, &run->sampler, &run->fault, why);
	if (status != WINDOW_FAULTED)
		return status;
	end_with_fault(run);
	return 0;
}

static int run_slice(struct run *run, const char **why)
{
	ktime_t end = ktime_add_ms(ktime_get(), SLICE_MS);
	int error;

	do {
		error = run_window(run, why);
		cond_resched();
	} while (!error && !run->collection_due && !run->faulted && !signal_pending(current) &&
		 ktime_before(ktime_get(), end));
	return error;
}

int run_advance(struct run *run, struct pmc_status *status, const char **why)
{
	int error;

	if (run->collection_due)
		return refuse(why, -EBUSY, "finished replays must be collected first");
	if (run_finished(run))
		return refuse(why, -EINVAL, "the plan is finished");
	cpus_read_lock();
	watchdog_start(run->plan->venue.cpu);
	error = run_slice(run, why);
	watchdog_stop();
	cpus_read_unlock();
	*status = (struct pmc_status){
		.operations = run->in_replay ? run->sampler.operations : 0,
		.ready = run->collection_due ? run->filled : 0,
		.finished = run_finished(run),
	};
	return error;
}

ssize_t run_collect(struct run *run, size_t limit, const void **bytes, const char **why)
{
	size_t length = min(limit, run->filled - run->collected);

	if (run->in_replay)
		return refuse(why, -EBUSY, "samples cannot be collected during a replay");
	*bytes = run->plan->buffer + run->collected;
	run->collected += length;
	run->collection_due = run->collected < run->filled;
	if (!run->collection_due)
		run->collected = run->filled = 0;
	return length;
}
