// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "kernel/watchdog.h"

#include "kernel/compat.h"
#include "kernel/guard.h"

#include <linux/cpumask.h>
#include <linux/smp.h>
#include <linux/topology.h>

#define TICK_MS 20

static struct {
	struct hrtimer timer;
	unsigned int watched_cpu;
	unsigned int timeout_ms;
	int call;	    /* the one that the last tick saw */
	unsigned int ticks; /* since it was first seen */
} watchdog;

/* Counts ticks rather than time, so that a paused virtual machine blames no workload. */
static enum hrtimer_restart tick(struct hrtimer *timer)
{
	int call = guard_current_call();

	watchdog.ticks = call == watchdog.call ? watchdog.ticks + 1 : 0;
	watchdog.call = call;
	if (call && watchdog.ticks * TICK_MS >= READ_ONCE(watchdog.timeout_ms))
		guard_interrupt(call, watchdog.watched_cpu);
	hrtimer_forward_now(timer, ms_to_ktime(TICK_MS));
	return HRTIMER_RESTART;
}

static void start_timer(void *unused)
{
	hrtimer_start(&watchdog.timer, ms_to_ktime(TICK_MS), HRTIMER_MODE_REL_PINNED_HARD);
}

/* Another core if there is one, since a sibling thread would disturb the counts. */
static unsigned int choose_watcher(unsigned int watched_cpu)
{
	unsigned int cpu;

	for_each_online_cpu(cpu)
		if (cpu != watched_cpu &&
		    !cpumask_test_cpu(cpu, topology_sibling_cpumask(watched_cpu)))
			return cpu;
	return cpumask_any_but(cpu_online_mask, watched_cpu);
}

bool watchdog_possible(void)
{
	return num_online_cpus() > 1;
}

void watchdog_start(unsigned int watched_cpu)
{
	hrtimer_setup(&watchdog.timer, tick, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	watchdog.watched_cpu = watched_cpu;
	watchdog.call = 0;
	if (watchdog_possible())
		smp_call_function_single(choose_watcher(watched_cpu), start_timer, NULL, true);
}

void watchdog_set_timeout(unsigned int milliseconds)
{
	WRITE_ONCE(watchdog.timeout_ms, milliseconds);
}

void watchdog_stop(void)
{
	hrtimer_cancel(&watchdog.timer);
}
