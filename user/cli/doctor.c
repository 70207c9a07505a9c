// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/doctor/doctor.h"

#include "user/cli/command.h"
#include "user/machine/machine.h"

struct doctor_settings {
	const char *cpu;
};

static const struct option_spec doctor_options[] = {
	{ "cpu", "N|p|e", "The CPU to examine (a performance core)", option_text,
	  offsetof(struct doctor_settings, cpu) },
	{},
};

static bool doctor(struct invocation *invocation, GError **error)
{
	const struct doctor_settings *settings = invocation->settings;
	g_autoptr(GArray) findings = nullptr;
	unsigned int cpu;

	if (invocation->operand_count)
		return reject(error, "doctor takes no operand; see 'pmcctl doctor --help'");
	if (!machine_choose_cpu(settings->cpu, &cpu, error))
		return false;
	findings = doctor_examine(cpu);
	doctor_print_machine(cpu, stdout);
	putchar('\n');
	findings_print(findings, stdout);
	return true;
}

static const struct command doctor_definition = {
	.name = "doctor",
	.operands = "",
	.summary = "Say what this machine can measure, what disturbs it, and the remedies",
	.examples = "pmcctl doctor\n"
		    "sudo pmcctl doctor --cpu 3",
	.groups = (const struct option_group[]){ { "Options", doctor_options }, {} },
	.settings_size = sizeof(struct doctor_settings),
	.run = doctor,
};
REGISTER_COMMAND(doctor_definition);
