// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/sweep/sweep.h"
#include "user/cli/command.h"

struct sweep_settings {
	const char *results;
	struct shard shard;
	bool dry_run, prepare;
};

#define FIELD(name) offsetof(struct sweep_settings, name)

static const struct option_spec sweep_options[] = {
	{ "output", "RESULTS", "The results file; points that it holds are not measured again",
	  option_text, FIELD(results), .letter = 'o' },
	{ "shard", "I/N", "Take only the Ith of N shares, from 1", option_shard, FIELD(shard) },
	{ "dry-run", nullptr, "Check the file and list its points", option_flag, FIELD(dry_run),
	  .letter = 'n' },
	{ "prepare", nullptr, "Only compile the workloads, into the cache", option_flag,
	  FIELD(prepare) },
	{},
};

static bool run_sweep(struct invocation *invocation, GError **error)
{
	const struct sweep_settings *settings = invocation->settings;
	OWNED(sweep) sweep = nullptr;
	OWNED(store) store = nullptr;

	if (invocation->operand_count != 1)
		return reject(error, "name one sweep file: pmcctl sweep FILE -o RESULTS");
	sweep = sweep_load(invocation->operands[0], settings->shard, error);
	if (!sweep)
		return false;
	if (settings->dry_run)
		return sweep_list(sweep, stdout, invocation->observer, error);
	if (settings->prepare)
		return sweep_prepare(sweep, invocation->observer, error);
	if (!settings->results)
		return reject(error,
			      "name the results file with -o, or list the points with --dry-run");
	store = store_open(settings->results, STORE_WRITE, error);
	return store && sweep_run(sweep, store, invocation->observer, error);
}

static const struct command sweep_definition = {
	.name = "sweep",
	.operands = "FILE",
	.summary = "Measure every combination that an INI file describes",
	.examples = "pmcctl sweep study.ini --dry-run\n"
		    "pmcctl sweep study.ini -o results.db\n"
		    "pmcctl sweep study.ini --shard 2/8 -o shard2.db",
	.groups = (const struct option_group[]){ { "Options", sweep_options }, {} },
	.settings_size = sizeof(struct sweep_settings),
	.run = run_sweep,
};
REGISTER_COMMAND(sweep_definition);
