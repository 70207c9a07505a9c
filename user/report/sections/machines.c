// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* How the ranking of one task differs between machines or backends. */
#include "user/report/dossier.h"

#include <string.h>

static enum finding finding_on(const struct verdict *verdict, const struct entrant *a,
			       const struct entrant *b)
{
	a = scenario_entrant(verdict->scenario, a->label);
	b = scenario_entrant(verdict->scenario, b->label);
	return a && b ? contest_compare(verdict->contest, a, b).finding : FINDING_UNKNOWN;
}

static void add_ranking(struct table *table, const struct verdict *verdict)
{
	g_autoptr(GString) ranking = g_string_new(verdict->standings->entrant->label);

	for (size_t i = 1; i < verdict->count; i++) {
		const struct standing *next = &verdict->standings[i];
		bool clear =
			finding_on(verdict, next[-1].entrant, next->entrant) == FINDING_CHEAPER;

		g_string_append_printf(
			ranking, " %s %s (%s)", clear ? "<" : "~", next->entrant->label,
			readable(next->cost.value / verdict->standings->cost.value).text);
	}
	table_number(table, verdict->scenario->number);
	table_cell(table, "%s", verdict->scenario->machine);
	table_cell(table, "%s", verdict->event->name);
	table_cell(table, "%s", ranking->str);
}

/* Pairs that are clearly in one order @here, and clearly in the other @there. */
static void add_reversals(struct table *table, const struct verdict *here,
			  const struct verdict *there)
{
	if (strcmp(here->contest->event, there->contest->event) != 0)
		return;
	for (size_t i = 0; i < here->count; i++) {
		for (size_t j = i + 1; j < here->count; j++) {
			const struct entrant *a = here->standings[i].entrant;
			const struct entrant *b = here->standings[j].entrant;

			if (finding_on(here, a, b) != FINDING_CHEAPER ||
			    finding_on(there, a, b) != FINDING_DEARER)
				continue;
			table_cell(table, "%u and %u", here->scenario->number,
				   there->scenario->number);
			table_cell(table, "%s", a->label);
			table_cell(table, "%s", here->scenario->machine);
			table_cell(table, "%s", b->label);
			table_cell(table, "%s", there->scenario->machine);
		}
	}
}

static GPtrArray *peers_of(const GPtrArray *verdicts, const struct verdict *verdict)
{
	GPtrArray *peers = g_ptr_array_new();

	for_each(struct verdict, other, verdicts)
		if (other->count > 1 && other->scenario->task == verdict->scenario->task)
			g_ptr_array_add(peers, other);
	return peers;
}

void write_machines(struct dossier *dossier)
{
	OWNED(table) rankings = table_new(">scenario|machine|event|ranking");
	OWNED(table) reversals = table_new("scenarios|cheaper|on|but cheaper|on");
	struct page *page = dossier->page;

	for_each(const struct verdict, verdict, dossier->verdicts) {
		g_autoptr(GPtrArray) peers = peers_of(dossier->verdicts, verdict);

		if (peers->len < 2 || peers->pdata[0] != verdict)
			continue;
		for (unsigned int i = 0; i < peers->len; i++) {
			add_ranking(rankings, peers->pdata[i]);
			for (unsigned int j = i + 1; j < peers->len; j++)
				add_reversals(reversals, peers->pdata[i], peers->pdata[j]);
		}
	}
	if (!table_rows(rankings))
		return;
	page_section(page, "Machines");
	if (table_rows(reversals))
		page_finding(page, "The ranking depends on the machine.");
	else
		page_finding(page, "No two workloads clearly change places between machines.");
	page_table(page, "Reversals", reversals);
	page_captioned_table(
		page, "Rankings by machine", rankings,
		"Cheapest first, with each cost over the cheapest in brackets. ~ is no clear difference.");
}
