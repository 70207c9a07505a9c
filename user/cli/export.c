// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/export.h"
#include "user/base/output.h"
#include "user/cli/command.h"
#include "user/results/load.h"

struct export_settings {
	enum summary_format format;
	const char *samples, *table;
};

#define FIELD(name) offsetof(struct export_settings, name)

static const struct option_spec export_options[] = {
	{ "format", SUMMARY_FORMATS, "How to print the summary", option_choice, FIELD(format) },
	{ "samples", "FILE", "Also write every sample as CSV; - prints them alone", option_text,
	  FIELD(samples) },
	{ "table", "NAME", "Print one of the file's tables as CSV instead, such as generations",
	  option_text, FIELD(table) },
	{},
};

static bool export(struct invocation *invocation, GError **error)
{
	const struct export_settings *settings = invocation->settings;
	struct observer *observer = invocation->observer;
	OWNED(output) samples = nullptr;
	OWNED(store) store = nullptr;

	if (invocation->operand_count != 1)
		return reject(error, "name one results file: pmcctl export RESULTS");
	store = store_open(invocation->operands[0], STORE_READ, error);
	if (!store || !output_spares(settings->samples, invocation->operands[0], error))
		return false;
	if (settings->samples) {
		samples = output_open(settings->samples, error);
		if (!samples || !export_samples(store, samples->stream, observer, error))
			return false;
		if (samples->stream == stdout)
			return true;
	}
	if (settings->table ? !load_table_as_csv(store, settings->table, stdout, error)
			    : !export_summary(store, settings->format, stdout, observer, error))
		return false;
	return !samples || output_commit(samples, error);
}

static const struct command export_definition = {
	.name = "export",
	.operands = "RESULTS",
	.summary = "Print a results file as a table, CSV or JSON",
	.examples = "pmcctl export results.db --format csv\n"
		    "pmcctl export results.db --samples samples.csv\n"
		    "pmcctl export results.db --table generations",
	.groups = (const struct option_group[]){ { "Options", export_options }, {} },
	.settings_size = sizeof(struct export_settings),
	.run = export,
};
REGISTER_COMMAND(export_definition);
