/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Prints help from the commands' own tables. */
#pragma once

#include "user/cli/command.h"

#include <stdio.h>

void help_overview(FILE *stream);
void help_command(const struct command *command);

/* The command called @name; an error suggests the nearest. */
const struct command *help_find_command(const char *name, GError **error);
