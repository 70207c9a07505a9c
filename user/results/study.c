// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/study.h"

#include "user/base/text.h"

#include <string.h>

#define BUILD_DIGITS 6
#define LONGEST_VALUE 48

/* Every other setting defines the scenario. */
#define VARIANT_SETTINGS                                                                           \
	"alignment", "alignment-offset", "asm", "asm-init", "cc", "cflags", "cxx", "define",       \
		"include", "loop", "unroll"
#define METHOD_SETTINGS                                                                            \
	"cpu", "events", "events-file", "heap", "operation-timeout", "privileged", "repeat",       \
		"warmup"
#define SEED_SETTINGS "seed", "shuffle"

static const char *const variant_settings[] = { VARIANT_SETTINGS, nullptr };
static const char *const seed_settings[] = { SEED_SETTINGS, nullptr };
static const char *const not_of_scenario[] = { VARIANT_SETTINGS, METHOD_SETTINGS, SEED_SETTINGS,
					       nullptr };
static const char *const not_of_task[] = { VARIANT_SETTINGS, METHOD_SETTINGS, SEED_SETTINGS,
					   "backend",	     "per",	      "population",
					   nullptr };

bool setting_is_seed(const char *name)
{
	return g_strv_contains(seed_settings, name);
}

bool same_variant(const struct measurement *a, const struct measurement *b)
{
	for (const char *const *name = variant_settings; *name; name++)
		if (g_strcmp0(measurement_setting(a, *name), measurement_setting(b, *name)))
			return false;
	return !strcmp(a->workload, b->workload);
}

static const char *or_empty(const char *text)
{
	return text ? text : "";
}

static int by_text(const void *left, const void *right)
{
	return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void add_differences(GPtrArray *names, const struct measurement *run,
			    const struct measurement *other)
{
	for (size_t i = 0; i < run->setting_count; i++) {
		const struct setting *setting = &run->settings[i];

		if (g_strcmp0(setting->value, measurement_setting(other, setting->name)) &&
		    !g_ptr_array_find_with_equal_func(names, setting->name, g_str_equal, nullptr))
			g_ptr_array_add(names, (void *)setting->name);
	}
}

GPtrArray *varying_settings(const GPtrArray *digests)
{
	GPtrArray *names = g_ptr_array_new();

	for_each(const struct digest, digest, digests) {
		const struct digest *first = digests->pdata[0];

		add_differences(names, digest->run, first->run);
		add_differences(names, first->run, digest->run);
	}
	g_ptr_array_sort(names, by_text);
	return names;
}

/* A file is known by its content, whatever its path; a seeded family only by its settings. */
static const char *task_of(const struct measurement *run)
{
	g_autofree char *options = measurement_options(run, not_of_task);
	const char *input = run->input_hash;

	if (measurement_setting(run, "evolve") || measurement_setting(run, "shuffle"))
		input = measurement_setting(run, "population");
	return interned("%s\n%s\n%d", options, or_empty(input), run->per);
}

static const char *machine_of(const struct measurement *run)
{
	return interned("%s backend on %s%s", run->backend, run->machine.cpu,
			run->machine.emulated ? " (emulated)" : "");
}

static void append_value(GString *label, const char *value)
{
	g_autofree char *valid = g_utf8_make_valid(value, -1);
	g_autofree char *start = nullptr;

	if (g_utf8_strlen(valid, -1) > LONGEST_VALUE)
		start = g_utf8_substring(valid, 0, LONGEST_VALUE);
	g_string_append_printf(label, start ? "%s..." : "%s", start ? start : valid);
	g_string_replace(label, "\n", " ", 0);
}

static const char *variant_name(const struct measurement *run, const GPtrArray *varying)
{
	static const char *const self_explaining[] = { "asm", "cc",	"cflags",
						       "cxx", "define", nullptr };
	g_autoptr(GString) name = g_string_new(run->workload);

	for_each(const char, setting, varying) {
		const char *value = measurement_setting(run, setting);

		if (!value || !g_strv_contains(variant_settings, setting))
			continue;
		g_string_append_c(name, ' ');
		if (!g_strv_contains(self_explaining, setting))
			g_string_append_printf(name, "%s=", setting);
		append_value(name, value);
	}
	return g_intern_string(name->str);
}

static void unref_array(void *array)
{
	g_ptr_array_unref(array);
}

/* From each workload to the settings that vary among its runs. */
static GHashTable *variations_by_workload(const GPtrArray *digests)
{
	GHashTable *table = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, unref_array);
	GHashTableIter iterator;
	void *runs;

	for_each(struct digest, digest, digests) {
		if (!g_hash_table_contains(table, digest->run->workload))
			g_hash_table_insert(table, (void *)digest->run->workload,
					    g_ptr_array_new());
		g_ptr_array_add(g_hash_table_lookup(table, digest->run->workload), digest);
	}
	g_hash_table_iter_init(&iterator, table);
	while (g_hash_table_iter_next(&iterator, nullptr, &runs))
		g_hash_table_iter_replace(&iterator, varying_settings(runs));
	return table;
}

void entrant_free(void *element)
{
	struct entrant *entrant = element;

	g_ptr_array_unref(entrant->digests);
	g_free(entrant);
}

static void scenario_free(void *element)
{
	struct scenario *scenario = element;

	g_ptr_array_unref(scenario->entrants);
	g_free(scenario);
}

static struct scenario *scenario_for(struct study *study, const struct measurement *run)
{
	struct scenario wanted = { study->scenarios->len + 1, .task = task_of(run),
				   .machine = machine_of(run), .run = run };

	for_each(struct scenario, scenario, study->scenarios)
		if (scenario->task == wanted.task && scenario->machine == wanted.machine)
			return scenario;
	wanted.entrants = g_ptr_array_new_with_free_func(entrant_free);
	g_ptr_array_add(study->scenarios, g_memdup2(&wanted, sizeof(wanted)));
	return study->scenarios->pdata[wanted.number - 1];
}

static const char *build_label(const struct entrant *entrant)
{
	return interned("%s (build %.*s)", entrant->name, BUILD_DIGITS,
			or_empty(entrant->run->image_hash));
}

static struct entrant *entrant_for(struct scenario *scenario, const struct measurement *run,
				   const char *name)
{
	struct entrant wanted = { name, name, .run = run };

	for_each(struct entrant, entrant, scenario->entrants)
		if (entrant->name == name && !g_strcmp0(entrant->run->image_hash, run->image_hash))
			return entrant;
	for_each(struct entrant, entrant, scenario->entrants) {
		if (entrant->name == name) {
			entrant->label = build_label(entrant);
			wanted.label = build_label(&wanted);
		}
	}
	wanted.digests = g_ptr_array_new();
	g_ptr_array_add(scenario->entrants, g_memdup2(&wanted, sizeof(wanted)));
	return scenario->entrants->pdata[scenario->entrants->len - 1];
}

static const char *scenario_label(const struct measurement *run, const GPtrArray *varying,
				  bool names_cpu)
{
	g_autoptr(GString) label = g_string_new(nullptr);
	const char *separator = "";

	for_each(const char, setting, varying) {
		const char *value = measurement_setting(run, setting);

		if (value && !g_strv_contains(not_of_scenario, setting)) {
			g_string_append_printf(label, "%s%s %s", separator, setting, value);
			separator = ", ";
		}
	}
	if (names_cpu)
		g_string_append_printf(label, "%s%s", separator, run->machine.cpu);
	return g_intern_string(label->str);
}

static void label_scenarios(struct study *study)
{
	g_autoptr(GPtrArray) varying = varying_settings(study->digests);
	g_autoptr(GPtrArray) labels = g_ptr_array_new();
	bool cpus_differ = false;

	for_each(const struct scenario, scenario, study->scenarios) {
		const struct scenario *first = study->scenarios->pdata[0];

		cpus_differ |= strcmp(scenario->run->machine.cpu, first->run->machine.cpu) != 0;
	}
	for_each(struct scenario, scenario, study->scenarios) {
		scenario->label = scenario_label(scenario->run, varying, cpus_differ);
		for_each(struct entrant, entrant, scenario->entrants) {
			if (g_ptr_array_find(labels, entrant->label, &entrant->colour))
				continue;
			entrant->colour = labels->len;
			g_ptr_array_add(labels, (void *)entrant->label);
		}
	}
}

struct study *study_new(const GPtrArray *digests)
{
	g_autoptr(GHashTable) variations = variations_by_workload(digests);
	struct study *study = g_new(struct study, 1);

	*study = (struct study){ digests, g_ptr_array_new_with_free_func(scenario_free) };
	for_each(struct digest, digest, digests) {
		const struct measurement *run = digest->run;
		const char *name =
			variant_name(run, g_hash_table_lookup(variations, run->workload));

		g_ptr_array_add(entrant_for(scenario_for(study, run), run, name)->digests, digest);
	}
	label_scenarios(study);
	return study;
}

void study_free(struct study *study)
{
	g_ptr_array_unref(study->scenarios);
	g_free(study);
}

static int64_t last_run(const struct entrant *entrant)
{
	return ((const struct digest *)entrant->digests->pdata[entrant->digests->len - 1])->id;
}

const struct entrant *scenario_entrant(const struct scenario *scenario, const char *name)
{
	const struct entrant *found = nullptr;

	for_each(const struct entrant, entrant, scenario->entrants)
		if ((!g_strcmp0(entrant->label, name) || !g_strcmp0(entrant->name, name)) &&
		    (!found || last_run(entrant) >= last_run(found)))
			found = entrant;
	return found;
}

const char *scenario_title(const struct scenario *scenario)
{
	return interned("Scenario %u%s%s", scenario->number, *scenario->label ? ": " : "",
			scenario->label);
}
