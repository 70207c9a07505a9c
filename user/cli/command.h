/* SPDX-License-Identifier: GPL-2.0-only OR MIT */
/* What a subcommand declares, and the parsing of its command line. */
#pragma once

#include "user/base/observer.h"
#include "user/base/option.h"

/* An option table, and where its struct lies in the command's settings. */
struct option_group {
	const char *title;
	const struct option_spec *options;
	size_t offset;
};

struct invocation {
	void *settings;	 /* zeroed, then filled from the options */
	char **operands; /* Null-terminated; includes all that follows "--" */
	size_t operand_count;
	bool has_dashes; /* a "--" was given */
	GArray *given;	 /* of struct given_option, in order */
	struct observer *observer;
	int status; /* the exit status after success */
};

/* Help, man pages and completion are all made from this. */
struct command {
	const char *name;
	const char *operands; /* as the usage line shows them */
	const char *summary;
	const char *examples;		   /* one command a line */
	const struct option_group *groups; /* ends with an empty entry; may be null */
	size_t settings_size;
	bool runs_program; /* what follows "--" is a command, so no operand may precede it */
	bool (*run)(struct invocation *invocation, GError **error);
};

/* The linker gathers the commands into one array. */
#define REGISTER_COMMAND(definition)                                                               \
	static const struct command *const registered_##definition                                 \
		__attribute__((used, section("commands"))) = &(definition)

/* Every command, sorted by name. */
GPtrArray *command_list(void);

/* The command called @name; an error suggests the nearest. */
const struct command *command_find(const char *name, GError **error);

/* Parses @argv, whose first word is the command's name, and runs it. Gives the exit status. */
int command_execute(const struct command *command, int argc, char **argv);
