/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Prints help from the commands' own tables. */
#pragma once

#include "user/cli/command.h"

#include <stdio.h>

#define HELP_PURPOSE "Counts what each single operation costs the processor"

void help_overview(FILE *stream);
void help_command(const struct command *command);

/* What follows the command's name in its usage line. Interned. */
const char *help_arguments(const struct command *command);
