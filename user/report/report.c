// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/dossier.h"

#include "user/base/suggest.h"
#include "user/report/records.h"
#include "user/results/load.h"

#include <string.h>

#define USUAL_DETAIL 12 /* scenarios */

static void write_records(struct dossier *dossier)
{
	json_auto_t *records = load_records(dossier->store, nullptr, &dossier->error);

	/* In the order in which the study numbered their colours. */
	for_each(const struct scenario, scenario, dossier->study->scenarios)
		for_each(const struct entrant, entrant, scenario->entrants)
			page_colour(dossier->page, entrant->label);
	report_records(dossier->page, records);
}

static section_writer *const sections[] = {
	write_verdict, write_crossovers, write_machines, write_causes,
	write_inserts, write_loops,	 write_samples,	 write_generations,
	write_archive, write_overhead,	 write_records,	 write_method,
};

static bool check_baseline(const struct study *study, const char *baseline, GError **error)
{
	struct suggestion suggestion = { baseline };

	for_each(const struct scenario, scenario, study->scenarios) {
		if (scenario_entrant(scenario, baseline))
			return true;
		for_each(const struct entrant, entrant, scenario->entrants)
			suggestion_offer(&suggestion, entrant->label);
	}
	return reject(error, "the results have no workload '%s' for --baseline%s", baseline,
		      suggestion.best ? suggestion_text(&suggestion)
				      : "; 'pmcctl export' shows their names");
}

static bool check_event(const struct study *study, const char *event, GError **error)
{
	for_each(const struct digest, digest, study->digests)
		if (measurement_series(digest->run, event))
			return true;
	return reject(error, "no run counted '%s'; measure with --events %s", event, event);
}

static bool choose_detail(struct dossier *dossier, const char *list, GError **error)
{
	g_auto(GStrv) words = g_strsplit_set(list ? list : "", ",\n", -1);
	unsigned int count = dossier->verdicts->len;

	for (unsigned int i = 0; !list && i < MIN(count, USUAL_DETAIL); i++)
		g_ptr_array_add(dossier->detailed, dossier->verdicts->pdata[i]);
	for (char **word = words; *word; word++) {
		guint64 number;

		if (!count ||
		    !g_ascii_string_to_unsigned(g_strstrip(*word), 10, 1, count, &number, nullptr))
			return reject(error, "--scenario takes numbers from 1 to %u, not '%s'",
				      count, *word);
		if (!g_ptr_array_find(dossier->detailed, dossier->verdicts->pdata[number - 1],
				      nullptr))
			g_ptr_array_add(dossier->detailed, dossier->verdicts->pdata[number - 1]);
	}
	return true;
}

static void free_verdict(void *verdict)
{
	verdict_free(verdict);
}

static bool write_sections(struct dossier *dossier, GError **error)
{
	const struct report_options *options = dossier->options;

	if ((options->baseline && !check_baseline(dossier->study, options->baseline, error)) ||
	    (options->event && !check_event(dossier->study, options->event, error)))
		return false;
	for_each(const struct scenario, scenario, dossier->study->scenarios)
		g_ptr_array_add(dossier->verdicts,
				verdict_new(scenario, options->event, options->baseline));
	if (!choose_detail(dossier, options->scenarios, error))
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(sections) && !dossier->error; i++) {
		dossier->done = (double)i / G_N_ELEMENTS(sections);
		sections[i](dossier);
	}
	if (dossier->error)
		g_propagate_error(error, dossier->error);
	return !dossier->error;
}

struct page *report_compose(struct store *store, const char *title,
			    const struct report_options *options, struct observer *observer,
			    GError **error)
{
	g_autoptr(GPtrArray) digests = load_digests(store, error);
	OWNED(study) study = digests ? study_new(digests) : nullptr;
	g_autoptr(GPtrArray) verdicts = g_ptr_array_new_with_free_func(free_verdict);
	g_autoptr(GPtrArray) detailed = g_ptr_array_new();
	json_auto_t *failures = study ? load_failures(store, error) : nullptr;
	OWNED(page) page = page_new(title);
	struct dossier dossier = { page,  store,    options,  observer,
				   study, verdicts, detailed, failures };

	return failures && write_sections(&dossier, error) ? g_steal_pointer(&page) : nullptr;
}
