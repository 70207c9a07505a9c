// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/report/report.h"
#include "user/base/output.h"
#include "user/cli/command.h"

struct report_settings {
	const char *output, *figures;
	struct report_options options;
};

#define FIELD(name) offsetof(struct report_settings, name)

static const struct option_spec file_options[] = {
	{ "output", "FILE", "The page to write; - is standard output", option_text, FIELD(output),
	  .letter = 'o' },
	{ "figures", "DIR", "Also write figures as SVG, PDF and CSV, and tables as LaTeX and CSV",
	  option_text, FIELD(figures) },
	{},
};

static const struct option_spec content_options[] = {
	{ "baseline", "NAME", "The workload that others are set against (the cheapest)",
	  option_text, FIELD(options.baseline) },
	{ "event", "NAME", "What to rank by (cycles, else time, else instructions)", option_text,
	  FIELD(options.event), .letter = 'e' },
	{ "scenario", "LIST", "The scenarios to show in detail, by number (the first 12)",
	  option_list, FIELD(options.scenarios) },
	{ "penalty", "EVENT=CYCLES", "A penalty of the CPI stack; may be repeated", option_penalty,
	  FIELD(options.penalties) },
	{},
};

static bool report(struct invocation *invocation, GError **error)
{
	const struct report_settings *settings = invocation->settings;
	const char *path = invocation->operands[0];
	g_autofree char *name = nullptr;
	OWNED(output) output = nullptr;
	OWNED(store) store = nullptr;
	OWNED(page) page = nullptr;

	if (invocation->operand_count != 1 || !settings->output)
		return reject(
			error,
			"name one results file and the page: pmcctl report RESULTS -o FILE.html");
	store = store_open(path, STORE_READ, error);
	if (!store || !output_spares(settings->output, path, error))
		return false;
	output = output_open(settings->output, error);
	if (!output)
		return false;
	name = g_path_get_basename(path);
	page = report_compose(store, name, &settings->options, invocation->observer, error);
	return page && page_write(page, output->stream, settings->figures, error) &&
	       output_commit(output, error);
}

static const struct command report_definition = {
	.name = "report",
	.operands = "RESULTS -o FILE.html",
	.summary = "Say which workload wins, where and why, on one page",
	.examples = "pmcctl report results.db -o report.html\n"
		    "pmcctl report results.db -o report.html --figures paper --baseline list",
	.groups = (const struct option_group[]){ { "Files", file_options },
						 { "Content", content_options },
						 {} },
	.settings_size = sizeof(struct report_settings),
	.run = report,
};
REGISTER_COMMAND(report_definition);
