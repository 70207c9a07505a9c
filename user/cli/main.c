// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/help.h"

#include <string.h>

int main(int argc, char **argv)
{
	g_autoptr(GError) error = nullptr;
	const struct command *command;

	if (argc < 2) {
		help_overview(stderr);
		return ERROR_INPUT;
	}
	if (!strcmp(argv[1], "--version")) {
		puts("pmcctl " PMCBENCH_VERSION);
		return 0;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h")) {
		help_overview(stdout);
		return 0;
	}
	command = command_find(argv[1], &error);
	if (!command) {
		fprintf(stderr, "pmcctl: %s\n", error->message);
		return error->code;
	}
	return command_execute(command, argc - 1, argv + 1);
}
