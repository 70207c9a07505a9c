// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/measure/contender.h"

#include "user/backend/shared.h"

#include <string.h>

#define DEFAULT_TIMEOUT_SECONDS 5
#define RING0_LONGEST_SECONDS 1
#define RING0_BATCH_NANOSECONDS 1e6
#define USER_BATCH_NANOSECONDS 1e5 /* few of these meet a context switch */
#define USUAL_RETRIES 3
#define MOST_RETRIES 20
#define RETRY_SECONDS 0.5
#define REPLAY_SECONDS 0.35 /* what the default number of steps may take */
#define UNREHEARSED_STACK (1 << 20)
#define UNREHEARSED_HEAP (64 << 20)
#define UNREHEARSED_OPERATIONS 100
#define SLOW_COUNTER_OPERATIONS 10
#define TICKS_A_SAMPLE 200 /* roughly; only progress depends on it */

const struct pass no_counters;

static double seconds_of(const struct heat *heat, uint64_t ticks)
{
	return ticks / heat->tsc_ghz / 1e9;
}

static double operation_timeout(const struct job *job)
{
	return job->timeout ? job->timeout : DEFAULT_TIMEOUT_SECONDS;
}

static bool in_ring0(const struct contender *contender)
{
	return !strcmp(job_backend(contender->job), "kernel");
}

static unsigned int objectives_of(const struct contender *contender)
{
	return contender->population ? contender->population->objectives : 0;
}

bool contender_counts(const struct contender *contender, enum event_kind kind)
{
	for (size_t i = 0; i < contender->schedule->event_count; i++)
		if (contender->schedule->events[i].kind == kind)
			return true;
	return false;
}

static bool has_slow_counters(const struct contender *contender, const struct heat *heat)
{
	return heat->machine.emulated && contender_counts(contender, EVENT_HARDWARE);
}

bool contender_has_default_work(const struct contender *contender)
{
	return !contender->population && !contender->job->operations && !contender->job->at.given;
}

bool contender_schedule(struct contender *contender, const struct heat *heat, GError **error)
{
	const struct job *job = contender->job;

	contender->schedule = schedule_new(job->events, job->events_file, &heat->backend->abilities,
					   heat->observer, error);
	if (!contender->schedule)
		return false;
	if (job->privileged && contender_counts(contender, EVENT_COST))
		return reject(error, "costs come from a rehearsal, which --privileged skips");
	if (!contender_counts(contender, EVENT_ENERGY))
		return true;
	if (job->at.given)
		return reject(error, "energy is counted over whole replays; leave out --at");
	contender->energy = energy_open(heat->backend->cpu, error);
	return contender->energy;
}

bool contender_build(struct contender *contender, const struct heat *heat, GError **error)
{
	contender->image = workshop_image(heat->workshop, contender->job, objectives_of(contender),
					  IMAGE_MEASURED, error);
	return contender->image;
}

static struct rehearsal_request rehearsal_of(const struct contender *contender)
{
	return (struct rehearsal_request){
		.image = contender->image,
		.population = contender->population,
		.operations = contender->operations,
		.heap_limit = contender->job->heap,
		.timeout = operation_timeout(contender->job),
	};
}

/* Times one step, then takes as many as fit a short replay. Coarse, so that runs agree. */
static bool choose_steps(struct contender *contender, const struct heat *heat, GError **error)
{
	static const uint64_t choices[] = { 3, 10, 100, 1000 };
	struct rehearsal_request request = rehearsal_of(contender);
	OWNED(rehearsal) pilot = nullptr;
	double seconds;

	request.operations = contender->operations = 1;
	pilot = rehearse(&request, heat->observer, error);
	if (!pilot)
		return false;
	seconds = seconds_of(heat, pilot->ticks[0]);
	for (size_t i = 0; i < G_N_ELEMENTS(choices) && choices[i] * seconds <= REPLAY_SECONDS; i++)
		contender->operations = choices[i];
	return true;
}

bool contender_choose_work(struct contender *contender, const struct heat *heat, GError **error)
{
	const struct population *population = contender->population;
	const struct job *job = contender->job;

	if (contender_has_default_work(contender)) {
		contender->operations = UNREHEARSED_OPERATIONS;
		if (!job->privileged && !choose_steps(contender, heat, error))
			return false;
		if (has_slow_counters(contender, heat))
			contender->operations = MIN(contender->operations, SLOW_COUNTER_OPERATIONS);
		return true;
	}
	contender->operations = job->at.given ? job->at.value + 1 : job->operations;
	if (!population)
		return true;
	if (!contender->operations)
		contender->operations = population->count;
	return job_check_input(job, population->name, population->count, error);
}

/* Each event's raw counts and values, and the one replay that is on its way. */
static double sample_bytes(const struct contender *contender)
{
	const struct job *job = contender->job;
	double columns = contender->schedule->event_count + contender->schedule->pass_count - 1;
	double samples = job->per == PER_INSERT && !job->at.given ? contender->operations : 1;

	if (job->per == PER_GENERATION)
		samples = contender->population->generation_count;
	return samples * (columns * (job_repeats(job) + 1) * sizeof(uint64_t) +
			  pmc_sample_size(contender->schedule->passes->count));
}

bool contender_admit(struct contender *contender, const struct heat *heat, GError **error)
{
	g_autofree char *needed = nullptr;
	double bytes = 0;

	for (const struct contender *rival = heat->contenders; rival <= contender; rival++)
		if (!contender_failed(rival))
			bytes += sample_bytes(rival);
	if (check_memory(bytes, "", nullptr))
		return true;
	needed = g_format_size_full(bytes, G_FORMAT_SIZE_IEC_UNITS);
	return fail(
		error,
		"the samples would take %s, which is more memory than this machine can spare; "
		"use a smaller --repeat or --operations, fewer events, or --per generation or run",
		needed);
}

static bool rehearse_costs(struct contender *contender, const struct heat *heat, GError **error)
{
	struct rehearsal_request request = rehearsal_of(contender);

	request.costs = true;
	request.image = workshop_image(heat->workshop, contender->job, objectives_of(contender),
				       IMAGE_COSTS, error);
	if (!request.image)
		return false;
	contender->reports_costs = request.image->reports_costs;
	contender->costs = rehearse(&request, heat->observer, error);
	return contender->costs;
}

bool contender_rehearse(struct contender *contender, const struct heat *heat, GError **error)
{
	struct rehearsal_request request = rehearsal_of(contender);
	double longest;

	if (contender->job->privileged)
		return true;
	contender->rehearsal = rehearse(&request, heat->observer, error);
	if (!contender->rehearsal)
		return false;
	longest = seconds_of(heat, contender->rehearsal->longest_ticks);
	if (in_ring0(contender) && longest > RING0_LONGEST_SECONDS)
		return fail(
			error,
			"%s: one call took %.1f s in rehearsal, and ring 0 keeps interrupts off for at most %d s; use --backend user",
			contender->image->name, longest, RING0_LONGEST_SECONDS);
	return !contender_counts(contender, EVENT_COST) || rehearse_costs(contender, heat, error);
}

/* A snippet's loop overlaps its copies, so its share is known only for these events. */
static uint64_t loop_share(const struct event *event, uint64_t passes)
{
	if (!g_strcmp0(event->canonical, "instructions"))
		return 2 * passes;
	if (!g_strcmp0(event->canonical, "branches"))
		return passes;
	return passes && !g_strcmp0(event->canonical, "branches-taken") ? passes - 1 : 0;
}

static void add_column(struct contender *contender, const struct event *event,
		       const struct pass *pass, int counter)
{
	struct column column = { event, pass };

	tally_init(&column.tally, contender->plan, counter);
	column.tally.beyond_baseline = loop_share(event, contender->image->loop_passes);
	g_array_append_val(contender->columns, column);
}

static void add_columns(struct contender *contender)
{
	const struct schedule *schedule = contender->schedule;

	contender->columns = g_array_new(false, false, sizeof(struct column));
	for (size_t i = 0; i < schedule->event_count; i++) {
		const struct event *event = &schedule->events[i];

		if (event->kind == EVENT_TIME || event->kind == EVENT_TSC)
			add_column(contender, event, &schedule->passes[0], TALLY_TICKS);
	}
	for (size_t i = 0; i < schedule->pass_count; i++) {
		const struct pass *pass = &schedule->passes[i];

		for (size_t counter = 0; counter < pass->count; counter++)
			add_column(contender, pass->events[counter], pass, counter);
	}
}

static double replay_effort(const struct contender *contender)
{
	double ticks = (double)contender->operations * TICKS_A_SAMPLE;

	for (uint64_t i = 0; contender->rehearsal && i < contender->operations; i++)
		ticks += contender->rehearsal->ticks[i];
	return ticks;
}

/* A busy scheduler disturbs far more than NMIs do, so user space tries on while that is cheap. */
static size_t allowed_retries(const struct contender *contender, const struct heat *heat)
{
	double affordable = RETRY_SECONDS / seconds_of(heat, contender->effort);

	return in_ring0(contender) ? USUAL_RETRIES : CLAMP(affordable, USUAL_RETRIES, MOST_RETRIES);
}

bool contender_plan(struct contender *contender, const struct heat *heat, GError **error)
{
	double nanoseconds = in_ring0(contender) ? RING0_BATCH_NANOSECONDS : USER_BATCH_NANOSECONDS;
	/* In a batch, --asm-init would run between the probes. */
	bool batches = contender->rehearsal && !contender->image->copies;
	struct plan_request request = {
		.job = contender->job,
		.population = contender->population,
		.operations = contender->operations,
		.ticks = batches ? contender->rehearsal->ticks : nullptr,
		.window_ticks = nanoseconds * heat->tsc_ghz,
		.slow_counters = has_slow_counters(contender, heat),
	};

	contender->plan = plan_new(&request);
	contender->effort = replay_effort(contender);
	contender->retries = allowed_retries(contender, heat);
	if (contender->population && in_ring0(contender))
		contender->checking_script = plan_checking_script(&request);
	add_columns(contender);
	for (size_t i = 0; i < contender->columns->len; i++)
		if (!tally_reserve(&contender_column(contender, i)->tally, contender->plan->rounds,
				   error))
			return false;
	return true;
}

struct step contender_step(const struct contender *contender, const GArray *script,
			   const struct pass *pass)
{
	const struct rehearsal *rehearsal = contender->rehearsal;
	uint64_t heap = contender->job->heap ? contender->job->heap : UNREHEARSED_HEAP;

	return (struct step){
		.image = contender->image,
		.population = contender->population,
		.script = script,
		.pass = pass,
		.stack_size = rehearsal ? rehearsal->stack_size : UNREHEARSED_STACK,
		.heap_size = rehearsal ? rehearsal->heap_size : heap,
		.repeats = 1,
		.timeout = operation_timeout(contender->job),
		.rehearsed = rehearsal,
	};
}

void contender_clear(struct contender *contender)
{
	for (size_t i = 0; contender->columns && i < contender->columns->len; i++)
		tally_clear(&contender_column(contender, i)->tally);
	g_clear_pointer(&contender->columns, g_array_unref);
	g_clear_pointer(&contender->checking_script, g_array_unref);
	g_clear_pointer(&contender->plan, plan_free);
	g_clear_pointer(&contender->costs, rehearsal_free);
	g_clear_pointer(&contender->rehearsal, rehearsal_free);
	g_clear_pointer(&contender->energy, energy_free);
	g_clear_pointer(&contender->schedule, schedule_free);
}
