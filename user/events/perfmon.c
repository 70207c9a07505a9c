// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/events/native.h"
#include "user/events/raw.h"
#include "user/events/source.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>

#define UMASK_BITS 8
#define COUNTERS_WITH_SMT 0xf
/* Vendors do revise a single encoding now and then. */
#define TOLERATED_DIFFERENCES 1

struct perfmon {
	struct event_source source;
	const struct pmc_pmu *pmu;
	char *path;
	json_t *root, *events;
	GHashTable *by_name; /* in lower case */
};

static const char *text_of(const json_t *event, const char *key)
{
	return json_string_value(json_object_get(event, key));
}

/* Of a list such as "0xB7, 0xBB", the first will do. A missing field is 0. */
static bool number_of(const json_t *event, const char *key, uint64_t *value, GError **error)
{
	json_t *field = json_object_get(event, key);
	const char *text = json_string_value(field);
	g_autofree char *first = text ? g_strndup(text, strcspn(text, ",")) : nullptr;

	*value = json_integer_value(field);
	if (!field || json_is_integer(field) || (first && raw_number(g_strstrip(first), value)))
		return true;
	return reject(error, "its %s is not a number", key);
}

static bool read_counters(const struct perfmon *file, const json_t *event, uint32_t *general,
			  GError **error)
{
	const char *key = file->pmu->general > COUNTERS_WITH_SMT && text_of(event, "CounterHTOff")
				  ? "CounterHTOff"
				  : "Counter";
	json_t *field = json_object_get(event, key);
	g_autofree char *list = json_is_string(field) ? g_strdup(json_string_value(field))
						      : json_dumps(field, JSON_ENCODE_ANY);
	g_auto(GStrv) numbers = nullptr;

	if (!list || g_str_has_prefix(list, "Fixed"))
		return true;
	numbers = g_strsplit(list, ",", -1);
	for (char **text = numbers; *text; text++) {
		uint64_t number;

		if (!raw_number(g_strstrip(*text), &number))
			return reject(error, "its %s is not a list of numbers", key);
		*general |= 1U << MIN(number, PMU_MAX_GENERAL);
	}
	return true;
}

static bool read_select(const struct perfmon *file, const json_t *event, struct encoding *encoding,
			GError **error)
{
	if (!json_object_get(event, "EventCode") && !json_object_get(event, "UMask"))
		return reject(error, "it has no EventCode");
	for (const struct select_field *field = select_fields; field->name; field++) {
		bool umask = field->intel_bits & SELECT_UMASK;
		uint64_t value, high = 0;

		if (!number_of(event, field->json_name, &value, error) ||
		    (umask && !number_of(event, "UMaskExt", &high, error)))
			return false;
		if (!encoding_set(encoding, file->pmu, field, value | high << UMASK_BITS))
			return reject(error, "its %s does not fit this CPU", field->json_name);
	}
	return true;
}

static bool read_event(const struct perfmon *file, const json_t *event, struct encoding *encoding,
		       GError **error)
{
	const char *unit = text_of(event, "Unit");
	uint64_t alone;

	if ((unit && !raw_check_unit(unit, file->pmu, error)) ||
	    !read_select(file, event, encoding, error) ||
	    !read_counters(file, event, &encoding->general, error) ||
	    !number_of(event, "MSRValue", &encoding->extra, error) ||
	    !number_of(event, "TakenAlone", &alone, error))
		return false;
	encoding->alone = alone;
	return true;
}

static const char *description_of(const json_t *event)
{
	const char *brief = text_of(event, "BriefDescription");

	return brief ? brief : "";
}

static const json_t *look_up(const struct perfmon *file, const char *name)
{
	g_autofree char *key = g_ascii_strdown(name, -1);

	return g_hash_table_lookup(file->by_name, g_strdelimit(key, ":", '.'));
}

static bool find(struct event_source *self, const char *name, struct encoding *encoding,
		 const char **description, GError **error)
{
	const struct perfmon *file = (struct perfmon *)self;
	const json_t *event = look_up(file, name);

	if (!event)
		return false;
	*description = g_intern_string(description_of(event));
	if (read_event(file, event, encoding, error))
		return true;
	g_prefix_error(error, "in %s, ", file->path);
	return false;
}

static void each(struct event_source *self, event_visitor *visit, void *data)
{
	json_t *event;
	size_t i;

	json_array_foreach(((struct perfmon *)self)->events, i, event)
		if (text_of(event, "EventName"))
			visit(text_of(event, "EventName"), description_of(event), data);
}

static void close_file(struct event_source *self)
{
	struct perfmon *file = (struct perfmon *)self;

	g_hash_table_unref(file->by_name);
	json_decref(file->root);
	g_free(file->path);
	g_free(file);
}

static json_t *load(const char *path, GError **error)
{
	FILE *stream = fopen(path, "re");
	json_error_t fault;
	json_t *root;
	int skipped;

	if (!stream) {
		g_set_error(error, PMC_ERROR, ERROR_INPUT, "cannot open %s: %s", path,
			    g_strerror(errno));
		return nullptr;
	}
	skipped = fscanf(stream, "\xef\xbb\xbf"); /* a byte-order mark, if there is one */
	root = json_loadf(stream, 0, &fault);
	if (!root)
		g_set_error(error, PMC_ERROR, ERROR_INPUT,
			    "%s:%d: %s; expected an event list of intel/perfmon, as JSON in UTF-8",
			    path, MAX(fault.line, 1), skipped == EOF ? "no text" : fault.text);
	fclose(stream);
	return root;
}

static bool index_events(struct perfmon *file, GError **error)
{
	bool amd = file->pmu->vendor == PMC_VENDOR_AMD;
	json_t *event;
	size_t i;

	file->events =
		json_is_array(file->root) ? file->root : json_object_get(file->root, "Events");
	json_array_foreach(file->events, i, event) {
		const char *name = text_of(event, "EventName");
		const char *unit = text_of(event, "Unit");

		if (amd && json_object_get(event, "Counter"))
			return reject(error, "%s lists Intel's events, and this CPU is AMD's",
				      file->path);
		/* A hybrid part's file has a name once for each kind of core. */
		if (name &&
		    (!look_up(file, name) || (unit && raw_check_unit(unit, file->pmu, nullptr))))
			g_hash_table_insert(file->by_name,
					    g_strdelimit(g_ascii_strdown(name, -1), ":", '.'),
					    event);
	}
	return g_hash_table_size(file->by_name) ||
	       reject(error, "%s has no list of events with an EventName; give a *_core.json file",
		      file->path);
}

/* A file does not say which CPU it is for, and another's would count the wrong things. */
static bool check_core(const struct perfmon *file, GError **error)
{
	const struct native_event *known = nullptr;
	unsigned int differences = 0;

	while ((known = native_next(file->pmu, known))) {
		const json_t *event = look_up(file, known->vendor_name);
		struct encoding encoding = {};

		if (event && known->select & SELECT_EVENT &&
		    read_event(file, event, &encoding, nullptr) &&
		    encoding.select != known->select && ++differences > TOLERATED_DIFFERENCES)
			return reject(
				error,
				"%s is for another kind of core: its %s is not this one's; intel/perfmon's mapfile.csv names the right file",
				file->path, known->vendor_name);
	}
	return true;
}

struct event_source *perfmon_open(const char *path, const struct pmc_pmu *pmu, GError **error)
{
	struct perfmon *file = g_new(struct perfmon, 1);

	*file = (struct perfmon){
		.source = { find, each, close_file },
		.pmu = pmu,
		.path = g_strdup(path),
		.root = load(path, error),
		.by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr),
	};
	if (file->root && index_events(file, error) && check_core(file, error))
		return &file->source;
	close_file(&file->source);
	return nullptr;
}
