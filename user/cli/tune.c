// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/tune.h"
#include "user/cli/command.h"
#include "user/tune/race.h"

#define FIELD(name) offsetof(struct tuning, name)

static const struct option_spec problem_options[] = {
	{ "knob", "NAME=VALUES",
	  "A macro or variable, or cores, frequency or turbo: A,B,C, 1..600, 8..64+8, 4..256x2",
	  option_list, FIELD(knobs), .letter = 'k' },
	{ "flag-knob", "NAME=FLAGS,...", "A choice of compiler flags", option_list,
	  FIELD(flag_knobs) },
	{ "constraint", "CONDITION", "What a setting must meet, such as 'A * B <= 4096'",
	  option_list, FIELD(constraints) },
	{ "minimise", "LIST", "Objectives: events, time, p99, bytes, core-time, energy (time)",
	  option_list, FIELD(minimise) },
	{ "maximise", "LIST", "Objectives in which more is better", option_list, FIELD(maximise) },
	{ "table", "FILE", "Replay this table; its other columns are the knobs", option_text,
	  FIELD(table) },
	{ "ignore", "LIST", "Columns of the table that are no knobs", option_list, FIELD(ignore) },
	{ "sysfs", "DIR", "Where sysfs is (/sys)", option_text, FIELD(sysfs) },
	{},
};

static const struct option_spec search_options[] = {
	{ "search", "NAME[:N],...", SEARCH_NAMES " (guided); several are compared", option_list,
	  FIELD(searches) },
	{ "budget", "N",
	  "The most settings that a search may try (" G_STRINGIFY(DEFAULT_BUDGET) ")", option_count,
	  FIELD(budget), 1 },
	{ "seed", "S", "Of the search (0)", option_count, FIELD(seed) },
	{ "runs", "N", "Run each search with this many seeds (1)", option_count, FIELD(runs), 1,
	  10000 },
	{ "readings", "N", "Times to measure each member of the front (5)", option_count,
	  FIELD(readings), 1, 1000 },
	{ "resume", RESUME_CHOICES, "When to use the last run's readings (if it was interrupted)",
	  option_choice, FIELD(resume) },
	{},
};

static const struct option_spec output_options[] = {
	{ "format", SUMMARY_FORMATS, "How to print the front", option_choice, FIELD(format) },
	{ "output", "FILE", "Add the outcome to this results file", option_text, FIELD(results),
	  .letter = 'o' },
	{ "weights", "NAME=W,...", "Pick a member by these weights of the objectives", option_list,
	  FIELD(pick.weights) },
	{ "limit", "CONDITION", "Pick only a member that meets this, such as 'bytes < 1e6'",
	  option_list, FIELD(pick.limits) },
	{ "pick", "STEM", "Write the pick as STEM.h and STEM.workload", option_text,
	  FIELD(pick.stem) },
	{},
};

static const struct option_spec command_options[] = {
	{ "build", "COMMAND", "Run this first for each setting, unmeasured", option_text,
	  FIELD(command.build) },
	{ "printed", "LIST", "Figures that the command prints itself, as NAME=VALUE lines",
	  option_list, FIELD(command.printed) },
	{ "expect", "FILE", "What else it must print", option_text, FIELD(command.expected) },
	{ "timeout", "SECONDS", "The longest that it may run (600)", option_real,
	  FIELD(command.timeout) },
	{},
};

static bool set_namesake(const struct option_spec *option, const char *text, void *job,
			 GError **error)
{
	const struct option_spec *namesake = job_find_option(option->name, error);

	if (!namesake->parse(namesake, text,
			     (char *)&((struct job *)job)->population + namesake->offset, error))
		return false;
	job_record(job, option->name, text);
	return true;
}

static bool set_any(const struct option_spec *option [[maybe_unused]], const char *text, void *job,
		    GError **error)
{
	g_auto(GStrv) halves = g_strsplit(text, "=", 2);

	if (g_strv_length(halves) != 2)
		return reject(error, "'%s' is not OPTION=VALUE", text);
	return job_set(job, halves[0], halves[1], error);
}

/* The table of run cannot serve whole, since its --seed and --maximise mean something else. */
static const struct option_spec point_options[] = {
	{ "population", "FILE", "Points to offer, one a row", set_namesake },
	{ "columns", "LIST", "The columns of that file to take", set_namesake },
	{ "header", "yes|no", "Whether the file or table has a header", set_namesake },
	{ "decimal", "point|comma", "The decimal mark of the file or table", set_namesake },
	{ "evolve", "NAME", "Generate the points with this optimiser", set_namesake },
	{ "problem", "NAME", "The problem that it solves", set_namesake },
	{ "objectives", "M", "The problem's objectives", set_namesake },
	{ "variables", "N", "The problem's variables", set_namesake },
	{ "population-size", "P", "Points in a generation", set_namesake },
	{ "generations", "G", "How many generations", set_namesake },
	{ "points", "OPTION=VALUE", "Any other option of run, such as seed=3 or maximise=2",
	  set_any },
	{},
};

enum subject_kind {
	TABLE = 1,
	WORKLOAD = 2,
	COMMAND = 4,
};

static unsigned int subjects_taking(const struct option_spec *option)
{
	static const char *const for_tables[] = { "table", "ignore", nullptr };
	static const char *const for_files[] = { "header", "decimal", nullptr };
	static const char *const for_measured[] = { "knob",	   "flag-knob", "sysfs",
						    "readings",	   "resume",	"repeat",
						    "events-file", nullptr };

	if (g_strv_contains(for_tables, option->name))
		return TABLE;
	if (g_strv_contains(for_files, option->name))
		return TABLE | WORKLOAD;
	if (g_strv_contains(for_measured, option->name))
		return WORKLOAD | COMMAND;
	if (option_find(command_options, option->name))
		return COMMAND;
	if (option_find(problem_options, option->name) ||
	    option_find(search_options, option->name) || option_find(output_options, option->name))
		return TABLE | WORKLOAD | COMMAND;
	return WORKLOAD;
}

static bool check_options(const GArray *given, enum subject_kind kind, GError **error)
{
	static const char *const names[] = { [TABLE] = "a table",
					     [WORKLOAD] = "a workload",
					     [COMMAND] = "a command" };

	for (size_t i = 0; i < given->len; i++) {
		const struct option_spec *option =
			g_array_index(given, struct given_option, i).spec;

		if (!strcmp(option->name, "events"))
			return reject(error, "name the events with --minimise or --maximise");
		if (!(subjects_taking(option) & kind))
			return reject(error, "--%s does not apply to %s", option->name,
				      names[kind]);
	}
	return true;
}

static bool run_tune(struct invocation *invocation, GError **error)
{
	struct tuning *tuning = invocation->settings;
	bool is_command = invocation->operand_count && invocation->has_dashes;
	enum subject_kind kind = tuning->table ? TABLE : is_command ? COMMAND : WORKLOAD;

	if (kind != COMMAND && invocation->operand_count != (kind == WORKLOAD))
		return reject(error, "name one subject: a workload, --table FILE, or -- COMMAND");
	if (is_command)
		tuning->command.words = invocation->operands;
	else
		tuning->job.workload = *invocation->operands;
	job_record_given(&tuning->job, invocation->given);
	return check_options(invocation->given, kind, error) &&
	       tune(tuning, stdout, invocation->observer, error);
}

static const struct option_group groups[] = {
	{ "The problem", problem_options },
	{ "Searching", search_options },
	{ "Output", output_options },
	{ "Running a command", command_options },
	{ "Measuring a workload", job_options, FIELD(job) },
	{ "Points for an archive", point_options, FIELD(job) },
	{ "Compiling a workload", build_options, FIELD(job.build) },
	{},
};

static const struct command tune_definition = {
	.name = "tune",
	.operands = "[WORKLOAD | -- COMMAND...]",
	.summary = "Find the settings that trade several objectives off best",
	.examples =
		"pmcctl tune ndtree -k LEAF_SIZE=2..200 -k CHILDREN=2..16 --minimise time,bytes --population points.csv\n"
		"pmcctl tune -k TILE=1..512 -k cores=1..8 --minimise time,core-time -- ./solver --tile {TILE}\n"
		"pmcctl tune --table measured.csv --minimise latency --maximise throughput --budget 100",
	.groups = groups,
	.settings_size = sizeof(struct tuning),
	.runs_program = true,
	.run = run_tune,
};
REGISTER_COMMAND(tune_definition);
