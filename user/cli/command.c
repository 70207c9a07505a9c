// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/command.h"

#include "user/base/suggest.h"
#include "user/cli/help.h"
#include "user/cli/terminal.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>

#define FIRST_LONG_OPTION 256

extern const struct command *const __start_commands[], *const __stop_commands[];

struct bound_option {
	const struct option_spec *spec;
	void *target;
};

/* A command's options in getopt's terms; ->bound runs parallel to ->names. */
struct parser {
	GArray *names;
	GArray *bound;
	GString *letters;
	GArray *given;
};

static void parser_clear(struct parser *parser)
{
	g_array_unref(parser->names);
	g_array_unref(parser->bound);
	g_string_free(parser->letters, true);
}

static void parser_add(struct parser *parser, const struct option_spec *spec, void *target)
{
	struct bound_option bound = { spec, target };
	struct option name = { spec->name, spec->value ? required_argument : no_argument, nullptr,
			       spec->letter ? spec->letter
					    : FIRST_LONG_OPTION + (int)parser->bound->len };

	if (spec->letter)
		g_string_append_printf(parser->letters, "%c%s", spec->letter,
				       spec->value ? ":" : "");
	g_array_append_val(parser->names, name);
	g_array_append_val(parser->bound, bound);
}

static bool parser_apply(const struct parser *parser, int found, char **argv, GError **error)
{
	const char *word = argv[optind - 1];
	g_autofree char *bare =
		g_strndup(word + strspn(word, "-"), strcspn(word + strspn(word, "-"), "="));
	struct suggestion suggestion = { bare };

	if (found == ':')
		return reject(error, "%s needs a value", word);
	for (unsigned int i = 0; i < parser->bound->len; i++) {
		const struct bound_option *bound =
			&g_array_index(parser->bound, struct bound_option, i);
		int key = g_array_index(parser->names, struct option, i).val;

		if (key == found) {
			struct given_option given = { bound->spec, optarg };

			g_array_append_val(parser->given, given);
			return option_set(bound->spec, optarg, bound->target, error);
		}
		if (key == optopt)
			return reject(error, "--%s takes no value", bound->spec->name);
		suggestion_offer(&suggestion, bound->spec->name);
	}
	if (optopt)
		return reject(error, "unknown option -%c; see 'pmcctl %s --help'", optopt, argv[0]);
	if (suggestion.best)
		return reject(error, "unknown option --%s%s", bare, suggestion_text(&suggestion));
	return reject(error, "unknown option --%s; see 'pmcctl %s --help'", bare, argv[0]);
}

static size_t count_from_dashes(int argc, char **argv)
{
	while (argc && strcmp(*argv++, "--") != 0)
		argc--;
	return argc;
}

static bool parse_and_run(const struct command *command, int argc, char **argv,
			  struct invocation *invocation, GError **error)
{
	static const struct option_spec help_option = { "help", .parse = option_flag,
							.letter = 'h' };
	struct parser parser [[gnu::cleanup(parser_clear)]] = {
		g_array_new(true, true, sizeof(struct option)),
		g_array_new(false, false, sizeof(struct bound_option)),
		g_string_new(":"),
		invocation->given,
	};
	size_t from_dashes = count_from_dashes(argc, argv); /* before getopt reorders them */
	bool wants_help = false;
	int found;

	parser_add(&parser, &help_option, &wants_help);
	for (const struct option_group *group = command->groups; group && group->options; group++)
		for (const struct option_spec *spec = group->options; spec->name; spec++)
			parser_add(&parser, spec, (char *)invocation->settings + group->offset);
	while ((found = getopt_long(argc, argv, parser.letters->str, (void *)parser.names->data,
				    nullptr)) != -1)
		if (!parser_apply(&parser, found, argv, error))
			return false;
	if (wants_help) {
		help_command(command);
		return true;
	}
	invocation->operands = argv + optind;
	invocation->operand_count = argc - optind;
	invocation->has_dashes = from_dashes;
	if (command->runs_program && from_dashes && invocation->operand_count >= from_dashes)
		return reject(error, "'%s' is no option; the whole command goes after --",
			      *invocation->operands);
	return command->run(invocation, error);
}

int command_execute(const struct command *command, int argc, char **argv)
{
	g_autofree void *settings = g_malloc0(command->settings_size);
	g_autoptr(GError) error = nullptr;
	g_autoptr(GArray) given = g_array_new(false, false, sizeof(struct given_option));
	struct terminal terminal;
	struct invocation invocation = { .settings = settings,
					 .given = given,
					 .observer = terminal_open(&terminal) };
	bool done = parse_and_run(command, argc, argv, &invocation, &error);

	if (done && (fflush(stdout) || ferror(stdout)))
		done = fail(&error, "cannot write to standard output: %s", g_strerror(errno));
	terminal_close(&terminal);
	if (done)
		return invocation.status;
	fprintf(stderr, "pmcctl: %s\n", error->message);
	return error->domain == PMC_ERROR ? error->code : ERROR_FAILED;
}

static int by_name(const void *left, const void *right)
{
	const struct command *const *a = left, *const *b = right;

	return strcmp((*a)->name, (*b)->name);
}

GPtrArray *command_list(void)
{
	GPtrArray *commands = g_ptr_array_new();

	for (const struct command *const *entry = __start_commands; entry < __stop_commands;
	     entry++)
		g_ptr_array_add(commands, (void *)*entry);
	g_ptr_array_sort(commands, by_name);
	return commands;
}

const struct command *command_find(const char *name, GError **error)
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
	return nullptr;
}
