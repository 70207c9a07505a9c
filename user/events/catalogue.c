// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/events/catalogue.h"

#include "user/base/suggest.h"
#include "user/events/constraints.h"
#include "user/events/cpus.h"
#include "user/events/native.h"
#include "user/events/raw.h"

#define MAX_NAME_LENGTH 512

struct catalogue {
	struct pmc_pmu pmu;
	struct event_source *file; /* or null */
	struct event_source *libpfm;
};

struct catalogue *catalogue_new(const struct pmc_pmu *pmu, const char *event_file, GError **error)
{
	OWNED(catalogue) catalogue = g_new0(struct catalogue, 1);

	catalogue->pmu = *pmu;
	catalogue->libpfm = libpfm_open(&catalogue->pmu);
	if (event_file) {
		catalogue->file = perfmon_open(event_file, &catalogue->pmu, error);
		if (!catalogue->file)
			return nullptr;
	}
	return g_steal_pointer(&catalogue);
}

void catalogue_free(struct catalogue *catalogue)
{
	if (catalogue->file)
		catalogue->file->close(catalogue->file);
	catalogue->libpfm->close(catalogue->libpfm);
	g_free(catalogue);
}

void catalogue_each_native(struct catalogue *catalogue, event_visitor *visit, void *data)
{
	struct event_source *source = catalogue->file ? catalogue->file : catalogue->libpfm;

	source->each(source, visit, data);
}

static void offer(const char *name, const char *description [[maybe_unused]], void *suggestion)
{
	suggestion_offer(suggestion, name);
}

const char *catalogue_advice(struct catalogue *catalogue, const char *name)
{
	g_autofree char *stem = g_strndup(name, strcspn(name, ":"));
	struct suggestion suggestion = { name };

	if (portable_find(stem) || raw_recognise(stem))
		return "; modifiers are not taken, so leave out the colon and what follows";
	if (!g_ascii_strncasecmp(name, "UNC_", strlen("UNC_")))
		return "; uncore events are out of scope, so use 'perf stat -a'";
	for (const struct event_set *set = event_sets; set->name; set++)
		suggestion_offer(&suggestion, set->name);
	for (const struct portable_event *event = portable_events; event->name; event++) {
		g_auto(GStrv) aliases = g_strsplit(event->aliases, " ", -1);

		suggestion_offer(&suggestion, event->name);
		for (char **alias = aliases; *alias; alias++)
			suggestion_offer(&suggestion, *alias);
	}
	catalogue_each_native(catalogue, offer, &suggestion);
	if (suggestion.best)
		return suggestion_text(&suggestion);
	return "; 'pmcctl events' lists them, and --events-file adds a vendor's own list";
}

static void define_native(struct definition *definition, const struct native_event *native)
{
	definition->portable = portable_find(native->portable);
	definition->description = definition->portable->description;
	definition->vendor_name = native->vendor_name;
	definition->encoding = (struct encoding){ native->select, native->extra };
}

static bool define_portable(const struct pmc_pmu *pmu, const struct portable_event *portable,
			    struct definition *definition, GError **error)
{
	const struct native_event *native;

	definition->portable = portable;
	definition->description = portable->description;
	definition->kind = portable->kind;
	if (portable->kind != EVENT_HARDWARE)
		return true;
	native = native_find(pmu, portable->name);
	if (!native)
		return fail(error, "this CPU (%s) lacks it; 'pmcctl events' lists what it has",
			    cpus_core_name(pmu));
	define_native(definition, native);
	return true;
}

static bool define_raw(const struct pmc_pmu *pmu, const char *text, struct definition *definition,
		       GError **error)
{
	g_autofree char *label = nullptr;

	definition->description = "A raw encoding";
	if (!raw_parse(text, pmu, &definition->encoding, &label, error))
		return false;
	if (label)
		definition->name = g_intern_string(label);
	return true;
}

static bool ask(struct event_source *source, const char *name, struct definition *definition,
		GError **error)
{
	return source &&
	       source->find(source, name, &definition->encoding, &definition->description, error);
}

/* False with no error for a name that nobody knows. */
static bool define(struct catalogue *catalogue, const char *name, struct definition *definition,
		   GError **error)
{
	const struct portable_event *portable = portable_find(name);
	const struct native_event *native;

	if (portable)
		return define_portable(&catalogue->pmu, portable, definition, error);
	if (raw_recognise(name))
		return define_raw(&catalogue->pmu, name, definition, error);
	if (ask(catalogue->file, name, definition, error) || *error)
		return !*error;
	native = native_find(&catalogue->pmu, name);
	if (!native)
		return ask(catalogue->libpfm, name, definition, error);
	define_native(definition, native);
	return true;
}

bool catalogue_resolve(struct catalogue *catalogue, const char *name, struct definition *definition,
		       GError **error)
{
	GError *cause = nullptr;

	if (strlen(name) > MAX_NAME_LENGTH)
		return reject(error, "an event's name has at most %d characters", MAX_NAME_LENGTH);
	*definition = (struct definition){ .name = g_intern_string(name) };
	if (define(catalogue, name, definition, &cause) &&
	    (definition->kind != EVENT_HARDWARE ||
	     constraints_apply(&catalogue->pmu, &definition->encoding, &cause)))
		return true;
	if (!cause)
		return reject(error, "unknown event '%s'%s", name,
			      catalogue_advice(catalogue, name));
	g_propagate_prefixed_error(error, cause, "cannot count '%s': ", name);
	return false;
}
