// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/help.h"

#include "user/base/suggest.h"

#include <string.h>

#define OPTION_WIDTH 28

void help_overview(FILE *stream)
{
	g_autoptr(GPtrArray) commands = command_list();

	fputs("Usage: pmcctl COMMAND [OPTIONS]\n\n"
	      "Counts what each single operation costs the processor.\n\nCommands:\n",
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
	if (width >= OPTION_WIDTH) {
		putchar('\n');
		width = 0;
	}
	printf("%*s%s\n", OPTION_WIDTH - width, "", option->help);
}

void help_command(const struct command *command)
{
	g_auto(GStrv) examples = g_strsplit(command->examples, "\n", -1);

	printf("Usage: pmcctl %s %s%s\n\n%s.\n", command->name, command->groups ? "[OPTIONS] " : "",
	       command->operands, command->summary);
	for (const struct option_group *group = command->groups; group && group->options; group++) {
		printf("\n%s:\n", group->title);
		for (const struct option_spec *option = group->options; option->name; option++)
			print_option(option);
	}
	puts("\nExamples:");
	for (char **example = examples; *example && **example; example++)
		printf("  %s\n", *example);
}

const struct command *help_find_command(const char *name, GError **error)
{
	g_autoptr(GPtrArray) commands = command_list();
	struct suggestion suggestion = { name };

	for (unsigned int i = 0; i < commands->len; i++) {
		const struct command *command = commands->pdata[i];

		if (!strcmp(command->name, name))
			return command;
		suggestion_offer(&suggestion, command->name);
	}
	g_set_error(error, PMC_ERROR, ERROR_INPUT, "unknown command '%s'%s", name,
		    suggestion.best ? suggestion_text(&suggestion) : "; see 'pmcctl --help'");
	return NULL;
}

static bool help(struct invocation *invocation, GError **error)
{
	const struct command *command;

	if (!invocation->operand_count) {
		help_overview(stdout);
		return true;
	}
	command = help_find_command(invocation->operands[0], error);
	if (command)
		help_command(command);
	return command;
}

static const struct command help_definition = {
	.name = "help",
	.operands = "[COMMAND]",
	.summary = "List the commands, or explain one",
	.examples = "pmcctl help run",
	.run = help,
};
REGISTER_COMMAND(help_definition);
