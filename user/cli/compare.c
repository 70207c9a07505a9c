// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/command.h"
#include "user/report/regression.h"

#include <math.h>

struct compare_settings {
	const char *event;
	bool has_threshold;
	double threshold;
	enum {
		AS_TABLE,
		AS_CSV
	} format;
};

static bool parse_threshold(const struct option_spec *option, const char *text, void *field,
			    GError **error)
{
	struct compare_settings *settings = field;
	g_autofree char *number = g_strdup(text);

	settings->has_threshold = true;
	return option_real(option, g_strchomp(g_strdelimit(number, "%", ' ')), &settings->threshold,
			   error);
}

#define FIELD(name) offsetof(struct compare_settings, name)

static const struct option_spec compare_options[] = {
	{ "event", "NAME", "What to compare (cycles, else time, else instructions)", option_text,
	  FIELD(event), .letter = 'e' },
	{ "threshold", "PERCENT", "The rise to tolerate (5; for exact counts, 0)",
	  parse_threshold },
	{ "format", "table|csv", "How to print the comparison", option_choice, FIELD(format) },
	{},
};

static bool compare(struct invocation *invocation, GError **error)
{
	const struct compare_settings *settings = invocation->settings;
	struct regression_options options = { settings->event,
					      settings->has_threshold ? settings->threshold : NAN };
	OWNED(regressions) found = nullptr;
	OWNED(store) old = nullptr;
	OWNED(store) new = nullptr;

	if (invocation->operand_count != 2)
		return reject(error, "name two results files: pmcctl compare OLD NEW");
	old = store_open(invocation->operands[0], STORE_READ, error);
	new = old ? store_open(invocation->operands[1], STORE_READ, error) : nullptr;
	found = new ? regressions_between(old, new, &options, error) : nullptr;
	if (!found)
		return false;
	(settings->format == AS_CSV ? table_print_csv : table_print)(found->table, stdout);
	fflush(stdout);
	observer_notice(invocation->observer, "%u compared: %u dearer, %u cheaper, %u missing",
			found->compared, found->dearer, found->cheaper, found->missing);
	if (found->partial)
		observer_notice(invocation->observer,
				"%u compared only on the seeds that both files have",
				found->partial);
	invocation->status = found->dearer || found->missing ? ERROR_FAILED : 0;
	return true;
}

static const struct command compare_definition = {
	.name = "compare",
	.operands = "OLD NEW",
	.summary = "Compare two results files, and fail if a workload became dearer",
	.examples = "pmcctl compare main.db branch.db\n"
		    "pmcctl compare main.db branch.db --event instructions --threshold 1",
	.groups = (const struct option_group[]){ { "Options", compare_options }, {} },
	.settings_size = sizeof(struct compare_settings),
	.run = compare,
};
REGISTER_COMMAND(compare_definition);
