// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/backend/perf.h"
#include "user/cli/command.h"
#include "user/events/cpus.h"
#include "user/events/listing.h"
#include "user/machine/machine.h"

struct events_settings {
	const char *for_cpu, *cpu, *events_file;
	bool search;
};

#define FIELD(name) offsetof(struct events_settings, name)

static const struct option_spec events_options[] = {
	{ "for-cpu", "NAME", "Answer for another machine, such as skylake, alderlake-e or zen4",
	  option_text, FIELD(for_cpu) },
	{ "cpu", "N|p|e", "Answer for this CPU of this machine (a performance core)", option_text,
	  FIELD(cpu) },
	{ "events-file", "FILE", "More event names, from a perfmon JSON file", option_text,
	  FIELD(events_file) },
	{ "search", nullptr, "Search even for a word that is a name; with no word, list everything",
	  option_flag, FIELD(search) },
	{},
};

static bool read_this_pmu(const char *wanted, struct listing *listing, GError **error)
{
	struct counting_abilities abilities;
	unsigned int cpu;

	if (!machine_choose_cpu(wanted, &cpu, error) || !perf_abilities(cpu, &abilities, error) ||
	    !machine_read_pmu(cpu, &listing->pmu, error))
		return false;
	if (!abilities.no_pmu_cause)
		return true;
	observer_notice(listing->observer, "hardware events cannot be counted here: %s",
			abilities.no_pmu_cause);
	if (listing->pmu.features & PMC_IN_GUEST)
		cpus_assume_counters(&listing->pmu);
	return true;
}

static bool events(struct invocation *invocation, GError **error)
{
	const struct events_settings *settings = invocation->settings;
	struct listing listing = { .events_file = settings->events_file,
				   .observer = invocation->observer,
				   .stream = stdout };

	if (settings->for_cpu && settings->cpu)
		return reject(error, "give --for-cpu or --cpu, not both");
	if (settings->for_cpu ? !cpus_find(settings->for_cpu, &listing.pmu, error)
			      : !read_this_pmu(settings->cpu, &listing, error))
		return false;
	if (settings->search)
		return listing_search(&listing, invocation->operands, error);
	if (invocation->operand_count)
		return listing_look_up(&listing, invocation->operands, error);
	return listing_overview(&listing, error);
}

static const struct command events_definition = {
	.name = "events",
	.operands = "[NAME|SET|WORD...]",
	.summary = "List, search and explain the events that can be counted",
	.examples = "pmcctl events\n"
		    "pmcctl events L1_DCM\n"
		    "pmcctl events tlb miss\n"
		    "pmcctl events --for-cpu zen4 thesis,topdown",
	.groups = (const struct option_group[]){ { "Options", events_options }, {} },
	.settings_size = sizeof(struct events_settings),
	.run = events,
};
REGISTER_COMMAND(events_definition);
