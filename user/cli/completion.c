// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/cli/completion.h"

#include "user/cli/command.h"
#include "user/events/catalogue.h"
#include "user/events/cpus.h"
#include "user/image/built_in.h"
#include "user/machine/machine.h"

#include <string.h>

/* The word being typed. Its ->stem is to be completed; what comes before that stays. */
struct word {
	const char *text, *stem;
};

typedef void completer(struct word word);

static void offer(struct word word, const char *candidate)
{
	if (g_str_has_prefix(candidate, word.stem))
		printf("%.*s%s\n", (int)(word.stem - word.text), word.text, candidate);
}

static void offer_commands(struct word word)
{
	g_autoptr(GPtrArray) commands = command_list();

	for (unsigned int i = 0; i < commands->len; i++)
		offer(word, ((const struct command *)commands->pdata[i])->name);
}

static void offer_workloads(struct word word)
{
	g_autoptr(GPtrArray) paths = built_in_list();

	for (unsigned int i = 0; i < paths->len; i++) {
		g_autofree char *name = workload_name_of(paths->pdata[i]);

		offer(word, name);
	}
}

static void offer_sources(struct word word)
{
	offer_workloads(word);
	offer(word, "template");
}

static void offer_cpus(struct word word)
{
	for (size_t i = 0; cpus_name(i); i++)
		offer(word, cpus_name(i));
}

static void offer_native_event(const char *name, const char *description [[maybe_unused]],
			       void *word)
{
	offer(*(struct word *)word, name);
}

static void offer_native_events(struct word word)
{
	OWNED(catalogue) catalogue = nullptr;
	struct pmc_pmu pmu;
	unsigned int cpu;

	if (machine_choose_cpu(nullptr, &cpu, nullptr) && machine_read_pmu(cpu, &pmu, nullptr) &&
	    (catalogue = catalogue_new(&pmu, nullptr, nullptr)))
		catalogue_each_native(catalogue, offer_native_event, &word);
}

static void offer_events(struct word word)
{
	const char *comma = strrchr(word.stem, ',');

	if (comma)
		word.stem = comma + 1;
	for (const struct portable_event *event = portable_events; event->name; event++)
		offer(word, event->name);
	for (const struct event_set *set = event_sets; set->name; set++)
		offer(word, set->name);
	/* The vendor's hundreds of names would bury the others. */
	if (*word.stem)
		offer_native_events(word);
}

/* @syntax is as help shows it: words in lower case are choices, and capitals name a kind. */
static void offer_by_syntax(struct word word, const char *syntax)
{
	static const char *const shell_kinds[][2] = {
		{ "FILE", "file" },	  { "RESULTS", "file" }, { "OLD", "file" },
		{ "WORKLOAD", "file" },	  { "STEM", "file" },	 { "DIR", "directory" },
		{ "PROGRAM", "command" },
	};
	g_auto(GStrv) parts = g_strsplit_set(syntax, "[]|. ", -1);

	for (char **part = parts; *part; part++) {
		if (g_ascii_islower(**part))
			offer(word, *part);
		else if (!strcmp(*part, "WORKLOAD"))
			offer_workloads(word);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(shell_kinds); i++)
		if (g_strv_contains((const char *const *)parts, shell_kinds[i][0]))
			printf(":%s\n", shell_kinds[i][1]);
}

static void offer_optimisers(struct word word)
{
	offer_by_syntax(word, command_find("evolve", nullptr)->operands);
}

/* What the option or the command called @name takes. */
static void offer_values(struct word word, const char *name, const char *syntax)
{
	static const struct {
		const char *name;
		completer *complete;
	} special[] = {
		{ "baseline", offer_workloads }, { "event", offer_events },
		{ "events", offer_events },	 { "evolve", offer_optimisers },
		{ "for-cpu", offer_cpus },	 { "help", offer_commands },
		{ "show", offer_sources },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(special); i++) {
		if (!strcmp(special[i].name, name)) {
			special[i].complete(word);
			return;
		}
	}
	offer_by_syntax(word, syntax);
}

static void offer_options(struct word word, const struct command *command)
{
	for (const struct option_group *group = command->groups; group && group->options; group++) {
		for (const struct option_spec *option = group->options; option->name; option++) {
			g_autofree char *name = g_strconcat("--", option->name, nullptr);

			offer(word, name);
		}
	}
	offer(word, "--help");
}

/* The option that @typed names, as "--name" or "-n", if it takes a value. */
static const struct option_spec *option_with_value(const struct command *command, const char *typed)
{
	for (const struct option_group *group = command->groups; group && group->options; group++) {
		for (const struct option_spec *option = group->options; option->name; option++) {
			g_autofree char *name = g_strconcat("--", option->name, nullptr);
			const char letter[] = { '-', option->letter, '\0' };

			if (!strcmp(typed, name) || (option->letter && !strcmp(typed, letter)))
				return option->value ? option : nullptr;
		}
	}
	return nullptr;
}

static void complete_argument(const struct command *command, const char *previous, struct word word)
{
	const struct option_spec *option = option_with_value(command, previous);
	const char *equals = strchr(word.text, '=');

	if (!option && *word.text == '-' && equals) {
		g_autofree char *name = g_strndup(word.text, equals - word.text);

		option = option_with_value(command, name);
		word.stem = option ? equals + 1 : word.text;
	}
	if (option)
		offer_values(word, option->name, option->value);
	else if (*word.text == '-' || !*command->operands)
		offer_options(word, command);
	else
		offer_values(word, command->name, command->operands);
}

void completion_print(char *const *words, size_t count)
{
	const char *last = count ? words[count - 1] : "";
	struct word word = { last, last };
	const struct command *command;

	if (count <= 1) {
		offer_commands(word);
		offer(word, "--help");
		offer(word, "--version");
		return;
	}
	for (size_t i = 1; i < count - 1; i++) {
		if (!strcmp(words[i], "--")) {
			puts(i == count - 2 ? ":command" : ":file");
			return;
		}
	}
	command = command_find(words[0], nullptr);
	if (command)
		complete_argument(command, words[count - 2], word);
}
