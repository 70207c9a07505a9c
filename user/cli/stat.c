// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/stat.h"
#include "user/base/output.h"
#include "user/cli/command.h"
#include "user/results/json.h"
#include "user/results/store.h"
#include "user/stat/view.h"

#include <sched.h>

struct stat_settings {
	struct stat_request request;
	enum summary_format format;
	const char *summary, *results;
};

#define FIELD(name) offsetof(struct stat_settings, name)

static const struct option_spec output_options[] = {
	{ "format", SUMMARY_FORMATS,
	  "A table goes to standard error, the others to standard output", option_choice,
	  FIELD(format) },
	{ "summary", "FILE", "Write the summary here instead", option_text, FIELD(summary) },
	{ "output", "FILE", "Add the counts to this results file", option_text, FIELD(results),
	  .letter = 'o' },
	{},
};

/* Standard error has no buffer, and would take a system call for each cell. */
static void print_at_once(const json_t *result, enum summary_format format, FILE *stream)
{
	g_autofree char *text = nullptr;
	size_t size;
	FILE *memory = open_memstream(&text, &size);

	stat_print(result, format, memory);
	fclose(memory);
	fwrite(text, 1, size, stream);
	fflush(stream);
}

static bool count_and_show(struct invocation *invocation, FILE *stream, struct store *store,
			   GError **error)
{
	struct stat_settings *settings = invocation->settings;
	g_autoptr(GPtrArray) remarks = nullptr;
	json_auto_t *result = nullptr;
	struct machine machine;

	settings->request.command = invocation->operand_count ? invocation->operands : nullptr;
	settings->request.divert_output = stream == stdout;
	machine_describe(&machine, sched_getcpu());
	result = stat_count(&settings->request, &machine, invocation->observer, error);
	if (!result)
		return false;
	invocation->status = json_figure_at(result, "status");
	print_at_once(result, settings->format, stream);
	remarks = stat_remarks(result);
	for (size_t i = 0; i < remarks->len; i++)
		observer_notice(invocation->observer, "%s", (char *)remarks->pdata[i]);
	return !store || store_add_record(store,
					  &(struct record){ "stat", json_text_at(result, "subject"),
							    &machine, result },
					  error);
}

static bool run_stat(struct invocation *invocation, GError **error)
{
	const struct stat_settings *settings = invocation->settings;
	OWNED(output) summary = nullptr;
	OWNED(store) store = nullptr;

	if (!output_spares(settings->summary, settings->results, error))
		return false;
	if (settings->results) {
		store = store_open(settings->results, STORE_WRITE, error);
		if (!store)
			return false;
	}
	if (!settings->summary)
		return count_and_show(invocation,
				      settings->format == FORMAT_TABLE ? stderr : stdout, store,
				      error);
	summary = output_open(settings->summary, error);
	return summary && count_and_show(invocation, summary->stream, store, error) &&
	       output_commit(summary, error);
}

static const struct command stat_definition = {
	.name = "stat",
	.operands = "[-- COMMAND...]",
	.summary = "Count events for a whole program and its marked regions",
	.examples = "pmcctl stat -- sort /etc/passwd\n"
		    "pmcctl stat --per thread -e task-clock,page-faults -- ./optimiser\n"
		    "pmcctl stat -e generic-cache --passes -o results.db -- ./optimiser\n"
		    "pmcctl stat -p 1234 --duration 5 --format json",
	.groups = (const struct option_group[]){ { "What to count", stat_subject_options },
						 { "Events", stat_event_options },
						 { "Output", output_options },
						 {} },
	.settings_size = sizeof(struct stat_settings),
	.runs_program = true,
	.run = run_stat,
};
REGISTER_COMMAND(stat_definition);
