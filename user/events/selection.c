// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/events/selection.h"

#include "user/events/cpus.h"
#include "user/events/topdown.h"

#define DEFAULT_EVENTS "instructions,cycles,time"

struct selection {
	struct catalogue *catalogue;
	const struct counting_abilities *abilities;
	struct observer *observer;
	GArray *definitions;
};

GPtrArray *selection_split(const char *list)
{
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	while (*(list += strspn(list, ", \t\r\n"))) {
		const char *start = list;

		for (bool inside = false; *list && *list != '\n'; list++) {
			if (!inside && (*list == ',' || g_ascii_isspace(*list)) && list > start)
				break;
			inside ^= *list == '/';
		}
		g_ptr_array_add(names, g_strndup(start, list - start));
	}
	return names;
}

static bool refuse_hardware(const char *name, const char *cause, GError **error)
{
	return fail(error,
		    "cannot count '%s': %s; '-e time' needs no PMU, and 'pmcctl doctor' says more",
		    name, cause);
}

static bool resolve(const struct selection *selection, const char *name,
		    struct definition *definition, GError **error)
{
	const struct counting_abilities *abilities = selection->abilities;
	g_autoptr(GError) fault = nullptr;
	bool resolved = catalogue_resolve(selection->catalogue, name, definition, &fault);
	bool hardware = resolved ? definition->kind == EVENT_HARDWARE : fault->code == ERROR_FAILED;

	if (hardware && abilities->no_pmu_cause)
		return refuse_hardware(name, abilities->no_pmu_cause, error);
	if (!resolved) {
		g_propagate_error(error, g_steal_pointer(&fault));
		return false;
	}
	if (definition->kind == EVENT_SOFTWARE && !abilities->software_events)
		return fail(
			error,
			"cannot count '%s': it is one of Linux's software events, which need --backend user",
			name);
	return true;
}

static bool add(struct selection *selection, const struct definition *new, bool from_set,
		GError **error)
{
	for (unsigned int i = 0; i < selection->definitions->len; i++) {
		const struct definition *old =
			&g_array_index(selection->definitions, struct definition, i);

		if (old->name == new->name && (old->portable != new->portable ||
					       old->encoding.select != new->encoding.select ||
					       old->encoding.extra != new->encoding.extra))
			return reject(error, "two events are named '%s'; rename one", new->name);
		if (old->name == new->name || (from_set && old->portable == new->portable))
			return true;
	}
	if (selection->definitions->len == MAX_EVENTS)
		return reject(error, "a run takes at most %d events; split the list", MAX_EVENTS);
	g_array_append_vals(selection->definitions, new, 1);
	return true;
}

static bool has(const char *name, const void *data)
{
	const struct selection *selection = data;
	struct definition definition;

	return resolve(selection, name, &definition, nullptr);
}

static bool add_topdown(struct selection *selection, GError **error)
{
	g_autoptr(GPtrArray) inputs = topdown_inputs(has, selection);
	struct definition definition;

	if (!resolve(selection, "instructions", &definition, error) ||
	    !add(selection, &definition, true, error))
		return false;
	if (!inputs->len)
		return fail(
			error,
			"cannot count 'topdown': this CPU (%s) lacks the events for it; try '-e cache,branch'",
			cpus_core_name(&selection->abilities->pmu));
	for (unsigned int i = 0; i < inputs->len; i++)
		if (!resolve(selection, inputs->pdata[i], &definition, error) ||
		    !add(selection, &definition, true, error))
			return false;
	return true;
}

static bool add_set(struct selection *selection, const struct event_set *set, GError **error)
{
	const char *no_pmu_cause = selection->abilities->no_pmu_cause;
	g_autoptr(GPtrArray) members = selection_split(set->members);
	g_autoptr(GString) missing = g_string_new(nullptr);

	for (unsigned int i = 0; i < members->len; i++) {
		const char *name = members->pdata[i];
		struct definition definition;

		if (resolve(selection, name, &definition, nullptr)) {
			if (!add(selection, &definition, true, error))
				return false;
		} else if (no_pmu_cause) {
			return refuse_hardware(set->name, no_pmu_cause, error);
		} else {
			g_string_append_printf(missing, "%s%s", missing->len ? ", " : "", name);
		}
	}
	if (missing->len)
		observer_notice(selection->observer,
				"'%s' leaves out %s, which this CPU (%s) lacks", set->name,
				missing->str, cpus_core_name(&selection->abilities->pmu));
	return true;
}

static bool add_name(struct selection *selection, const char *name, GError **error)
{
	const struct event_set *set = event_set_find(name);
	struct definition definition;

	if (set)
		return set->members ? add_set(selection, set, error)
				    : add_topdown(selection, error);
	return resolve(selection, name, &definition, error) &&
	       add(selection, &definition, false, error);
}

static const char *default_names(const struct selection *selection)
{
	const char *cause = selection->abilities->no_pmu_cause;

	if (!cause)
		return DEFAULT_EVENTS;
	observer_notice(selection->observer, "measuring only time: %s", cause);
	return "time";
}

GArray *selection_read(const char *names, struct catalogue *catalogue,
		       const struct counting_abilities *abilities, struct observer *observer,
		       GError **error)
{
	g_autoptr(GArray) definitions = g_array_new(false, false, sizeof(struct definition));
	struct selection selection = { catalogue, abilities, observer, definitions };
	g_autoptr(GPtrArray) list = selection_split(names ? names : default_names(&selection));

	for (unsigned int i = 0; i < list->len; i++)
		if (!add_name(&selection, list->pdata[i], error))
			return nullptr;
	if (!definitions->len) {
		g_set_error(error, PMC_ERROR, ERROR_INPUT,
			    "--events names no event; 'pmcctl events' lists them");
		return nullptr;
	}
	return g_steal_pointer(&definitions);
}
