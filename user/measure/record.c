// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* Makes the measurement of a contender whose replays are done. */
#include "user/job/segment.h"
#include "user/measure/contender.h"
#include "user/measure/front.h"

#include <math.h>
#include <string.h>

static void record_settings(struct measurement *measurement, const struct contender *contender)
{
	g_autofree char *operations = g_strdup_printf("%lu", contender->operations);
	struct job job = *contender->job;

	job_record(&job, "backend", job_backend(&job));
	if (contender_has_default_work(contender))
		job_record(&job, "operations", operations);
	measurement->setting_count = job.setting_count;
	measurement->settings = g_memdup2(job.settings, job.setting_count * sizeof(*job.settings));
}

/* Two files of one name are told apart by their paths. */
static const char *display_name(const struct contender *contender, const struct heat *heat)
{
	for (const struct contender *other = heat->contenders;
	     other < heat->contenders + heat->count; other++)
		if (other->image && !strcmp(other->image->name, contender->image->name) &&
		    strcmp(other->job->workload, contender->job->workload) != 0)
			return contender->job->workload;
	return contender->image->name;
}

static struct measurement *describe(const struct contender *contender, const struct heat *heat)
{
	const struct population *population = contender->population;
	const struct job *job = contender->job;
	struct measurement *measurement = g_new(struct measurement, 1);

	*measurement = (struct measurement){
		.workload = g_intern_string(display_name(contender, heat)),
		.source = g_intern_string(job->workload),
		.backend = g_intern_string(heat->backend->name),
		.conditions = heat->backend->conditions,
		.machine = heat->machine,
		.compiler = g_intern_string(contender->image->compiler),
		.flags = g_intern_string(contender->image->flags),
		.image_hash = g_intern_string(contender->image->hash),
		.input = population ? g_intern_string(population->name) : nullptr,
		.input_hash = population ? heat->input_hash : nullptr,
		.per = job->per,
		.isolated = job->at.given,
		.first_operation = job->at.value,
		.operations = contender->operations - job->at.value,
		.copies = contender->image->copies,
		.repeats = contender->plan->rounds * contender->plan->repeats_per_round,
		.objectives = population ? population->objectives : 0,
		.sample_count = contender->plan->samples,
		.series = g_new0(struct series, contender->schedule->event_count),
		.joules = contender->joules,
	};
	record_settings(measurement, contender);
	return measurement;
}

/* With --at, they end with the operation that was measured. */
static bool record_generations(struct measurement *measurement, const struct contender *contender,
			       GError **error)
{
	const struct population *population = contender->population;
	const struct rehearsal *rehearsal = contender->rehearsal;
	struct segment segment = {};

	measurement->generations =
		allocate_array(population->generation_count, sizeof(struct generation_outcome),
			       "the generations", error);
	if (!measurement->generations)
		return false;
	while (segment_advance(&segment, population, contender->operations, PER_GENERATION)) {
		size_t index = measurement->generation_count++;
		struct generation_outcome *generation = &measurement->generations[index];

		generation->number = population->generations[index].number;
		generation->size = rehearsal->sizes[segment.end - 1];
		for (uint64_t i = segment.first; i < segment.end; i++)
			generation->outcomes[rehearsal->outcomes[i]]++;
	}
	return true;
}

static bool record_inserts(struct measurement *measurement, const struct rehearsal *rehearsal,
			   GError **error)
{
	size_t first = measurement->first_operation, count = measurement->sample_count;

	measurement->outcomes = allocate_array(count, sizeof(uint8_t), "the outcomes", error);
	if (measurement->outcomes)
		measurement->sizes = allocate_array(count, sizeof(uint32_t), "the sizes", error);
	if (!measurement->sizes)
		return false;
	memcpy(measurement->outcomes, rehearsal->outcomes + first, count * sizeof(uint8_t));
	memcpy(measurement->sizes, rehearsal->sizes + first, count * sizeof(uint32_t));
	return true;
}

static bool record_archive(struct measurement *measurement, const struct contender *contender,
			   GError **error)
{
	FILE *front = contender->trial->front;

	if (!record_generations(measurement, contender, error))
		return false;
	if (measurement->per == PER_INSERT &&
	    !record_inserts(measurement, contender->rehearsal, error))
		return false;
	return !front || front_print(contender->rehearsal, contender->population, front, error);
}

/* A sample adds up the work of its operations, but holds only the bytes that its last one left. */
static void gather_costs(const struct contender *contender, enum cost cost, uint64_t *raw)
{
	const uint64_t *costs = contender->costs->costs[cost];
	const struct job *job = contender->job;
	struct segment segment = {};

	if (job->per == PER_INSERT) {
		memcpy(raw, costs + job->at.value, contender->plan->samples * sizeof(*raw));
		return;
	}
	while (segment_advance(&segment, contender->population, contender->operations, job->per)) {
		for (uint64_t i = segment.first; i < segment.end; i++)
			*raw = costs[i] + (cost == COST_BYTES ? 0 : *raw);
		raw += job->per == PER_GENERATION;
	}
}

static bool record_cost(struct series *series, enum cost cost, const struct contender *contender,
			struct observer *observer, GError **error)
{
	bool reported = cost == COST_BYTES || contender->reports_costs;
	size_t count = contender->plan->samples;

	series->repeats = 1;
	series->repeat_totals = g_new0(double, 1);
	series->raw = allocate_array(count, sizeof(uint64_t), "the costs", error);
	if (series->raw)
		series->values = allocate_array(count, sizeof(double), "the costs", error);
	if (!series->values)
		return false;
	gather_costs(contender, cost, series->raw);
	for (size_t i = 0; i < count; i++) {
		series->values[i] = reported ? (double)series->raw[i] : NAN;
		series->repeat_totals[0] += series->values[i];
		if (!reported)
			series->raw[i] = RAW_DISTURBED;
	}
	if (!reported)
		observer_notice(
			observer,
			"%s does not report %s, which is left empty; see PMC_COUNT in <pmcbench/costs.h>",
			contender->image->name, series->name);
	return true;
}

/* A later pass counts @series again only to show that it did the same work. */
static bool compare_passes(const struct series *series, struct column *column,
			   const struct contender *contender, struct observer *observer,
			   GError **error)
{
	struct series again = { .scale = series->scale };
	bool reduced = tally_reduce(&column->tally, &again, error);

	for (size_t i = 0; reduced && i < contender->plan->samples; i++) {
		if (!islessgreater(series->values[i], again.values[i]))
			continue;
		observer_notice(
			observer,
			"%s: %s differ between passes (%.0f and %.0f in sample %zu), so events of different passes may describe different work",
			contender->image->name, series->name, series->values[i], again.values[i],
			i);
		break;
	}
	series_clear(&again);
	return reduced;
}

static void name_gaps(const struct series *series, const struct contender *contender,
		      struct observer *observer)
{
	size_t gaps = 0, first = 0;

	for (size_t i = 0; i < contender->plan->samples; i++)
		if (isnan(series->values[i]) && !gaps++)
			first = i;
	if (gaps)
		observer_notice(
			observer,
			"%s: %s has gaps, which count towards no figure: %zu of %zu samples, from sample %zu, were disturbed in all %zu repeats; see 'pmcctl doctor'",
			contender->image->name, series->name, gaps, contender->plan->samples, first,
			series->repeats);
}

/* The repeats of --at are its distribution, which must hold only what was counted. */
static void drop_disturbed(struct series *series)
{
	size_t kept = 0;

	for (size_t i = 0; i < series->repeats; i++) {
		if (series->raw[i] & RAW_DISTURBED)
			continue;
		series->raw[kept] = series->raw[i];
		series->repeat_totals[kept++] = series->repeat_totals[i];
	}
	if (kept)
		series->repeats = kept;
}

static bool record_counts(struct series *series, const struct event *event,
			  const struct contender *contender, struct observer *observer,
			  GError **error)
{
	for (size_t i = 0; i < contender->columns->len; i++) {
		struct column *column = contender_column(contender, i);

		if (column->event != event)
			continue;
		if (series->values ? !compare_passes(series, column, contender, observer, error)
				   : !tally_reduce(&column->tally, series, error))
			return false;
		if (column->tally.mended)
			observer_notice(
				observer,
				"Some long samples were switched out in every repeat; their time off the CPU was subtracted");
	}
	name_gaps(series, contender, observer);
	if (contender->job->at.given)
		drop_disturbed(series);
	return true;
}

static bool record_event(struct series *series, const struct event *event,
			 const struct contender *contender, const struct heat *heat, GError **error)
{
	*series = (struct series){
		.name = g_intern_string(event->name),
		.canonical = g_intern_string(event->canonical),
		.unit = g_intern_string(event->unit),
		.encoding = g_intern_string(event->encoding),
		.scale = 1,
	};
	if (event->kind == EVENT_TIME)
		series->scale = 1 / (heat->tsc_ghz * event->nanoseconds_per_unit);
	if (event->kind == EVENT_COST)
		return record_cost(series, event->config, contender, heat->observer, error);
	return record_counts(series, event, contender, heat->observer, error);
}

bool contender_record(struct contender *contender, const struct heat *heat, GError **error)
{
	OWNED(measurement) measurement = describe(contender, heat);

	for (size_t i = 0; i < contender->schedule->event_count; i++) {
		const struct event *event = &contender->schedule->events[i];

		if (!observer_progress(heat->observer, "Summarising",
				       (double)i / contender->schedule->event_count, error))
			return false;
		if (event->kind != EVENT_ENERGY &&
		    !record_event(&measurement->series[measurement->series_count++], event,
				  contender, heat, error))
			return false;
	}
	if (contender->population && !record_archive(measurement, contender, error))
		return false;
	contender->trial->measurement = g_steal_pointer(&measurement);
	return true;
}
