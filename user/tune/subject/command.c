// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/tune/subject/command.h"

#include "user/backend/perf.h"
#include "user/base/text.h"
#include "user/population/sheet/decimal.h"
#include "user/tune/subject/arguments.h"
#include "user/tune/subject/launcher.h"
#include "user/tune/subject/offspring.h"
#include "user/tune/subject/process.h"

#include <math.h>
#include <sys/stat.h>

#define DEFAULT_TIMEOUT 600
#define SOURCE_CODE "(?i)\\.(c|cc|cpp|cxx|h|hpp|s|f|f90|rs|go|java|jar|jl|r|py|sh)$"

struct command_subject {
	struct live live;
	char **words, **build, **printed;
	char *expected;
	size_t expected_size, repeats;
	double timeout;
	struct schedule *schedule; /* null unless an objective is an event */
	struct launcher launcher;
	struct observer *observer;
};

/* What every process tells of itself. */
static const struct usage {
	const char *name;
	size_t offset;
} usages[] = {
	{ "time", offsetof(struct process, nanoseconds) },
	{ "cpu-time", offsetof(struct process, cpu_nanoseconds) },
	{ "bytes", offsetof(struct process, bytes) },
	{ "energy", offsetof(struct process, joules) },
};

static const struct usage *find_usage(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(usages); i++)
		if (!strcmp(usages[i].name, name))
			return &usages[i];
	return nullptr;
}

/* The runs of one setting. */
struct series_of_runs {
	const struct command_subject *command;
	const struct config *config;
	int leash;
	size_t repeat;
	double *samples; /* [goal][repeat] */
	const char *failure;
};

static void record(struct series_of_runs *runs, const char *quantity, double value)
{
	const struct live *live = &runs->command->live;

	for (size_t goal = 0; goal < live->subject.goals.count; goal++)
		if (!strcmp(live->sources[goal].quantity, quantity))
			runs->samples[goal * runs->command->repeats + runs->repeat] = value;
}

/* Whether @line is one of the figures that the program prints. */
static bool take_printed(struct series_of_runs *runs, const char *line)
{
	g_auto(GStrv) halves = strchr(line, '=') ? g_strsplit(line, "=", 2) : nullptr;
	double value;

	if (!halves ||
	    !g_strv_contains((const char *const *)runs->command->printed, g_strstrip(halves[0])))
		return false;
	g_strstrip(halves[1]);
	record(runs, halves[0],
	       decimal_parse(halves[1], strlen(halves[1]), '.', &value) ? value : NAN);
	return true;
}

static void read_output(struct series_of_runs *runs, FILE *output)
{
	const struct command_subject *command = runs->command;
	size_t capacity = 0, matched = 0;
	g_autofree char *line = nullptr;
	bool differs = false;
	ssize_t length;

	for (char **name = command->printed; *name; name++)
		record(runs, *name, NAN);
	while ((length = getline(&line, &capacity, output)) > 0) {
		if (take_printed(runs, line) || !command->expected || differs)
			continue;
		differs = (size_t)length > command->expected_size - matched ||
			  memcmp(line, command->expected + matched, length) != 0;
		matched += length;
	}
	if (differs || matched != command->expected_size)
		runs->failure = "its output is not what --expect holds";
}

static bool run_process(struct series_of_runs *runs, char *const *words, size_t cores,
			struct process *process, GError **error)
{
	const struct tunable *subject = &runs->command->live.subject;

	*process = (struct process){
		arguments_fill(words, subject->space, runs->config),
		arguments_environment(subject->space, runs->config),
		subject->rig,
		cores,
		runs->command->timeout,
		runs->leash,
	};
	if (!*process->words)
		return reject(error, "the command is empty");
	if (!process_run(process, error))
		return false;
	runs->failure = process->failure;
	return true;
}

static size_t cores_for(const struct tunable *subject, const struct config *config)
{
	double cores = space_number(subject->space, config, KNOB_CORES);

	return isnan(cores) ? ALL_CORES : (size_t)cores;
}

static bool run_pass(struct series_of_runs *runs, const struct pass *pass, GError **error)
{
	const struct tunable *subject = &runs->command->live.subject;
	struct offspring offspring [[gnu::cleanup(offspring_close)]] = {};
	struct process process [[gnu::cleanup(process_clear)]] = {};
	double count;

	if (!offspring_open(&offspring, pass, ((struct core *)subject->rig->cores->data)->cpu,
			    error) ||
	    !run_process(runs, runs->command->words, cores_for(subject, runs->config), &process,
			 error))
		return false;
	if (runs->failure)
		return true;
	for (const struct usage *usage = usages; usage < usages + G_N_ELEMENTS(usages); usage++)
		record(runs, usage->name, *(double *)((char *)&process + usage->offset));
	for (size_t i = 0; i < pass->count; i++) {
		if (!offspring_read(&offspring, i, &count, error))
			return false;
		record(runs, pass->events[i]->name, count);
	}
	read_output(runs, process.output);
	return true;
}

static bool run_all(struct series_of_runs *runs, GError **error)
{
	static const struct pass no_events;
	const struct command_subject *command = runs->command;
	const struct schedule *schedule = command->schedule;
	struct process build [[gnu::cleanup(process_clear)]] = {};

	if (command->build && !run_process(runs, command->build, ALL_CORES, &build, error))
		return false;
	for (; runs->repeat < command->repeats; runs->repeat++)
		for (size_t i = 0; i < (schedule ? schedule->pass_count : 1) && !runs->failure; i++)
			if (!run_pass(runs, schedule ? &schedule->passes[i] : &no_events, error))
				return false;
	return true;
}

static bool take_reading(struct tunable *subject, const struct config *config, int leash,
			 struct reading *reading, GError **error)
{
	const struct command_subject *command = (struct command_subject *)subject;
	g_autofree double *samples =
		g_malloc_n(subject->goals.count, command->repeats * sizeof(double));
	struct series_of_runs runs = { command, config, leash, .samples = samples };

	if (!run_all(&runs, error))
		return false;
	reading->failure = runs.failure;
	for (size_t i = 0; i < subject->goals.count && !reading->failure; i++) {
		const struct source_of_goal *source = &command->live.sources[i];

		if (!live_figure(source, "median", samples + i * command->repeats, command->repeats,
				 &reading->values[i], error))
			return false;
		if (isnan(reading->values[i]))
			reading->failure =
				interned("it printed no line %s=NUMBER", source->quantity);
		if (source->times_cores)
			reading->values[i] *=
				MIN(cores_for(subject, config), subject->rig->cores->len);
	}
	return true;
}

static bool measure_command(struct tunable *subject, const struct config *config,
			    struct reading *reading, GError **error)
{
	struct command_subject *command = (struct command_subject *)subject;

	return launcher_measure(&command->launcher, subject->rig, config, reading,
				command->observer, error);
}

static void close_command(struct tunable *subject)
{
	struct command_subject *command = (struct command_subject *)subject;

	launcher_stop(&command->launcher);
	g_strfreev(command->build);
	g_strfreev(command->printed);
	g_free(command->expected);
	g_clear_pointer(&command->schedule, schedule_free);
}

static bool is_counted(const struct schedule *schedule, const char *name)
{
	for (const struct pass *pass = schedule->passes;
	     pass < schedule->passes + schedule->pass_count; pass++)
		for (size_t i = 0; i < pass->count; i++)
			if (!strcmp(pass->events[i]->name, name))
				return true;
	return false;
}

static bool schedule_events(struct command_subject *command, char *const *names,
			    const char *events_file, GError **error)
{
	const struct core *core = (struct core *)command->live.subject.rig->cores->data;
	g_autofree char *lines = g_strjoinv("\n", (char **)names);
	struct counting_abilities abilities;

	if (!perf_abilities(core->cpu, &abilities, error))
		return false;
	command->schedule = schedule_new(lines, events_file, &abilities, command->observer, error);
	for (char *const *name = names; command->schedule && *name; name++)
		if (!is_counted(command->schedule, *name))
			return reject(
				error,
				"'%s' is no single event of a command; if the program prints it, add --printed %s",
				*name, *name);
	return command->schedule;
}

/* An objective that is neither printed nor a process's own is an event. */
static bool find_sources(struct command_subject *command, const char *events_file, GError **error)
{
	const struct tunable *subject = &command->live.subject;
	const char *events[MAX_GOALS + 1] = { nullptr };
	size_t count = 0;

	for (size_t i = 0; i < subject->goals.count; i++) {
		const char *quantity = command->live.sources[i].quantity;

		if (g_strv_contains((const char *const *)command->printed, quantity))
			continue;
		if (!strcmp(quantity, "energy") && subject->rig->no_energy)
			return fail(error, "%s", subject->rig->no_energy->message);
		if (!find_usage(quantity) && !g_strv_contains(events, quantity))
			events[count++] = quantity;
	}
	return !count || schedule_events(command, (char *const *)events, events_file, error);
}

/* An argument may name a file that each run writes, so only programs and source code count. */
static void add_words(GString *text, char *const *words, const char *built)
{
	for (char *const *word = words; word && *word; word++) {
		g_autofree char *path = word == words ? g_find_program_in_path(*word) : nullptr;
		struct stat file;

		if (g_regex_match_simple(SOURCE_CODE, *word, G_REGEX_RAW, 0))
			path = path ? path : g_strdup(*word);
		g_string_append_printf(text, "%s\n", *word);
		if (path && *word != built && !stat(path, &file))
			g_string_append_printf(text, "%ld.%ld\n", file.st_mtim.tv_sec,
					       file.st_mtim.tv_nsec);
	}
}

static char *take_fingerprint(const struct command_subject *command)
{
	g_autofree char *folder = g_get_current_dir();
	GString *text = g_string_new(command->expected);

	g_string_append_printf(text, "\n%s\n%zu %g\n", folder, command->repeats, command->timeout);
	add_words(text, command->printed, nullptr);
	add_words(text, command->build, nullptr);
	add_words(text, command->words, command->build ? *command->words : nullptr);
	return g_string_free(text, false);
}

static bool adopt_request(struct command_subject *command, const struct command_request *request,
			  GError **error)
{
	g_autoptr(GError) cause = nullptr;

	command->words = request->words;
	command->timeout = request->timeout ? request->timeout : DEFAULT_TIMEOUT;
	command->printed = g_regex_split_simple(
		"\\s*[,\n]\\s*", request->printed ? request->printed : "", G_REGEX_RAW, 0);
	if (request->build && !g_shell_parse_argv(request->build, nullptr, &command->build, &cause))
		return reject(error, "--build: %s", cause->message);
	if (request->expected && !g_file_get_contents(request->expected, &command->expected,
						      &command->expected_size, &cause))
		return reject(error, "--expect: %s", cause->message);
	return true;
}

struct tunable *command_subject_open(const struct live_request *live,
				     const struct command_request *request, const struct job *job,
				     struct observer *observer, GError **error)
{
	struct command_subject *command = g_new0(struct command_subject, 1);
	OWNED(tunable) subject = &command->live.subject;
	g_autofree char *name = g_strjoinv(" ", request->words);

	*subject = (struct tunable){ g_intern_string(name), .measure = measure_command,
				     .close = close_command };
	command->repeats = MAX(job->repeats, 1);
	command->observer = observer;
	if (!adopt_request(command, request, error) || !live_open(&command->live, live, error) ||
	    !arguments_check(command->words, subject->space, error) ||
	    (command->build && !arguments_check(command->build, subject->space, error)) ||
	    !find_sources(command, job->events_file, error))
		return nullptr;
	subject->fingerprint = take_fingerprint(command);
	if (!launcher_start(&command->launcher, subject, take_reading, error))
		return nullptr;
	return g_steal_pointer(&subject);
}
