// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/command.h"
#include "user/results/store.h"

struct merge_settings {
	const char *output;
};

static const struct option_spec merge_options[] = {
	{ "output", "FILE", "The results file to add to; made if it is missing", option_text,
	  offsetof(struct merge_settings, output), .letter = 'o' },
	{},
};

static bool merge(struct invocation *invocation, GError **error)
{
	const struct merge_settings *settings = invocation->settings;
	OWNED(store) store = nullptr;
	size_t added;

	if (!invocation->operand_count || !settings->output)
		return reject(error,
			      "name the files to merge and the result: pmcctl merge A B -o ALL");
	store = store_open(settings->output, STORE_WRITE, error);
	if (!store || !store_merge(store, invocation->operands, &added, error))
		return false;
	observer_notice(invocation->observer, "%zu new result%s in %s", added,
			added == 1 ? "" : "s", settings->output);
	return true;
}

static const struct command merge_definition = {
	.name = "merge",
	.operands = "RESULTS... -o FILE",
	.summary = "Gather results files into one",
	.examples = "pmcctl merge shard-*.db -o all.db",
	.groups = (const struct option_group[]){ { "Options", merge_options }, {} },
	.settings_size = sizeof(struct merge_settings),
	.run = merge,
};
REGISTER_COMMAND(merge_definition);
