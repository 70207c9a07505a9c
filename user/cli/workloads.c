// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/command.h"
#include "user/image/built_in.h"

struct workloads_settings {
	const char *show;
};

static const struct option_spec workloads_options[] = {
	{ "show", "NAME", "Print a workload's source; template is an archive to start from",
	  option_text, offsetof(struct workloads_settings, show) },
	{},
};

static bool workloads(struct invocation *invocation, GError **error)
{
	const struct workloads_settings *settings = invocation->settings;

	if (invocation->operand_count)
		return reject(error, "to see one workload: pmcctl workloads --show %s",
			      invocation->operands[0]);
	if (settings->show)
		return built_in_print_source(settings->show, stdout, error);
	return built_in_print_list(stdout, error);
}

static const struct command workloads_definition = {
	.name = "workloads",
	.operands = "",
	.summary = "List the built-in workloads, or print one's source",
	.examples = "pmcctl workloads\n"
		    "pmcctl workloads --show template >mine.c",
	.groups = (const struct option_group[]){ { "Options", workloads_options }, {} },
	.settings_size = sizeof(struct workloads_settings),
	.run = workloads,
};
REGISTER_COMMAND(workloads_definition);
