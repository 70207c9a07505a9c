// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/manual.h"

#include "user/base/text.h"
#include "user/cli/help.h"

static const char reference[] =
	".SH \"EXIT STATUS\"\n"
	"0 when done, 1 after a failure, 2 for wrong usage or bad input.\n"
	".SH ENVIRONMENT\n"
	".TP\n.B PMCCTL_BACKEND\n"
	"The backend when \\fB\\-\\-backend\\fR is not given (kernel).\n"
	".TP\n.B PMCCTL_CACHE\n"
	"Where compiled workloads are kept ($XDG_CACHE_HOME/pmcbench, or \\(ti/.cache/pmcbench).\n"
	".TP\n.B PMCCTL_RESOURCES\n"
	"Where the runners and the built-in workloads are (beside the real pmcctl).\n"
	".SH \"SEE ALSO\"\n"
	"The full manual, in \\fIshare/doc/pmcbench\\fR under the prefix of the installation.\n";

/* Keeps @text from being read as a request or typeset, so that it can be pasted. Interned. */
static const char *literal(const char *text)
{
	static const char *const glyphs[][2] = { { "\\", "\\e" },  { "-", "\\-" },
						 { "'", "\\(aq" }, { "\"", "\\(dq" },
						 { "`", "\\(ga" }, { "^", "\\(ha" },
						 { "~", "\\(ti" }, { "\n", "\n\\&" } };
	g_autoptr(GString) escaped = g_string_new(text);

	for (size_t i = 0; i < G_N_ELEMENTS(glyphs); i++)
		g_string_replace(escaped, glyphs[i][0], glyphs[i][1], 0);
	return interned("\\&%s", escaped->str);
}

static void print_head(const char *name, const char *summary)
{
	g_autofree char *title = g_ascii_strup(name, -1);

	printf(".TH %s 1 \"\" \"pmcbench %s\" \"pmcbench manual\"\n.nh\n.ad l\n", title,
	       PMCBENCH_VERSION);
	printf(".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n", name, literal(summary));
}

static void print_option(const struct option_spec *option)
{
	puts(".TP");
	if (option->letter)
		printf("\\fB\\-%c\\fR, ", option->letter);
	printf("\\fB\\-\\-%s\\fR", literal(option->name));
	if (option->value)
		printf(" \\fI%s\\fR", literal(option->value));
	printf("\n%s\n", literal(option->help));
}

static void print_command(const struct command *command)
{
	print_head(interned("pmcctl-%s", command->name), command->summary);
	printf(".B pmcctl %s\n%s\n", command->name, literal(help_arguments(command)));
	for (const struct option_group *group = command->groups; group && group->options; group++) {
		g_autofree char *title = g_ascii_strup(group->title, -1);

		printf(".SH \"%s\"\n", literal(title));
		for (const struct option_spec *option = group->options; option->name; option++)
			print_option(option);
	}
	printf(".SH EXAMPLES\n.EX\n%s\n.EE\n", literal(command->examples));
	puts(".SH \"SEE ALSO\"\n.BR pmcctl (1)");
}

static void print_overview(void)
{
	g_autoptr(GPtrArray) commands = command_list();

	print_head("pmcctl", HELP_PURPOSE);
	puts(".B pmcctl\nCOMMAND [OPTIONS]\n.br\n.B pmcctl \\-\\-version\n.SH COMMANDS");
	for (unsigned int i = 0; i < commands->len; i++) {
		const struct command *command = commands->pdata[i];

		printf(".TP\n.BR pmcctl\\-%s (1)\n%s\n", command->name, literal(command->summary));
	}
	fputs(reference, stdout);
}

void manual_print(const struct command *command)
{
	if (command)
		print_command(command);
	else
		print_overview();
}
