// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/stat/request.h"

#define FIELD(name) offsetof(struct stat_request, name)

const struct option_spec stat_subject_options[] = {
	{ "pid", "LIST", "Count these running processes", option_list, FIELD(pids), .letter = 'p' },
	{ "system-wide", nullptr, "Count everything, on every CPU", option_flag, FIELD(system_wide),
	  .letter = 'a' },
	{ "cpu", "LIST", "Count everything on these CPUs, such as 0-3,8", option_text, FIELD(cpus),
	  .letter = 'C' },
	{ "cgroup", "NAME", "Count this control group and those below it", option_text,
	  FIELD(cgroup), .letter = 'G' },
	{ "duration", "SECONDS", "How long to count without a command (until Ctrl-C)", option_real,
	  FIELD(duration) },
	{ "per", STAT_BREAKDOWNS, "Also show each thread, or each CPU (total)", option_choice,
	  FIELD(per) },
	{},
};

const struct option_spec stat_event_options[] = {
	{ "events", "LIST", "Events or sets to count, such as generic-cache", option_list,
	  FIELD(events), .letter = 'e' },
	{ "events-file", "FILE", "More event names, from a perfmon JSON file", option_text,
	  FIELD(events_file) },
	{ "mode", STAT_MODES, "Whose code counts (both, where that is allowed)", option_choice,
	  FIELD(mode) },
	{ "passes", nullptr, "Run the command again for events that do not fit", option_flag,
	  FIELD(passes) },
	{ "multiplex", nullptr, "Let events take turns, and scale their counts", option_flag,
	  FIELD(multiplex) },
	{},
};

bool request_counts_cpus(const struct stat_request *request)
{
	return request->system_wide || request->cpus || request->cgroup;
}

bool request_check(const struct stat_request *request, GError **error)
{
	bool counts_cpus = request_counts_cpus(request);

	if (!request->command && !request->pids && !counts_cpus)
		return reject(error, "name what to count: pmcctl stat -- COMMAND, or -p PID");
	if (request->pids && counts_cpus)
		return reject(error, "--pid goes with none of --system-wide, --cpu and --cgroup; "
				     "--per cpu shows where a process ran");
	if (request->per == PER_THREAD && counts_cpus)
		return reject(error, "--per thread needs a command alone, or --pid");
	if (request->command && request->duration)
		return reject(error, "counting lasts as long as the command; leave out --duration");
	if (request->passes && request->multiplex)
		return reject(error, "choose one of --passes and --multiplex");
	if (request->passes && !request->command)
		return reject(error, "--passes needs a command to run again; use --multiplex");
	if (request->passes && request->per == PER_THREAD)
		return reject(error, "each pass has other threads, so --per thread needs "
				     "--multiplex or fewer events");
	return true;
}

char *request_subject(const struct stat_request *request)
{
	if (request->pids)
		return g_strdelimit(g_strconcat("process ", request->pids, nullptr), "\n", ',');
	if (request->cgroup)
		return g_strconcat("cgroup ", request->cgroup, request->cpus ? " on CPU " : nullptr,
				   request->cpus, nullptr);
	if (request->cpus)
		return g_strconcat("CPU ", request->cpus, nullptr);
	return request->system_wide ? g_strdup("the whole system")
				    : g_strjoinv(" ", request->command);
}
