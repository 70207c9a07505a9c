/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* Completes a command line from the commands' own tables. */
#pragma once

#include <stddef.h>

/*
 * Prints what the last of pmcctl's arguments could become, one a line. ":file", ":directory" and
 * ":command" stand for those that the shell finds itself.
 */
void completion_print(char *const *words, size_t count);
