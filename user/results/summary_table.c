// SPDX-License-Identifier: GPL-2.0-only OR MIT
#include "user/results/summary_table.h"

#include "user/base/table.h"

#include <math.h>

static void print_outcomes(const GPtrArray *digests, FILE *stream)
{
	OWNED(table) table = table_new("workload|>inserts|>rejected|>inserted|>replaced|>size");

	for (unsigned int i = 0; i < digests->len; i++) {
		const struct digest *digest = digests->pdata[i];

		if (!digest->run->objectives)
			continue;
		table_cell(table, "%s", digest->run->workload);
		table_number(table, digest->run->operations);
		for (int outcome = 0; outcome < OUTCOMES; outcome++)
			table_number(table, digest->outcomes[outcome]);
		table_number(table, digest->size);
	}
	if (table_rows(table)) {
		fputc('\n', stream);
		table_print(table, stream);
	}
}

static void print_event(const GPtrArray *digests, const struct series *event, FILE *stream)
{
	const struct digest *first = digests->pdata[0];
	OWNED(table) table = table_new("");

	table_column(table, event->name, false);
	for (const char *const *name = (const char *const[]){ "total", "mean", "min", "median",
							      "p99", "max", "overhead", NULL };
	     *name; name++)
		table_column(table, *name, true);
	if (first->run->copies)
		table_column(table, "per_copy", true);
	for (unsigned int i = 0; i < digests->len; i++) {
		const struct digest *digest = digests->pdata[i];
		const struct statistics *figures = digest_statistics(digest, event->name);

		if (!figures)
			continue;
		table_cell(table, "%s", digest->run->workload);
		table_number(table, figures->total);
		table_number(table, figures->mean);
		table_number(table, figures->min);
		table_number(table, figures->median);
		table_number(table, figures->p99);
		table_number(table, figures->max);
		table_number(table, measurement_series(digest->run, event->name)->overhead);
		if (first->run->copies)
			table_number(table, figures->median / digest->run->copies);
	}
	fputc('\n', stream);
	table_print(table, stream);
}

void summary_print_table(const GPtrArray *digests, FILE *stream)
{
	const struct measurement *run;

	if (!digests->len)
		return;
	run = ((const struct digest *)digests->pdata[0])->run;
	fprintf(stream, "%s backend on %s%s\n%s %s\n", run->backend, run->machine.cpu,
		run->machine.emulated ? " (emulated)" : "", run->compiler, run->flags);
	print_outcomes(digests, stream);
	for (size_t i = 0; i < run->series_count; i++)
		print_event(digests, &run->series[i], stream);
}
