// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Runs the script in short windows, and flags the samples that the scheduler disturbed. */
#include "user/runner/confine.h"
#include "user/runner/counters.h"

#include <errno.h>
#include <linux/rseq.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>
#include <x86intrin.h>

/* A switch spoils the rest of its window, so windows are shorter here than in ring 0. */
#define WINDOW_NS 250000
/* From this length on, a busy machine may never leave a sample alone. */
#define MENDABLE_NS 1000000
#define NS_A_SECOND 1000000000
#define TRIPWIRE_SIGNATURE 0x53053053

/*
 * The kernel clears a thread's pointer to its restartable sequence whenever it switches the thread
 * out or migrates it. With an empty sequence, that shows a switch for the price of one load, and
 * needs neither a PMU nor permission.
 */
struct tripwire {
	volatile struct rseq area;
	struct rseq_cs sequence;
	uint32_t signature; /* the kernel wants it just before the sequence's abort address */
};

struct replayer {
	struct tripwire tripwire;
	struct runner *runner;
	struct counters *counters;
	double tsc_ghz;
	uint64_t opened_ticks, opened_running_ns; /* as the window opened */
};

static void lay_tripwire(struct runner *runner, struct tripwire *tripwire)
{
	tripwire->signature = TRIPWIRE_SIGNATURE;
	tripwire->sequence.abort_ip = (uintptr_t)(&tripwire->signature + 1);
	if (syscall(SYS_rseq, &tripwire->area, sizeof(tripwire->area), 0, TRIPWIRE_SIGNATURE))
		give_up(runner, "watch for context switches with rseq", errno);
	runner->sampler.interruptions = (const volatile uint32_t *)&tripwire->area.rseq_cs;
}

static uint64_t running_ns(void)
{
	struct timespec time = {};

	own_call(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, (long)&time, 0);
	return time.tv_sec * NS_A_SECOND + time.tv_nsec;
}

static void open_window(struct replayer *replayer)
{
	counters_prepare(replayer->counters);
	replayer->opened_running_ns = running_ns();
	replayer->tripwire.area.rseq_cs = (uintptr_t)&replayer->tripwire.sequence;
	replayer->opened_ticks = __rdtsc();
	counters_begin_window(replayer->counters);
}

/* Takes the time off the CPU out of the sample that ended the window. Counts never include it. */
static void mend(const struct replayer *replayer, struct pmc_sample *sample, double running)
{
	double before = replayer->runner->instance.control->started - replayer->opened_ticks;

	if (running - before < MENDABLE_NS * replayer->tsc_ghz)
		return;
	if (running - before < sample->ticks)
		sample->ticks = running - before;
	sample->flags |= SAMPLE_MENDED;
}

static void flag_samples(const struct pmc_replay *replay, uint64_t first, uint64_t end)
{
	for (uint64_t i = first; i < end; i++)
		pmc_replay_sample(replay, i)->flags |= PMC_SAMPLE_INTERRUPTED;
}

/* The wire trips once, so all that follows the first switch is in doubt. */
static void flag_from_switch(const struct replayer *replayer)
{
	struct sampler *sampler = &replayer->runner->sampler;
	const struct pmc_replay *replay = sampler->replay;
	double running = (running_ns() - replayer->opened_running_ns) * replayer->tsc_ghz;
	uint64_t first = sampler->window_first_sample;

	while (first < replay->samples && !pmc_replay_sample(replay, first)->flags)
		first++;
	if (first + 1 == replay->samples)
		mend(replayer, pmc_replay_sample(replay, first), running);
	if (first < replay->samples)
		flag_samples(replay, first, replay->samples);
	else
		sampler_flag_window(sampler, PMC_SAMPLE_INTERRUPTED);
}

static void close_window(const struct replayer *replayer)
{
	struct sampler *sampler = &replayer->runner->sampler;
	bool switched = !replayer->tripwire.area.rseq_cs;
	enum counters_fate fate = counters_end_window(replayer->counters);

	if (fate == COUNTERS_UPSET) {
		sampler_flag_window(sampler, PMC_SAMPLE_INTERRUPTED);
		return;
	}
	if (switched)
		flag_from_switch(replayer);
	if (fate == COUNTERS_RELOADED)
		flag_samples(sampler->replay, sampler->window_first_sample,
			     sampler->replay->samples - 1);
}

static void replay_once(struct replayer *replayer, struct pmc_replay *replay)
{
	struct sampler *sampler = &replayer->runner->sampler;
	struct runner_report *report = replayer->runner->report;

	replay->counters = replayer->runner->order->replay.event_count;
	sampler->replay = replay;
	sampler_begin(sampler);
	while (sampler_prepare(sampler)) {
		report->operations = sampler->operations;
		report->crossings++;
		open_window(replayer);
		sampler_run_window(sampler);
		close_window(replayer);
		report->crossings++;
	}
}

void replay_image(struct runner *runner)
{
	const struct replay_order *order = &runner->order->replay;
	struct replayer replayer = { .runner = runner, .tsc_ghz = order->tsc_ghz };

	runner->sampler.budget = WINDOW_NS * order->tsc_ghz;
	lay_tripwire(runner, &replayer.tripwire);
	replayer.counters = counters_open(runner);
	for (uint32_t repeat = 0; repeat < order->repeats; repeat++) {
		replay_once(&replayer, report_replay(runner->report, order, repeat));
		if ((repeat + 1) % order->batch == 0 || repeat + 1 == order->repeats)
			hand_over();
	}
	/* The kernel still writes to the tripwire, so this frame must outlive the process. */
	leave();
}
