/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Prints manual pages, in roff, from the commands' own tables. */
#pragma once

#include "user/cli/command.h"

/* The page of @command, or of pmcctl itself for null. */
void manual_print(const struct command *command);
