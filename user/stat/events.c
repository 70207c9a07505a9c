// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/events.h"

#include "user/backend/perf.h"
#include "user/base/suggest.h"
#include "user/base/text.h"
#include "user/events/selection.h"
#include "user/stat/generic.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Regions need counters of their own, and every PMU has room for these twice. */
#define DEFAULT_EVENTS "task-clock,context-switches,cpu-migrations,page-faults,instructions,cycles"
#define GENERIC_CACHE_SET "generic-cache"

struct chooser {
	const struct stat_request *request;
	const struct topology *topology;
	struct observer *observer;
	GArray *generic, *events;
	bool lenient; /* what cannot be counted is a gap */
	bool knows_abilities;
	struct counting_abilities abilities[CORE_KINDS];
};

static const char *const portable_bases[][2] = {
	{ "instructions", "cycles" },	    { "branch-misses", "branches" },
	{ "branches-taken", "branches" },   { "l1d-misses", "loads" },
	{ "l2d-misses", "l1d-misses" },	    { "l2i-misses", "l1i-misses" },
	{ "llc-misses", "llc-references" }, { "dtlb-misses", "loads" },
	{ "stall-cycles", "cycles" },	    { "memory-stall-cycles", "cycles" },
};

/* Rows of threads, CPUs and regions have these members beside their events. */
static const char *const reserved_names[] = { "thread", "threads", "cpu",  "name", "region",
					      "depth",	"calls",   "time", nullptr };

int stat_open_event(const struct perf_event_attr *event, int target, int cpu, int group,
		    unsigned long flags)
{
	return syscall(SYS_perf_event_open, event, target, cpu, group,
		       flags | PERF_FLAG_FD_CLOEXEC);
}

struct perf_event_attr stat_dummy_event(void)
{
	return (struct perf_event_attr){ .size = sizeof(struct perf_event_attr),
					 .type = PERF_TYPE_SOFTWARE,
					 .config = PERF_COUNT_SW_DUMMY,
					 .exclude_kernel = true };
}

/* 0, or why we could not count it for ourselves. */
static int try_to_open(struct perf_event_attr event)
{
	int file;

	event.disabled = true;
	/* Linux allows these all alike, but patches its code on every CPU to open a real one. */
	if (event.type == PERF_TYPE_SOFTWARE)
		event.config = PERF_COUNT_SW_DUMMY;
	file = stat_open_event(&event, 0, -1, -1, 0);
	if (file < 0)
		return errno;
	close(file);
	return 0;
}

/* The trials behind this take a while, and the generic events do without. */
static bool learn_abilities(struct chooser *chooser, GError **error)
{
	const struct topology *topology = chooser->topology;

	for (unsigned int kind = 0; !chooser->knows_abilities && kind < topology->kind_count;
	     kind++)
		if (!perf_abilities(topology->kinds[kind].example, &chooser->abilities[kind],
				    error))
			return false;
	chooser->knows_abilities = true;
	return true;
}

static const char *explain_refusal(struct chooser *chooser, const struct perf_event_attr *event,
				   int error_number)
{
	g_autoptr(GError) refusal = nullptr;

	if (event->type != PERF_TYPE_SOFTWARE && learn_abilities(chooser, nullptr) &&
	    chooser->abilities->no_pmu_cause)
		return chooser->abilities->no_pmu_cause;
	perf_refusal("it", event, false, error_number, &refusal);
	return g_intern_string(strchr(refusal->message, ':') + strlen(": "));
}

static void set_mode(struct perf_event_attr *event, enum stat_mode mode)
{
	/* Only the kernel switches and moves threads, so in user mode these would read 0. */
	if (event->type == PERF_TYPE_SOFTWARE && (event->config == PERF_COUNT_SW_CONTEXT_SWITCHES ||
						  event->config == PERF_COUNT_SW_CPU_MIGRATIONS))
		mode = MODE_BOTH;
	event->size = sizeof(*event);
	event->exclude_user = mode == MODE_KERNEL;
	event->exclude_kernel = event->exclude_hv = mode == MODE_USER;
}

static bool add_event(struct chooser *chooser, struct stat_event *event, GError **error)
{
	for (size_t i = 0; i < chooser->events->len; i++)
		if (stat_event_at(chooser->events, i)->name == event->name)
			return true;
	if (g_strv_contains(reserved_names, event->name))
		return reject(error, "an event cannot be named '%s'; rename it", event->name);
	for (unsigned int kind = 0; kind < event->split.kinds; kind++) {
		struct perf_event_attr *attributes = &event->split.on[kind];
		int error_number;

		set_mode(attributes, event->mode);
		error_number = try_to_open(*attributes);
		if (error_number)
			event->gap = explain_refusal(chooser, attributes, error_number);
	}
	if (event->gap && !chooser->lenient)
		return fail(error, "cannot count %s: %s", event->name, event->gap);
	g_array_append_vals(chooser->events, event, 1);
	return true;
}

/* A name as it was typed: "cycles:u" has the stem "cycles" and the suffix ":u". */
struct spelling {
	const char *stem, *suffix;
	enum stat_mode mode;
};

static bool add_generic(struct chooser *chooser, const struct generic_event *generic,
			struct spelling spelling, GError **error)
{
	const struct topology *topology = chooser->topology;
	bool is_clock = g_str_has_suffix(generic->name, "-clock");
	struct stat_event event = {
		.name = interned("%s%s", spelling.stem, spelling.suffix),
		.unit = is_clock ? "ns" : "",
		.key = generic->name,
		.base = generic->base,
		.mode = spelling.mode,
		.split.kinds = generic->type == PERF_TYPE_SOFTWARE ? 1 : topology->kind_count,
		.totals_only = is_clock && !chooser->request->events,
	};

	for (unsigned int kind = 0; kind < event.split.kinds; kind++) {
		uint64_t pmu = event.split.kinds > 1 ? topology->kinds[kind].type : 0;

		event.split.on[kind].type = generic->type;
		event.split.on[kind].config = generic->config | pmu << PERF_PMU_TYPE_SHIFT;
	}
	return add_event(chooser, &event, error);
}

static bool add_generic_caches(struct chooser *chooser, struct spelling spelling, GError **error)
{
	size_t first = chooser->events->len;

	chooser->lenient = true;
	for (size_t i = 0; i < chooser->generic->len; i++) {
		const struct generic_event *generic =
			&g_array_index(chooser->generic, struct generic_event, i);

		spelling.stem = generic->name;
		if (generic->type == PERF_TYPE_HW_CACHE)
			add_generic(chooser, generic, spelling, nullptr);
	}
	chooser->lenient = false;
	for (size_t i = first; i < chooser->events->len; i++)
		if (!stat_event_at(chooser->events, i)->gap)
			return true;
	return first == chooser->events->len ||
	       fail(error, "cannot count " GENERIC_CACHE_SET ": %s",
		    stat_event_at(chooser->events, first)->gap);
}

static bool find_attributes(const struct schedule *schedule, const char *name, uint32_t core_type,
			    struct perf_event_attr *attributes)
{
	for (size_t pass = 0; pass < schedule->pass_count; pass++) {
		for (size_t i = 0; i < schedule->passes[pass].count; i++) {
			if (strcmp(schedule->passes[pass].events[i]->name, name) != 0)
				continue;
			*attributes = perf_attributes(&schedule->passes[pass], i, core_type);
			return true;
		}
	}
	return false;
}

/* @schedules has one for each kind of core. */
static bool add_scheduled(struct chooser *chooser, struct schedule *const *schedules,
			  const struct event *scheduled, struct spelling spelling, GError **error)
{
	const struct topology *topology = chooser->topology;
	struct stat_event event = {
		.name = interned("%s%s", scheduled->name, spelling.suffix),
		.unit = g_intern_string(scheduled->unit),
		.key = g_intern_string(scheduled->canonical ? scheduled->canonical : ""),
		.mode = spelling.mode,
		.split.kinds = scheduled->kind == EVENT_SOFTWARE ? 1 : topology->kind_count,
	};

	if (scheduled->kind == EVENT_TIME) /* which is always shown */
		return true;
	if (scheduled->kind != EVENT_HARDWARE && scheduled->kind != EVENT_SOFTWARE)
		return reject(error, "only 'pmcctl run' counts %s", scheduled->name);
	for (size_t i = 0; i < G_N_ELEMENTS(portable_bases); i++)
		if (!strcmp(event.key, portable_bases[i][0]))
			event.base = portable_bases[i][1];
	for (unsigned int kind = 0; kind < event.split.kinds; kind++)
		if (!find_attributes(schedules[kind], scheduled->name, topology->kinds[kind].type,
				     &event.split.on[kind]))
			event.gap = "only some of this processor's cores have it";
	if (!event.gap)
		return add_event(chooser, &event, error);
	observer_notice(chooser->observer, "leaving out %s: %s", event.name, event.gap);
	return true;
}

/* Any name or set that pmcctl run takes. */
static bool add_catalogued(struct chooser *chooser, struct spelling spelling, GError **error)
{
	struct schedule *schedules[CORE_KINDS] = {};
	bool added = learn_abilities(chooser, error);

	for (unsigned int kind = 0; added && kind < chooser->topology->kind_count; kind++) {
		schedules[kind] = schedule_new(spelling.stem, chooser->request->events_file,
					       &chooser->abilities[kind], chooser->observer, error);
		added = schedules[kind];
	}
	for (size_t i = 0; added && schedules[0] && i < schedules[0]->event_count; i++)
		added = add_scheduled(chooser, schedules, &schedules[0]->events[i], spelling,
				      error);
	for (unsigned int kind = 0; kind < CORE_KINDS; kind++)
		g_clear_pointer(&schedules[kind], schedule_free);
	return added;
}

static void suggest_generic(const struct chooser *chooser, const char *name, GError **error)
{
	struct suggestion suggestion = { name };

	suggestion_offer(&suggestion, GENERIC_CACHE_SET);
	for (size_t i = 0; i < chooser->generic->len; i++)
		suggestion_offer(&suggestion,
				 g_array_index(chooser->generic, struct generic_event, i).name);
	if (!suggestion.best || !g_str_has_prefix((*error)->message, "unknown event"))
		return;
	g_clear_error(error);
	g_set_error(error, PMC_ERROR, ERROR_INPUT, "unknown event '%s'%s", name,
		    suggestion_text(&suggestion));
}

static bool add_name(struct chooser *chooser, char *name, enum stat_mode mode, GError **error)
{
	static const char *const suffixes[] = { [MODE_BOTH] = ":uk",
						[MODE_USER] = ":u",
						[MODE_KERNEL] = ":k" };
	struct spelling spelling = { name, "", mode };
	const struct generic_event *generic;

	for (size_t i = 0; i < G_N_ELEMENTS(suffixes) && !*spelling.suffix; i++) {
		if (g_str_has_suffix(name, suffixes[i])) {
			spelling = (struct spelling){ name, suffixes[i], i };
			name[strlen(name) - strlen(suffixes[i])] = '\0';
		}
	}
	generic = generic_find(chooser->generic, name);
	if (generic)
		return add_generic(chooser, generic, spelling, error);
	if (!g_ascii_strcasecmp(name, GENERIC_CACHE_SET))
		return add_generic_caches(chooser, spelling, error);
	if (add_catalogued(chooser, spelling, error))
		return true;
	suggest_generic(chooser, name, error);
	return false;
}

enum stat_mode stat_allowed_mode(enum stat_mode wanted, struct observer *observer)
{
	struct perf_event_attr with_kernel = stat_dummy_event();

	with_kernel.exclude_kernel = false;
	if (wanted != MODE_BOTH || !try_to_open(with_kernel) || try_to_open(stat_dummy_event()))
		return wanted;
	observer_notice(observer, "counting user mode only: kernel mode needs "
				  "'sudo sysctl kernel.perf_event_paranoid=1'");
	return MODE_USER;
}

GArray *stat_events_choose(const struct stat_request *request, const struct topology *topology,
			   struct observer *observer, GError **error)
{
	g_autoptr(GPtrArray) names =
		selection_split(request->events ? request->events : DEFAULT_EVENTS);
	g_autoptr(GArray) events = g_array_new(false, false, sizeof(struct stat_event));
	g_autoptr(GArray) generic = generic_events();
	struct chooser chooser = { request, topology, observer, generic, events, !request->events };

	if (!names->len) {
		g_set_error(error, PMC_ERROR, ERROR_INPUT, "--events names no event");
		return nullptr;
	}
	for (size_t i = 0; i < names->len; i++)
		if (!add_name(&chooser, names->pdata[i], request->mode, error))
			return nullptr;
	return g_steal_pointer(&events);
}
