// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/digest.h"

#include "user/base/text.h"
#include "user/job/job.h"

#include <string.h>

#define SHELL_SAFE G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,:/@%"

const char *const outcome_names[OUTCOMES] = { "rejected", "inserted", "replaced" };
const char *const sampling_names[PER_RUN + 1] = { "insert", "generation", "run" };

struct measurement *measurement_outline(const struct measurement *whole)
{
	struct measurement *run = g_memdup2(whole, sizeof(*whole));

	run->settings = g_memdup2(whole->settings, whole->setting_count * sizeof(*run->settings));
	run->series = g_memdup2(whole->series, whole->series_count * sizeof(*run->series));
	run->generation_count = 0;
	run->generations = nullptr;
	run->outcomes = nullptr;
	run->sizes = nullptr;
	for (struct series *series = run->series; series < run->series + run->series_count;
	     series++) {
		series->raw = nullptr;
		series->values = nullptr;
		series->repeat_totals =
			g_memdup2(series->repeat_totals, series->repeats * sizeof(double));
	}
	return run;
}

struct digest *digest_new(const struct measurement *measurement, GError **error)
{
	const struct series *deciding = deciding_series(measurement);
	OWNED(digest) digest = g_new0(struct digest, 1);

	digest->run = measurement_outline(measurement);
	digest->statistics = g_new(struct statistics, measurement->series_count);
	for (size_t i = 0; i < measurement->series_count; i++) {
		const struct series *series = &measurement->series[i];
		struct spread spread = series_spread(measurement, series);

		if (!statistics_of(spread.values, spread.count, &digest->statistics[i], error))
			return nullptr;
		if (measurement->isolated)
			digest->statistics[i].total = series->values[0];
		if (series == deciding)
			histogram_add(&digest->histogram, spread.values, spread.count);
	}
	for (size_t i = 0; i < measurement->generation_count; i++) {
		for (int outcome = 0; outcome < OUTCOMES; outcome++)
			digest->outcomes[outcome] += measurement->generations[i].outcomes[outcome];
		digest->size = measurement->generations[i].size;
	}
	return g_steal_pointer(&digest);
}

void digest_free(struct digest *digest)
{
	measurement_free(digest->run);
	g_free(digest->statistics);
	g_free(digest);
}

static void free_element(void *digest)
{
	digest_free(digest);
}

GPtrArray *digest_array_new(void)
{
	return g_ptr_array_new_with_free_func(free_element);
}

const struct statistics *digest_statistics(const struct digest *digest, const char *event)
{
	const struct series *series = measurement_series(digest->run, event);

	return series ? &digest->statistics[series - digest->run->series] : nullptr;
}

const char *digest_input(const struct digest *digest)
{
	return digest->run->input_hash ? digest->run->input_hash : g_intern_static_string("");
}

const char *series_key(const struct series *series)
{
	return series->canonical ? series->canonical : series->name;
}

const char *series_unit(const struct series *series)
{
	return series->unit && *series->unit ? series->unit : series->name;
}

/* The most telling first. */
#define DURATIONS "cycles", "time", "tsc", "ref-cycles"

bool series_is_duration(const struct series *series)
{
	return g_strv_contains((const char *const[]){ DURATIONS, nullptr }, series_key(series));
}

bool series_is_exact(const struct series *series)
{
	static const char *const exact_events[] = { "instructions", "comparisons", "visits",
						    "reinsertions", "bytes",	   nullptr };

	return g_strv_contains(exact_events, series_key(series));
}

bool series_is_level(const struct series *series)
{
	return !g_strcmp0(series->canonical, "bytes");
}

bool series_is_evidence(const struct measurement *run, const struct series *series)
{
	return !run->machine.emulated || series_is_exact(series);
}

const struct series *deciding_series(const struct measurement *run)
{
	static const char *const preferred[] = { DURATIONS, "instructions" };

	for (size_t i = 0; i < G_N_ELEMENTS(preferred); i++) {
		const struct series *series = measurement_series(run, preferred[i]);

		if (series && series_is_evidence(run, series))
			return series;
	}
	for (size_t i = 0; i < run->series_count; i++)
		if (series_is_evidence(run, &run->series[i]) && !series_is_level(&run->series[i]))
			return &run->series[i];
	return measurement_series(run, "bytes");
}

const char *operation_noun(const struct measurement *run)
{
	if (run->copies)
		return "copy";
	return run->objectives ? "insert" : "operation";
}

const char *sample_noun(const struct measurement *run)
{
	return run->per == PER_INSERT && !run->objectives ? "operation" : sampling_names[run->per];
}

const char *measurement_build(const struct measurement *run)
{
	return interned("%s %s", run->compiler, run->flags);
}

char *shell_word(const char *text)
{
	return !*text || text[strspn(text, SHELL_SAFE)] ? g_shell_quote(text) : g_strdup(text);
}

/* A list holds one use a line. Only assembly has lines of its own. */
static void append_setting(GString *options, const struct setting *setting)
{
	const struct option_spec *option = job_find_option(setting->name, nullptr);
	g_auto(GStrv) uses =
		g_strsplit(setting->value, "\n", g_str_has_prefix(setting->name, "asm") ? 1 : -1);

	for (char **use = uses; *use; use++) {
		g_autofree char *word = shell_word(*use);

		g_string_append_printf(options, "%s--%s", options->len ? " " : "", setting->name);
		if (!option || option->value)
			g_string_append_printf(options, " %s", word);
	}
}

char *settings_as_options(const struct setting *settings, size_t count, const char *const *omitted)
{
	GString *options = g_string_new(nullptr);

	for (size_t i = 0; i < count; i++)
		if (!omitted || !g_strv_contains(omitted, settings[i].name))
			append_setting(options, &settings[i]);
	return g_string_free(options, false);
}

char *measurement_options(const struct measurement *run, const char *const *omitted)
{
	return settings_as_options(run->settings, run->setting_count, omitted);
}
