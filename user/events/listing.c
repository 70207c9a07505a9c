// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/events/listing.h"

#include "common/pmu/pmu.h"
#include "user/base/table.h"
#include "user/base/text.h"
#include "user/events/cpus.h"

#define TOPDOWN_PREFIX "td-"

struct search {
	char *const *words;
	struct catalogue *catalogue;
	struct table *table;
};

static void print_cpu(const struct listing *listing)
{
	fprintf(listing->stream, "%s\n\n", cpus_summary(&listing->pmu));
}

static const char *availability(struct catalogue *catalogue, const char *name)
{
	struct definition definition;

	return catalogue_resolve(catalogue, name, &definition, nullptr) ? "" : " (not on this CPU)";
}

static void print_portable_events(struct catalogue *catalogue, FILE *stream)
{
	OWNED(table) table = table_new("Event|Also called|Meaning");

	for (const struct portable_event *event = portable_events; event->name; event++) {
		if (g_str_has_prefix(event->name, TOPDOWN_PREFIX))
			continue;
		table_cell(table, "%s", event->name);
		table_cell(table, "%.*s", (int)strcspn(event->aliases, " "), event->aliases);
		table_cell(table, "%s%s", event->description, availability(catalogue, event->name));
	}
	table_print(table, stream);
}

static void print_sets(FILE *stream)
{
	OWNED(table) table = table_new("Set|Meaning");

	for (const struct event_set *set = event_sets; set->name; set++) {
		table_cell(table, "%s", set->name);
		table_cell(table, "%s", set->description);
	}
	table_print(table, stream);
}

static void count_event(const char *name [[maybe_unused]], const char *description [[maybe_unused]],
			void *count)
{
	++*(size_t *)count;
}

bool listing_overview(const struct listing *listing, GError **error)
{
	OWNED(catalogue) catalogue = catalogue_new(&listing->pmu, listing->events_file, error);
	size_t native = 0;

	if (!catalogue)
		return false;
	print_cpu(listing);
	print_portable_events(catalogue, listing->stream);
	fputc('\n', listing->stream);
	print_sets(listing->stream);
	catalogue_each_native(catalogue, count_event, &native);
	if (native)
		fprintf(listing->stream, "\n%zu more go by the vendor's names.", native);
	else
		fputs("\n--events-file adds the vendor's own list.", listing->stream);
	fputs(" 'pmcctl events WORD' searches, or explains a name.\n", listing->stream);
	return true;
}

static bool mentions(char *const *words, const char *names, const char *description)
{
	g_autofree char *text = g_strjoin(" ", names, description, nullptr);

	for (; *words; words++)
		if (!strcasestr(text, *words))
			return false;
	return true;
}

static void consider_native(const char *name, const char *description, void *data)
{
	const struct search *search = data;

	if (!mentions(search->words, name, description))
		return;
	table_cell(search->table, "%s", name);
	table_cell(search->table, "%s", description);
}

static void consider_portable(const struct portable_event *event, const struct search *search)
{
	g_autofree char *names = g_strjoin(" ", event->name, event->aliases, nullptr);

	if (!mentions(search->words, names, event->description))
		return;
	table_cell(search->table, "%s", event->name);
	table_cell(search->table, "%s%s", event->description,
		   availability(search->catalogue, event->name));
}

bool listing_search(const struct listing *listing, char *const *words, GError **error)
{
	OWNED(catalogue) catalogue = catalogue_new(&listing->pmu, listing->events_file, error);
	OWNED(table) table = table_new("Event|Meaning");
	struct search search = { words, catalogue, table };
	g_autofree char *phrase = g_strjoinv(" ", (char **)words);

	if (!catalogue)
		return false;
	for (const struct portable_event *event = portable_events; event->name; event++)
		consider_portable(event, &search);
	catalogue_each_native(catalogue, consider_native, &search);
	if (!table_rows(table))
		return reject(error, "no event mentions '%s'%s", phrase,
			      catalogue_advice(catalogue, phrase));
	table_print(table, listing->stream);
	return true;
}

static void print_fact(FILE *stream, const char *label, const char *text)
{
	g_autofree char *printable = text && *text ? text_printable(text) : nullptr;

	if (printable)
		fprintf(stream, "  %-15s%s\n", label, printable);
}

static void print_counters(const struct encoding *encoding, const struct pmc_pmu *pmu, FILE *stream)
{
	g_autoptr(GString) text = g_string_new(nullptr);

	if (encoding->fixed)
		g_string_printf(text, "fixed %d%s", __builtin_ctz(encoding->fixed),
				encoding->general ? ", or " : "");
	if (encoding->general)
		g_string_append(text, "programmable");
	for (uint32_t left = encoding->general; left; left &= left - 1)
		g_string_append_printf(text, " %d", __builtin_ctz(left));
	if (encoding->alone)
		g_string_append(text, "; it counts alone");
	if (pmu_needs_pair(pmu, encoding->select))
		g_string_append(text, "; it takes an even one and the next");
	print_fact(stream, "Counters", text->str);
}

/* A portable name is explained even where this CPU lacks it. */
static bool explain_event(const struct listing *listing, const char *name, GError **error)
{
	OWNED(catalogue) catalogue = catalogue_new(&listing->pmu, listing->events_file, error);
	g_autoptr(GError) fault = nullptr;
	g_autofree char *encoding = nullptr;
	struct definition definition = {};
	FILE *stream = listing->stream;

	if (!catalogue)
		return false;
	if (!catalogue_resolve(catalogue, name, &definition, &fault) && !definition.portable) {
		g_propagate_error(error, g_steal_pointer(&fault));
		return false;
	}
	print_cpu(listing);
	print_fact(stream, "Event", definition.portable ? definition.portable->name : name);
	print_fact(stream, "Meaning", definition.description);
	print_fact(stream, "Also called",
		   definition.portable ? definition.portable->aliases : nullptr);
	print_fact(stream, "Vendor's name", definition.vendor_name);
	if (fault) {
		print_fact(stream, "Encoding", "none on this CPU; --for-cpu shows another's");
	} else if (definition.kind == EVENT_HARDWARE) {
		encoding = encoding_text(&definition.encoding, &listing->pmu);
		print_fact(stream, "Encoding", encoding);
		print_counters(&definition.encoding, &listing->pmu, stream);
	}
	return true;
}

static void add_placement(struct table *table, const struct schedule *schedule,
			  const struct event *event)
{
	const struct pmc_counter *counter = nullptr;
	size_t passes = 0, last = 0;

	for (size_t number = 0; number < schedule->pass_count; number++) {
		const struct pass *pass = &schedule->passes[number];

		for (size_t i = 0; i < pass->count; i++) {
			if (pass->events[i] != event)
				continue;
			counter = i < pass->hardware.count ? &pass->hardware.counters[i] : nullptr;
			last = number;
			passes++;
		}
	}
	table_cell(table, "%s", passes == 1 ? exact(last + 1).text : passes ? "all" : "");
	if (counter)
		table_cell(table, "%s%u", counter->fixed ? "fixed " : "", counter->index);
	else
		table_cell(table, "%s", "");
}

static void print_schedule(const struct listing *listing, const struct schedule *schedule)
{
	OWNED(table) table = table_new("Event|>Pass|>Counter|Encoding|Meaning");

	for (size_t i = 0; i < schedule->event_count; i++) {
		const struct event *event = &schedule->events[i];

		table_cell(table, "%s", event->name);
		add_placement(table, schedule, event);
		table_cell(table, "%s", event->encoding);
		table_cell(table, "%s", event->description);
	}
	print_cpu(listing);
	table_print(table, listing->stream);
	fprintf(listing->stream, "\n%zu pass%s\n", schedule->pass_count,
		schedule->pass_count == 1 ? "" : "es");
}

/* So that a mistake in it is explained, and not merely searched for. */
static bool is_meant_as_events(const char *text)
{
	return strpbrk(text, ",/") || strstr(text, "::");
}

bool listing_look_up(const struct listing *listing, char *const *words, GError **error)
{
	struct counting_abilities abilities = {
		.pmu = listing->pmu,
		.no_pmu_cause = listing->pmu.version ? nullptr : pmu_absence(&listing->pmu),
		.software_events = true,
	};
	g_autofree char *names = g_strjoinv(" ", (char **)words);
	g_autoptr(GError) fault = nullptr;
	OWNED(schedule) schedule = nullptr;

	if (portable_find(names))
		return explain_event(listing, names, error);
	schedule = schedule_new(names, listing->events_file, &abilities, listing->observer, &fault);
	if (schedule && schedule->event_count == 1 && !strcmp(schedule->events->name, names))
		return explain_event(listing, names, error);
	if (schedule) {
		print_schedule(listing, schedule);
		return true;
	}
	if ((fault->code == ERROR_INPUT || abilities.no_pmu_cause) && !is_meant_as_events(names) &&
	    listing_search(listing, words, nullptr))
		return true;
	g_propagate_error(error, g_steal_pointer(&fault));
	return false;
}
