// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/help.h"

#include "user/base/text.h"
#include "user/cli/completion.h"
#include "user/cli/manual.h"

#define OPTION_WIDTH 28
#define COLUMN_GAP 2

void help_overview(FILE *stream)
{
	g_autoptr(GPtrArray) commands = command_list();

	fputs("Usage: pmcctl COMMAND [OPTIONS]\n       pmcctl --version\n\n" HELP_PURPOSE
	      ".\n\nCommands:\n",
	      stream);
	for (unsigned int i = 0; i < commands->len; i++) {
		const struct command *command = commands->pdata[i];

		fprintf(stream, "  %-10s %s\n", command->name, command->summary);
	}
	fputs("\n'pmcctl COMMAND --help' gives a command's options and examples.\n", stream);
}

static void print_option(const struct option_spec *option)
{
	int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");

	width += printf("--%s %s", option->name, option->value ? option->value : "");
	if (width + COLUMN_GAP > OPTION_WIDTH) {
		putchar('\n');
		width = 0;
	}
	printf("%*s%s\n", OPTION_WIDTH - width, "", option->help);
}

const char *help_arguments(const struct command *command)
{
	return interned("[OPTIONS]%s%s", *command->operands ? " " : "", command->operands);
}

void help_command(const struct command *command)
{
	g_auto(GStrv) examples = g_strsplit(command->examples, "\n", -1);

	printf("Usage: pmcctl %s %s\n\n%s.\n", command->name, help_arguments(command),
	       command->summary);
	for (const struct option_group *group = command->groups; group && group->options; group++) {
		printf("\n%s:\n", group->title);
		for (const struct option_spec *option = group->options; option->name; option++)
			print_option(option);
	}
	puts("\nExamples:");
	for (char **example = examples; *example && **example; example++)
		printf("  %s\n", *example);
}

struct help_settings {
	bool man, complete;
};

static const struct option_spec help_options[] = {
	{ "man", nullptr, "Print the manual page instead, in roff", option_flag,
	  offsetof(struct help_settings, man) },
	{ "complete", nullptr, "For shells: list what the last word after -- could become",
	  option_flag, offsetof(struct help_settings, complete) },
	{},
};

static bool help(struct invocation *invocation, GError **error)
{
	const struct help_settings *settings = invocation->settings;
	const struct command *command = nullptr;

	if (settings->complete) {
		completion_print(invocation->operands, invocation->operand_count);
		return true;
	}
	if (invocation->operand_count && !(command = command_find(invocation->operands[0], error)))
		return false;
	if (settings->man)
		manual_print(command);
	else if (command)
		help_command(command);
	else
		help_overview(stdout);
	return true;
}

static const struct command help_definition = {
	.name = "help",
	.operands = "[COMMAND]",
	.summary = "List the commands, or explain one",
	.examples = "pmcctl help run\n"
		    "pmcctl help --man run | man -l -",
	.groups = (const struct option_group[]){ { "Options", help_options }, {} },
	.settings_size = sizeof(struct help_settings),
	.run = help,
};
REGISTER_COMMAND(help_definition);
