// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/doctor/selftest.h"

#include "user/cli/command.h"

static const struct option_spec selftest_options[] = {
	{ "backend", JOB_BACKENDS, "The backend to check (PMCCTL_BACKEND, else kernel)",
	  job_parse_backend, offsetof(struct job, backend) },
	{ "cpu", "N|p|e", "The CPU to check (a performance core)", option_text,
	  offsetof(struct job, cpu) },
	{},
};

static bool selftest(struct invocation *invocation, GError **error)
{
	if (invocation->operand_count)
		return reject(error, "selftest takes no operand; see 'pmcctl selftest --help'");
	return selftest_run(invocation->settings, invocation->observer, stdout, error);
}

static const struct command selftest_definition = {
	.name = "selftest",
	.operands = "",
	.summary = "Verify the counters against workloads with known answers",
	.examples = "sudo pmcctl selftest\n"
		    "pmcctl selftest --backend user --cpu e",
	.groups = (const struct option_group[]){ { "Options", selftest_options }, {} },
	.settings_size = sizeof(struct job),
	.run = selftest,
};
REGISTER_COMMAND(selftest_definition);
