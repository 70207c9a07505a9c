// SPDX-License-Identifier: GPL-2.0-only OR MIT
/* The probe's own cost, by the size of the population. */
#include "user/report/dossier.h"

#include <math.h>

struct probe {
	double population, overhead;
};

static int by_population(const void *left, const void *right)
{
	const struct probe *a = left, *b = right;

	return (a->population > b->population) - (a->population < b->population);
}

static GArray *probes_of(const struct study *study, const char *machine, const char *event)
{
	GArray *probes = g_array_new(false, false, sizeof(struct probe));

	for_each(const struct scenario, scenario, study->scenarios) {
		const char *size = measurement_setting(scenario->run, "population-size");

		size = size ? size : measurement_setting(scenario->run, "generation-size");
		if (!size || scenario->machine != machine)
			continue;
		for_each(const struct entrant, entrant, scenario->entrants) {
			for_each(const struct digest, digest, entrant->digests) {
				const struct series *series =
					measurement_series(digest->run, event);
				struct probe probe = { g_ascii_strtod(size, nullptr),
						       series ? series->overhead : NAN };

				if (!isnan(probe.overhead))
					g_array_append_val(probes, probe);
			}
		}
	}
	g_array_sort(probes, by_population);
	return probes;
}

static void draw(struct page *page, const GArray *array, const struct series *event)
{
	OWNED(figure)
	figure = figure_new(interned("Overhead in %s", event->name),
			    (struct axis){ "population size (points)" },
			    (struct axis){ interned("%s per probe", series_unit(event)) });
	struct curve *curve = figure_curve(figure, "", MARK_JOINED, COLOUR_SLATE);
	const struct probe *probes = (const void *)array->data;
	g_autofree double *values = g_new(double, array->len);
	size_t count = 0;
	bool costs = false;

	for (unsigned int i = 0; i < array->len; i++) {
		values[count++] = probes[i].overhead;
		costs |= probes[i].overhead != 0;
		if (i + 1 < array->len && probes[i + 1].population == probes[i].population)
			continue;
		curve_add_range(curve, probes[i].population, quantile(values, count, 0.5),
				quantile(values, count, 0.25), quantile(values, count, 0.75));
		count = 0;
	}
	if (costs && curve->points->len > 1)
		page_figure(page, figure,
			    "Medians and quartiles of the runs. It is subtracted from every cost.");
}

void write_overhead(struct dossier *dossier)
{
	g_autoptr(GHashTable) machines = g_hash_table_new(nullptr, nullptr);

	page_section(dossier->page, "Overhead");
	for_each(const struct scenario, scenario, dossier->study->scenarios) {
		g_autoptr(GPtrArray) events = nullptr;

		if (!g_hash_table_add(machines, (void *)scenario->machine))
			continue;
		events = scenario_events(scenario);
		page_foldable_subject(dossier->page, scenario->machine,
				      scenario->run->machine.emulated);
		for_each(const struct series, event, events) {
			g_autoptr(GArray) probes =
				probes_of(dossier->study, scenario->machine, series_key(event));

			draw(dossier->page, probes, event);
		}
	}
}
