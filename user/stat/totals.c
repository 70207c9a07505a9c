// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/totals.h"

#include "user/results/json.h"

struct total {
	const char *gap;
	struct reading reading;
	double opening_ns;
	double *by_cpu; /* by number */
};

struct totals {
	const struct plan *plan;
	size_t cpu_limit;
	struct total of[];
};

struct totals *totals_new(const struct plan *plan)
{
	const struct topology *topology = &plan->topology;
	struct totals *totals =
		g_malloc0(sizeof(*totals) + plan->events->len * sizeof(struct total));

	totals->plan = plan;
	totals->cpu_limit = topology->cpus[topology->cpu_count - 1].number + 1;
	for (size_t i = 0; i < plan->events->len; i++) {
		const char *gap = stat_event_at(plan->events, i)->gap;

		totals->of[i] =
			(struct total){ gap ? gap : "its pass was not run", .opening_ns = NAN };
	}
	return totals;
}

void totals_free(struct totals *totals)
{
	for (size_t i = 0; i < totals->plan->events->len; i++)
		g_free(totals->of[i].by_cpu);
	g_free(totals);
}

/* Gives the index after the counters of that event and source. */
static size_t add_source(struct totals *totals, const GArray *counters, size_t first)
{
	struct total *total = &totals->of[counter_at(counters, first)->event];
	struct reading whole;
	size_t end = counters_join(counters, first, &whole);
	double scale = reading_scale(whole, totals->plan->request.multiplex);

	reading_add(&total->reading, whole);
	for (size_t i = first; i < end; i++) {
		const struct counter *counter = counter_at(counters, i);

		total->opening_ns += counter->opening_ns;
		if (counter->cpu >= 0)
			total->by_cpu[counter->cpu] += counter->reading.value * scale;
	}
	return end;
}

/* Null if there is a count. */
static const char *find_gap(const struct plan *plan, const struct total *total, bool has_regions)
{
	const struct stat_request *request = &plan->request;

	if (!total->opening_ns || (plan_follows_command(plan) && !total->reading.enabled))
		return "the process ended before counting began";
	if (!isnan(reading_scale(total->reading, request->multiplex)))
		return nullptr;
	if (request->multiplex)
		return "its turn at a counter never came; count for longer, or use --passes";
	if (has_regions)
		return "the regions took the counters; count fewer events, or use --passes";
	return "another program took the counters for a time; --multiplex would estimate it";
}

bool totals_take(struct totals *totals, unsigned int pass, const GArray *counters, bool has_regions)
{
	const struct plan *plan = totals->plan;
	bool complete = true;

	for (size_t i = 0; i < plan->events->len; i++) {
		if (!stat_event_in_pass(stat_event_at(plan->events, i), pass))
			continue;
		g_free(totals->of[i].by_cpu);
		totals->of[i] = (struct total){ .by_cpu = g_new0(double, totals->cpu_limit) };
	}
	for (size_t first = 0; first < counters->len;)
		first = add_source(totals, counters, first);
	for (size_t i = 0; i < plan->events->len; i++) {
		if (!stat_event_in_pass(stat_event_at(plan->events, i), pass))
			continue;
		totals->of[i].gap = find_gap(plan, &totals->of[i], has_regions);
		complete &= !totals->of[i].gap;
	}
	return complete;
}

static double count_of(const struct totals *totals, size_t index)
{
	const struct total *total = &totals->of[index];

	return total->gap ? NAN : round(total->reading.value / reading_share(total->reading));
}

static void add_ratio(const struct totals *totals, size_t index, json_t *row)
{
	const GArray *events = totals->plan->events;
	const struct stat_event *event = stat_event_at(events, index);

	for (size_t i = 0; event->base && i < events->len; i++) {
		const struct stat_event *base = stat_event_at(events, i);

		if (strcmp(base->key, event->base) != 0 || base->mode != event->mode)
			continue;
		json_object_set_new(row, "per", json_text(base->name));
		json_object_set_new(row, "ratio",
				    json_figure(count_of(totals, index) / count_of(totals, i)));
		return;
	}
}

static json_t *event_row(const struct totals *totals, size_t index)
{
	const struct stat_event *event = stat_event_at(totals->plan->events, index);
	const struct total *total = &totals->of[index];
	bool opened = total->by_cpu;
	json_t *row = json_pack(
		"{so ss so ss so so so so so sn sn}", "event", json_text(event->name), "key",
		event->key, "count", json_figure(count_of(totals, index)), "unit", event->unit,
		"raw", json_figure(total->gap ? NAN : (double)total->reading.value), "share",
		json_figure(opened ? reading_share(total->reading) : NAN), "pass",
		json_figure(opened ? (double)event->pass + 1 : NAN), "open_ns",
		json_figure(total->opening_ns), "gap", json_text(total->gap), "per", "ratio");

	add_ratio(totals, index, row);
	return row;
}

static json_t *cpu_row(const struct totals *totals, unsigned int cpu)
{
	json_t *row = json_pack("{si}", "cpu", cpu);

	for (size_t i = 0; i < totals->plan->events->len; i++) {
		const struct stat_event *event = stat_event_at(totals->plan->events, i);
		const double *by_cpu = totals->of[i].by_cpu;

		if (!event->gap)
			json_object_set_new(
				row, event->name,
				json_figure(totals->of[i].gap ? NAN : round(by_cpu[cpu])));
	}
	return row;
}

void totals_describe(const struct totals *totals, json_t *result)
{
	const struct plan *plan = totals->plan;
	const GArray *chosen = plan->subject->cpus;
	const struct online_cpu *cpus = chosen->len ? (void *)chosen->data : plan->topology.cpus;
	size_t cpu_count = chosen->len ? chosen->len : plan->topology.cpu_count;
	json_t *rows = json_array();

	json_object_set_new(result, "events", rows);
	for (size_t i = 0; i < plan->events->len; i++)
		json_array_append_new(rows, event_row(totals, i));
	if (plan->request.per != PER_CPU)
		return;
	json_object_set_new(result, "cpus", rows = json_array());
	for (size_t i = 0; i < cpu_count; i++)
		json_array_append_new(rows, cpu_row(totals, cpus[i].number));
}
