// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/events/schedule.h"

#include "user/events/pack.h"
#include "user/events/selection.h"

static char *describe_encoding(const struct definition *definition, const struct pmc_pmu *pmu)
{
	static const char *const origins[] = {
		[EVENT_SOFTWARE] = "software", [EVENT_TIME] = "tsc",	[EVENT_TSC] = "tsc",
		[EVENT_COST] = "cost",	       [EVENT_ENERGY] = "rapl",
	};

	if (definition->kind == EVENT_HARDWARE)
		return encoding_text(&definition->encoding, pmu);
	return g_strdup(origins[definition->kind]);
}

static struct event make_event(const struct definition *definition, const struct pmc_pmu *pmu)
{
	const struct portable_event *portable = definition->portable;
	struct event event = {
		.name = g_strdup(definition->name),
		.canonical = portable ? portable->name : nullptr,
		.unit = portable && portable->unit ? portable->unit : "",
		.encoding = describe_encoding(definition, pmu),
		.kind = definition->kind,
		.description = definition->description,
	};

	if (portable && event.kind == EVENT_TIME)
		event.nanoseconds_per_unit = portable->config;
	else if (portable)
		event.config = portable->config;
	return event;
}

/* One for each hardware event, in order. */
static GArray *list_placements(const struct schedule *schedule,
			       const struct definition *definitions)
{
	GArray *placements = g_array_new(false, false, sizeof(struct placement));
	bool has_rider = false;

	for (size_t i = 0; i < schedule->event_count; i++) {
		struct placement placement = { definitions[i].encoding };

		if (definitions[i].kind != EVENT_HARDWARE)
			continue;
		if (!has_rider && !g_strcmp0(schedule->events[i].canonical, "instructions"))
			has_rider = placement.everywhere = true;
		g_array_append_val(placements, placement);
	}
	return placements;
}

static struct pass *open_pass(struct schedule *schedule, const GArray *placements)
{
	size_t number = schedule->pass_count++, next = 0;
	struct pass *pass;

	schedule->passes = g_renew(struct pass, schedule->passes, schedule->pass_count);
	pass = memset(&schedule->passes[number], 0, sizeof(*pass));
	for (size_t i = 0; i < schedule->event_count; i++) {
		const struct placement *placement;

		if (schedule->events[i].kind != EVENT_HARDWARE)
			continue;
		placement = &g_array_index(placements, struct placement, next++);
		if (placement->everywhere || placement->pass == number) {
			pass->hardware.counters[pass->hardware.count++] = placement->counter;
			pass->events[pass->count++] = &schedule->events[i];
		}
	}
	return pass;
}

static bool make_passes(struct schedule *schedule, const struct definition *definitions,
			const struct pmc_pmu *pmu, GError **error)
{
	g_autoptr(GArray) placements = list_placements(schedule, definitions);
	size_t needed = pack(pmu, (struct placement *)placements->data, placements->len);
	struct pass *last;

	if (!needed)
		return fail(error, "an event needs a pair of counters, and no pair is available");
	do
		last = open_pass(schedule, placements);
	while (schedule->pass_count < needed);
	for (size_t i = 0; i < schedule->event_count; i++) {
		if (schedule->events[i].kind != EVENT_SOFTWARE)
			continue;
		if (last->count == PMC_MAX_COUNTERS)
			last = open_pass(schedule, placements);
		last->events[last->count++] = &schedule->events[i];
	}
	return true;
}

struct schedule *schedule_new(const char *names, const char *event_file,
			      const struct counting_abilities *abilities, struct observer *observer,
			      GError **error)
{
	OWNED(catalogue) catalogue = catalogue_new(&abilities->pmu, event_file, error);
	OWNED(schedule) schedule = g_new0(struct schedule, 1);
	g_autoptr(GArray) selected = nullptr;
	const struct definition *definitions;

	if (catalogue)
		selected = selection_read(names, catalogue, abilities, observer, error);
	if (!selected)
		return nullptr;
	definitions = (struct definition *)selected->data;
	schedule->event_count = selected->len;
	schedule->events = g_new(struct event, selected->len);
	for (size_t i = 0; i < schedule->event_count; i++)
		schedule->events[i] = make_event(&definitions[i], &abilities->pmu);
	if (!make_passes(schedule, definitions, &abilities->pmu, error))
		return nullptr;
	return g_steal_pointer(&schedule);
}

void schedule_free(struct schedule *schedule)
{
	for (size_t i = 0; i < schedule->event_count; i++) {
		g_free(schedule->events[i].name);
		g_free(schedule->events[i].encoding);
	}
	g_free(schedule->events);
	g_free(schedule->passes);
	g_free(schedule);
}
