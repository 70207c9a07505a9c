// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/job/job.h"

#include "common/uapi/replay.h"
#include "user/base/suggest.h"

#include <string.h>

#define MAX_REPEATS 100000
#define USUAL_ISOLATED_REPEATS 1000

static bool parse_optional_count(const struct option_spec *option, const char *text, void *field,
				 GError **error)
{
	struct optional_count *count = field;

	count->given = true;
	return option_count(option, text, &count->value, error);
}

bool job_parse_backend(const struct option_spec *option, const char *text, void *field,
		       GError **error)
{
	int choice;

	return option_choice(option, text, &choice, error) &&
	       option_text(option, text, field, error);
}

static bool parse_timeout(const struct option_spec *option, const char *text, void *field,
			  GError **error)
{
	if (option_real(option, text, field, nullptr) && *(double *)field > 0)
		return true;
	return reject(error, "'%s' is not a number of seconds above 0", text);
}

#define FIELD(name) offsetof(struct job, name)

const struct option_spec job_options[] = {
	{ "events", "LIST", "Events or sets to count (instructions,cycles,time)", option_list,
	  FIELD(events), .letter = 'e' },
	{ "events-file", "FILE", "More event names, from a perfmon JSON file", option_text,
	  FIELD(events_file) },
	{ "backend", JOB_BACKENDS, "Where the workload runs (PMCCTL_BACKEND, else kernel)",
	  job_parse_backend, FIELD(backend) },
	{ "cpu", "N|p|e", "The CPU to measure on (a performance core)", option_text, FIELD(cpu) },
	{ "per", "insert|generation|run", "What one sample covers (insert)", option_choice,
	  FIELD(per) },
	{ "repeat", "N", "Replays of the whole input (5), or samples with --at (1000)",
	  option_count, FIELD(repeats), 1, MAX_REPEATS },
	{ "warmup", "N", "Replays that are not measured (1)", parse_optional_count, FIELD(warmups),
	  0, MAX_REPEATS },
	{ "operations", "N", "Steps in a replay (up to 1000), or points to offer (all)",
	  option_count, FIELD(operations), 1, PMC_MAX_SAMPLES / 2 },
	{ "at", "N", "Measure only operation N, from 0, again and again", parse_optional_count,
	  FIELD(at), 0, PMC_MAX_SAMPLES / 2 },
	{ "cache", "warm|cold", "The state of the caches for --at (warm)", option_choice,
	  FIELD(cache) },
	{ "operation-timeout", "SECONDS", "The longest that one operation may take (5)",
	  parse_timeout, FIELD(timeout) },
	{ "heap", "SIZE", "The most memory that the workload may allocate", option_size,
	  FIELD(heap) },
	{ "privileged", nullptr, "Skip the rehearsal, for instructions that need ring 0",
	  option_flag, FIELD(privileged) },
	{}
};

static const struct {
	const struct option_spec *options;
	size_t offset;
} tables[] = {
	{ job_options, 0 },
	{ population_options, FIELD(population) },
	{ build_options, FIELD(build) },
};

/* Also gives where the struct of the option's table lies within a job. */
static const struct option_spec *locate_option(const char *name, size_t *offset, GError **error)
{
	struct suggestion suggestion = { name };

	for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
		*offset = tables[i].offset;
		for (const struct option_spec *option = tables[i].options; option->name; option++) {
			if (!strcmp(option->name, name))
				return option;
			suggestion_offer(&suggestion, option->name);
		}
	}
	g_set_error(error, PMC_ERROR, ERROR_INPUT, "unknown option '%s'%s", name,
		    suggestion.best ? suggestion_text(&suggestion) : "; see 'pmcctl run --help'");
	return nullptr;
}

const struct option_spec *job_find_option(const char *name, GError **error)
{
	size_t offset;

	return locate_option(name, &offset, error);
}

bool job_set(struct job *job, const char *name, const char *text, GError **error)
{
	size_t offset;
	const struct option_spec *option = locate_option(name, &offset, error);

	if (!option || !option_set(option, text, (char *)job + offset, error))
		return false;
	job_record(job, name, text);
	return true;
}

/* The setting called @name, made empty in its sorted place if it is new. */
static struct setting *setting_slot(struct job *job, const char *name)
{
	struct setting *slot = job->settings, *end = slot + job->setting_count;

	while (slot < end && strcmp(slot->name, name) < 0)
		slot++;
	if (slot == end || strcmp(slot->name, name) != 0) {
		g_assert(job->setting_count < JOB_MAX_SETTINGS);
		memmove(slot + 1, slot, (end - slot) * sizeof(*slot));
		*slot = (struct setting){ g_intern_string(name) };
		job->setting_count++;
	}
	return slot;
}

void job_record(struct job *job, const char *name, const char *text)
{
	const struct option_spec *option = job_find_option(name, nullptr);
	option_parser *keep = option->parse == option_list ? option_list : option_text;

	keep(option, text ? text : "yes", &setting_slot(job, name)->value, nullptr);
}

void job_record_given(struct job *job, const GArray *given)
{
	for (unsigned int i = 0; i < given->len; i++) {
		const struct given_option *option = &g_array_index(given, struct given_option, i);

		if (job_find_option(option->spec->name, nullptr) == option->spec)
			job_record(job, option->spec->name, option->text);
	}
}

const char *job_setting(const struct job *job, const char *name)
{
	for (size_t i = 0; i < job->setting_count; i++)
		if (!strcmp(job->settings[i].name, name))
			return job->settings[i].value;
	return nullptr;
}

static bool check_snippet(const struct job *job, GError **error)
{
	static const char *const shaping[] = { "asm-init", "unroll", "loop", "alignment",
					       "alignment-offset" };

	for (size_t i = 0; !job->build.snippet && i < G_N_ELEMENTS(shaping); i++)
		if (job_setting(job, shaping[i]))
			return reject(error, "--%s shapes a snippet; give one with --asm",
				      shaping[i]);
	return true;
}

bool job_check(const struct job *job, bool is_archive, GError **error)
{
	if (job->cache == CACHE_COLD && !job->at.given)
		return reject(error, "--cache cold needs --at N, the operation to measure");
	if (job->at.given && job->per != PER_INSERT)
		return reject(error, "--at measures one operation; leave out --per");
	if (job->at.given && job->operations && job->at.value >= job->operations)
		return reject(error, "--at %lu is beyond --operations %lu; they count from 0",
			      job->at.value, job->operations);
	if (job->privileged && is_archive)
		return reject(error,
			      "%s is an archive, and so is rehearsed; leave out --privileged",
			      job->workload);
	if (job->per == PER_GENERATION && !is_archive)
		return reject(error, "%s takes no population, so has no generations; use --per run",
			      job->workload);
	return check_snippet(job, error);
}

bool job_check_input(const struct job *job, const char *name, size_t count, GError **error)
{
	if (job->at.given && job->at.value >= count)
		return reject(error, "--at %lu is beyond %s, whose points are 0 to %zu",
			      job->at.value, name, count - 1);
	if (job->operations > count)
		return reject(error, "--operations %lu is more than the %zu points of %s",
			      job->operations, count, name);
	return true;
}

const char *job_population_option(const struct job *job)
{
	for (size_t i = 0; i < job->setting_count; i++)
		if (option_find(population_options, job->settings[i].name))
			return job->settings[i].name;
	return nullptr;
}

uint64_t job_repeats(const struct job *job)
{
	if (job->repeats)
		return job->repeats;
	return job->at.given ? USUAL_ISOLATED_REPEATS : JOB_USUAL_REPEATS;
}

const char *job_backend(const struct job *job)
{
	const char *chosen = job->backend ? job->backend : g_getenv("PMCCTL_BACKEND");

	return g_intern_string(chosen && *chosen ? chosen : "kernel");
}
