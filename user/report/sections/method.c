// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* What was measured, where and with what, and what failed. */
#include "user/report/dossier.h"

#include "user/results/json.h"

static bool is_new(GHashTable *seen, const char *key)
{
	return g_hash_table_add(seen, (void *)key);
}

static void write_origins(struct page *page, const GPtrArray *digests)
{
	OWNED(table) machines = table_new("CPU|backend|host|kernel|conditions");
	OWNED(table) builds = table_new("workload|compiler and flags");
	g_autoptr(GHashTable) seen = g_hash_table_new(nullptr, nullptr);

	for_each(const struct digest, digest, digests) {
		const struct measurement *run = digest->run;
		const struct machine *machine = &run->machine;

		if (is_new(seen, interned("%s\n%s\n%s\n%s", machine->cpu, run->backend,
					  machine->host, machine->kernel))) {
			table_cell(machines, "%s%s", machine->cpu,
				   machine->emulated ? " (emulated)" : "");
			table_cell(machines, "%s", run->backend);
			table_cell(machines, "%s", machine->host);
			table_cell(machines, "%s", machine->kernel);
			table_cell(machines, "%s", run->conditions ? run->conditions : "");
		}
		if (is_new(seen, interned("%s\n%s", run->workload, measurement_build(run)))) {
			table_cell(builds, "%s", run->workload);
			table_cell(builds, "%s", measurement_build(run));
		}
	}
	page_table(page, "Machines", machines);
	page_commands(page, "Builds", builds);
}

static void write_scenarios(struct page *page, const struct study *study)
{
	OWNED(table) table = table_new(">scenario|input|>runs|options of the first");

	for_each(const struct scenario, scenario, study->scenarios) {
		g_autofree char *options = measurement_options(scenario->run, nullptr);
		unsigned int runs = 0;

		for_each(const struct entrant, entrant, scenario->entrants)
			runs += entrant->digests->len;
		table_number(table, scenario->number);
		table_cell(table, "%s", scenario->run->input ? scenario->run->input : "");
		table_number(table, runs);
		table_cell(table, "%s", options);
	}
	page_commands(page, "Scenarios", table);
}

static void write_failures(struct page *page, const json_t *failures)
{
	OWNED(table) table = table_new("workload|error|options");
	const json_t *failure;
	size_t i;

	json_array_foreach(failures, i, failure) {
		table_cell(table, "%s", json_text_at(failure, "source"));
		table_cell(table, "%s", json_text_at(failure, "message"));
		table_cell(table, "%s", json_text_at(failure, "options"));
	}
	page_commands(page, "Points that failed", table);
}

void write_method(struct dossier *dossier)
{
	page_section(dossier->page, "Method");
	write_failures(dossier->page, dossier->failures);
	write_origins(dossier->page, dossier->study->digests);
	write_scenarios(dossier->page, dossier->study);
}
