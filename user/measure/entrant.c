// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/measure/entrant.h"

#include <string.h>

#define DEFAULT_TIMEOUT_SECONDS 5
#define RING0_LONGEST_SECONDS 1
#define WINDOW_NANOSECONDS 1e6
#define REPLAY_SECONDS 0.35 /* what the default number of steps may take */
#define UNREHEARSED_STACK (1 << 20)
#define UNREHEARSED_HEAP (64 << 20)
#define UNREHEARSED_OPERATIONS 100
#define SLOW_COUNTER_OPERATIONS 10
#define TICKS_A_SAMPLE 200 /* roughly; only progress depends on it */

static double seconds_of(const struct heat *heat, uint64_t ticks)
{
	return ticks / heat->tsc_ghz / 1e9;
}

static double operation_timeout(const struct job *job)
{
	return job->timeout ? job->timeout : DEFAULT_TIMEOUT_SECONDS;
}

static bool in_ring0(const struct entrant *entrant)
{
	return !strcmp(job_backend(entrant->job), "kernel");
}

static unsigned int objectives_of(const struct entrant *entrant)
{
	return entrant->population ? entrant->population->objectives : 0;
}

bool entrant_counts(const struct entrant *entrant, enum event_kind kind)
{
	for (size_t i = 0; i < entrant->schedule->event_count; i++)
		if (entrant->schedule->events[i].kind == kind)
			return true;
	return false;
}

static bool has_slow_counters(const struct entrant *entrant, const struct heat *heat)
{
	return heat->machine.emulated && entrant_counts(entrant, EVENT_HARDWARE);
}

bool entrant_has_default_work(const struct entrant *entrant)
{
	return !entrant->population && !entrant->job->operations && !entrant->job->at.given;
}

bool entrant_schedule(struct entrant *entrant, const struct heat *heat, GError **error)
{
	const struct job *job = entrant->job;

	entrant->schedule = schedule_new(job->events, job->events_file, &heat->backend->abilities,
					 heat->observer, error);
	if (entrant->schedule && job->privileged && entrant_counts(entrant, EVENT_COST))
		return reject(error, "costs come from a rehearsal, which --privileged skips");
	return entrant->schedule;
}

bool entrant_build(struct entrant *entrant, const struct heat *heat, GError **error)
{
	entrant->image = workshop_image(heat->workshop, entrant->job, objectives_of(entrant),
					IMAGE_MEASURED, error);
	return entrant->image;
}

static struct rehearsal_request rehearsal_of(const struct entrant *entrant)
{
	return (struct rehearsal_request){
		.image = entrant->image,
		.population = entrant->population,
		.operations = entrant->operations,
		.heap_limit = entrant->job->heap,
		.timeout = operation_timeout(entrant->job),
	};
}

/* Times one step, then takes as many as fit a short replay. Coarse, so that runs agree. */
static bool choose_steps(struct entrant *entrant, const struct heat *heat, GError **error)
{
	static const uint64_t choices[] = { 3, 10, 100, 1000 };
	struct rehearsal_request request = rehearsal_of(entrant);
	OWNED(rehearsal) pilot = NULL;
	double seconds;

	request.operations = entrant->operations = 1;
	pilot = rehearse(&request, heat->observer, error);
	if (!pilot)
		return false;
	seconds = seconds_of(heat, pilot->ticks[0]);
	for (size_t i = 0; i < G_N_ELEMENTS(choices) && choices[i] * seconds <= REPLAY_SECONDS; i++)
		entrant->operations = choices[i];
	return true;
}

bool entrant_choose_work(struct entrant *entrant, const struct heat *heat, GError **error)
{
	const struct population *population = entrant->population;
	const struct job *job = entrant->job;

	if (entrant_has_default_work(entrant)) {
		entrant->operations = UNREHEARSED_OPERATIONS;
		if (!job->privileged && !choose_steps(entrant, heat, error))
			return false;
		if (has_slow_counters(entrant, heat))
			entrant->operations = MIN(entrant->operations, SLOW_COUNTER_OPERATIONS);
		return true;
	}
	entrant->operations = job->at.given ? job->at.value + 1 : job->operations;
	if (!population)
		return true;
	if (!entrant->operations)
		entrant->operations = population->count;
	if (entrant->operations <= population->count)
		return true;
	if (job->at.given)
		return reject(error, "--at %lu is beyond %s, whose points are 0 to %zu",
			      job->at.value, population->name, population->count - 1);
	return reject(error, "--operations %lu is more than the %zu points of %s", job->operations,
		      population->count, population->name);
}

static bool rehearse_costs(struct entrant *entrant, const struct heat *heat, GError **error)
{
	struct rehearsal_request request = rehearsal_of(entrant);

	request.costs = true;
	request.image = workshop_image(heat->workshop, entrant->job, objectives_of(entrant),
				       IMAGE_COSTS, error);
	if (!request.image)
		return false;
	entrant->reports_costs = request.image->reports_costs;
	entrant->costs = rehearse(&request, heat->observer, error);
	return entrant->costs;
}

bool entrant_rehearse(struct entrant *entrant, const struct heat *heat, GError **error)
{
	struct rehearsal_request request = rehearsal_of(entrant);
	double longest;

	if (entrant->job->privileged)
		return true;
	entrant->rehearsal = rehearse(&request, heat->observer, error);
	if (!entrant->rehearsal)
		return false;
	longest = seconds_of(heat, entrant->rehearsal->longest_ticks);
	if (in_ring0(entrant) && longest > RING0_LONGEST_SECONDS)
		return fail(
			error,
			"%s: one call took %.1f s in rehearsal, and ring 0 keeps interrupts off for at most %d s; use --backend user",
			entrant->image->name, longest, RING0_LONGEST_SECONDS);
	return !entrant_counts(entrant, EVENT_COST) || rehearse_costs(entrant, heat, error);
}

static void add_column(struct entrant *entrant, const struct event *event, const struct pass *pass,
		       int counter)
{
	struct column column = { event, pass };

	tally_init(&column.tally, entrant->plan, counter);
	g_array_append_val(entrant->columns, column);
}

static void add_columns(struct entrant *entrant)
{
	const struct schedule *schedule = entrant->schedule;

	entrant->columns = g_array_new(false, false, sizeof(struct column));
	for (size_t i = 0; i < schedule->event_count; i++) {
		const struct event *event = &schedule->events[i];

		if (event->kind == EVENT_TIME || event->kind == EVENT_TSC)
			add_column(entrant, event, &schedule->passes[0], TALLY_TICKS);
	}
	for (size_t i = 0; i < schedule->pass_count; i++) {
		const struct pass *pass = &schedule->passes[i];

		for (size_t counter = 0; counter < pass->count; counter++)
			add_column(entrant, pass->events[counter], pass, counter);
	}
}

static double replay_effort(const struct entrant *entrant)
{
	double ticks = (double)entrant->operations * TICKS_A_SAMPLE;

	for (uint64_t i = 0; entrant->rehearsal && i < entrant->operations; i++)
		ticks += entrant->rehearsal->ticks[i];
	return ticks;
}

bool entrant_plan(struct entrant *entrant, const struct heat *heat, GError **error)
{
	struct plan_request request = {
		.job = entrant->job,
		.population = entrant->population,
		.operations = entrant->operations,
		.ticks = entrant->rehearsal ? entrant->rehearsal->ticks : NULL,
		.window_ticks = WINDOW_NANOSECONDS * heat->tsc_ghz,
		.slow_counters = has_slow_counters(entrant, heat),
	};

	entrant->plan = plan_new(&request);
	entrant->effort = replay_effort(entrant);
	if (entrant->population && in_ring0(entrant))
		entrant->checking_script = plan_checking_script(&request);
	add_columns(entrant);
	for (size_t i = 0; i < entrant->columns->len; i++)
		if (!tally_reserve(&entrant_column(entrant, i)->tally, entrant->plan->rounds,
				   error))
			return false;
	return true;
}

struct step entrant_step(const struct entrant *entrant, const GArray *script,
			 const struct pass *pass)
{
	const struct rehearsal *rehearsal = entrant->rehearsal;
	uint64_t heap = entrant->job->heap ? entrant->job->heap : UNREHEARSED_HEAP;

	return (struct step){
		.image = entrant->image,
		.population = entrant->population,
		.script = script,
		.pass = pass,
		.stack_size = rehearsal ? rehearsal->stack_size : UNREHEARSED_STACK,
		.heap_size = rehearsal ? rehearsal->heap_size : heap,
		.repeats = 1,
		.timeout = operation_timeout(entrant->job),
		.rehearsed = rehearsal,
	};
}

void entrant_clear(struct entrant *entrant)
{
	for (size_t i = 0; entrant->columns && i < entrant->columns->len; i++)
		tally_clear(&entrant_column(entrant, i)->tally);
	g_clear_pointer(&entrant->columns, g_array_unref);
	g_clear_pointer(&entrant->checking_script, g_array_unref);
	g_clear_pointer(&entrant->plan, plan_free);
	g_clear_pointer(&entrant->costs, rehearsal_free);
	g_clear_pointer(&entrant->rehearsal, rehearsal_free);
	g_clear_pointer(&entrant->schedule, schedule_free);
}
